//! `arena keep`: the launcher process, and the keepers that it forks.
//!
//! Setting a sandbox up costs more than starting a small program. So a keeper whose program has
//! left no process and no file behind will start the same program again.
//!
//! Invariant: this process has one thread, so a fork of it may do anything.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, retry_on_intr};
use rustix::process::{self, Pid, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::messages::{Family, KeeperEvent};
use super::relay::Relay;
use super::system::{self, Enclosure};
use super::{SpawnRequest, descendants, descriptors, program, scratch};
use crate::domain::games::Exit;

/// Forks a keeper for each socket that arrives on stdin, until the arena is gone.
#[allow(unsafe_code, reason = "fork has no safe form")]
pub fn serve() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Unlike ignoring a signal, a handler that does nothing is not inherited by the bots.
        signal_hook::flag::register(signal, Arc::default())?;
    }
    system::adopt_orphans()?;
    let scratch_root = scratch_root(process::getpid());
    for serial in 0u64.. {
        let Ok(Some([socket])) = descriptors::receive(io::stdin()) else { break };
        let socket = UnixStream::from(socket);
        while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
        // SAFETY: see the module's invariant.
        match unsafe { libc::fork() } {
            -1 => KeeperEvent::Broken(io::Error::last_os_error().to_string()).tell(&socket),
            0 => {
                keep(&socket, &scratch_root.join(serial.to_string()));
                // SAFETY: a keeper has nothing left to flush or drop.
                unsafe { libc::_exit(0) }
            }
            _ => {}
        }
    }
    descendants::end();
    scratch::remove(&scratch_root);
    Ok(())
}

/// A folder that nobody else can have named. It is made only if a sandbox needs it.
fn scratch_root(launcher: Pid) -> PathBuf {
    let secret = getrandom::u64().unwrap_or_default();
    std::env::temp_dir().join(format!("arena-scratch-{launcher}-{secret:x}"))
}

/// The whole life of a keeper.
fn keep(socket: &UnixStream, scratch: &Path) {
    if let Err(error) = follow_orders(socket, scratch) {
        KeeperEvent::Broken(error.to_string()).tell(socket);
    }
    descendants::end();
    scratch::remove(scratch);
}

fn follow_orders(socket: &UnixStream, scratch: &Path) -> io::Result<()> {
    // While a keeper holds the launcher's socket, the arena cannot tell that the launcher died.
    rustix::stdio::dup2_stdin(socket)?;
    let Some((mut stdio, line)) = next_order(socket)? else { return Ok(()) };
    let keeper = Keeper::new(serde_json::from_str(&line)?, socket, scratch)?;
    while let Some((program, relay)) = keeper.start(stdio)? {
        let outcome = keeper.watch(program, relay);
        process::kill_process_group(program, Signal::KILL).ok();
        let Some(exit) = outcome? else { break };
        let is_clean = keeper.is_clean_after(program);
        if !is_clean {
            descendants::kill();
        }
        KeeperEvent::Ended(exit).tell(socket);
        // The program stays a zombie until the arena lets go, so that its id is not reused.
        match next_order(socket)? {
            Some((next, again)) if is_clean && again == line => stdio = next,
            _ => break,
        }
        process::waitpid(Some(program), WaitOptions::empty())?;
    }
    Ok(())
}

/// A program's stdin, stdout and stderr, and its order as it was written.
fn next_order(socket: &UnixStream) -> io::Result<Option<([OwnedFd; 3], String)>> {
    let Some(stdio) = descriptors::receive(socket)? else { return Ok(None) };
    let mut line = String::new();
    BufReader::new(socket).read_line(&mut line)?;
    Ok(Some((stdio, line)))
}

struct Keeper<'a> {
    order: SpawnRequest,
    enclosure: Option<Arc<Enclosure>>,
    scratch: &'a Path,
    socket: &'a UnixStream,
    /// Has something to read once a child has ended.
    deaths: UnixStream,
}

impl<'a> Keeper<'a> {
    fn new(order: SpawnRequest, socket: &'a UnixStream, scratch: &'a Path) -> io::Result<Self> {
        system::adopt_orphans()?;
        let (deaths, on_death) = UnixStream::pair()?;
        signal_hook::low_level::pipe::register(SIGCHLD, on_death)?;
        let enclose = |confinement| Enclosure::new(confinement, scratch).map(Arc::new);
        let enclosure = order.confinement.as_ref().map(enclose).transpose()?;
        Ok(Self { order, enclosure, scratch, socket, deaths })
    }

    fn init(&self) -> Option<Pid> {
        self.enclosure.as_ref()?.init()
    }

    /// Starts the program, unless it cannot be run. Either way the arena is told.
    fn start(&self, stdio: [OwnedFd; 3]) -> io::Result<Option<(Pid, Option<Relay>)>> {
        let ([stdin, stdout, stderr], socket) = (stdio, self.socket.try_clone()?);
        let mut command =
            program::command(&self.order, self.enclosure.clone(), self.scratch, socket);
        let mut relay = None;
        if self.order.connects {
            let (listening, variables) = Relay::listen(stdin, stdout)?;
            command.envs(variables).stdin(File::open("/dev/null")?).stdout(stderr.try_clone()?);
            relay = Some(listening);
        } else {
            command.stdin(stdin).stdout(stdout);
        }
        let program = match command.stderr(stderr).spawn() {
            Ok(child) => Pid::from_child(&child),
            Err(error) if is_shortage(&error) => return Err(error),
            Err(error) => {
                KeeperEvent::Unrunnable(error.to_string()).tell(self.socket);
                return Ok(None);
            }
        };
        drop(command);
        let has_plain_scratch = self.enclosure.is_some() && self.init().is_none();
        let family = Family {
            keeper: process::getpid().as_raw_pid(),
            program: program.as_raw_pid(),
            init: self.init().map(Pid::as_raw_pid),
            scratch: has_plain_scratch.then(|| self.scratch.to_owned()),
        };
        KeeperEvent::Started(family).tell(self.socket);
        Ok(Some((program, relay)))
    }

    /// Waits until the program ends or the arena hangs up, and reaps orphans meanwhile.
    fn watch(&self, program: Pid, mut relay: Option<Relay>) -> io::Result<Option<Exit>> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        let mut has_lost_child = false;
        loop {
            if let Some(status) = process::waitid(WaitId::Pid(program), peek)? {
                let signal = status.terminating_signal().map(Exit::Signal);
                return Ok(status.exit_status().map(Exit::Status).or(signal));
            }
            if has_lost_child {
                for orphan in self.others_than(program) {
                    process::waitpid(Some(orphan), WaitOptions::NOHANG).ok();
                }
            }
            let mut sources =
                Vec::from([self.socket, &self.deaths].map(|end| PollFd::new(end, PollFlags::IN)));
            sources.extend(relay.iter().flat_map(Relay::awaited));
            retry_on_intr(|| poll(&mut sources, None))?;
            let has_hung_up;
            [has_hung_up, has_lost_child] = [0, 1].map(|at| !sources[at].revents().is_empty());
            relay = relay.map(Relay::advance).transpose()?;
            if has_hung_up || has_lost_child && (&self.deaths).read(&mut [0; 256])? == 0 {
                return Ok(None);
            }
        }
    }

    fn others_than(&self, program: Pid) -> impl Iterator<Item = Pid> {
        system::children(process::getpid()).into_iter().filter(move |&child| child != program)
    }

    /// Whether all is as it was before the program started.
    fn is_clean_after(&self, program: Pid) -> bool {
        let is_empty = |folder| fs::read_dir(folder).is_ok_and(|mut files| files.next().is_none());
        self.others_than(program).eq(self.init())
            && self.init().is_none_or(|init| system::children(init).is_empty())
            && (self.enclosure.is_none() || is_empty(self.scratch))
    }
}

fn is_shortage(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::AGAIN | Errno::NOMEM | Errno::MFILE | Errno::NFILE)
    )
}
