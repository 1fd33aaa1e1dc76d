//! `arena keep`: the launcher process, and the keepers that it forks.
//!
//! Invariant: this process has one thread, so a fork of it may do anything.
#![allow(unsafe_code, reason = "fork has no safe wrapper")]

use std::fs::File;
use std::io::{self, BufRead, BufReader, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::{Errno, FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, recvmsg};
use rustix::process::{self, Pid, Resource, Rlimit, Signal, WaitId, WaitIdOptions, WaitOptions};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};

use super::order::{Exit, Family, News};
use super::relay::Relay;
use super::{Order, sandbox, system};

/// Forks a keeper for each set of descriptors that arrives on stdin, until the arena is gone.
pub fn serve() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Unlike ignoring a signal, a handler that does nothing is not inherited by the bots.
        signal_hook::flag::register(signal, Arc::new(AtomicBool::new(false)))?;
    }
    system::adopt_orphans()?;
    let scratch_root = scratch_root(process::getpid());
    for serial in 0u64.. {
        let Ok(Some([socket, stdin, stdout, stderr])) = receive() else { break };
        let socket = UnixStream::from(socket);
        while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
        // SAFETY: see the module's invariant.
        match unsafe { libc::fork() } {
            -1 => tell(&socket, &News::Broken(io::Error::last_os_error().to_string())),
            0 => {
                keep(&socket, [stdin, stdout, stderr], &scratch_root.join(serial.to_string()));
                // SAFETY: a keeper has nothing left to flush or drop.
                unsafe { libc::_exit(0) }
            }
            _ => {}
        }
    }
    end_descendants();
    sandbox::remove_scratch(&scratch_root);
    Ok(())
}

/// A folder that nobody else can have named. It is made only if a sandbox needs it.
fn scratch_root(launcher: Pid) -> PathBuf {
    let secret = getrandom::u64().unwrap_or_default();
    std::env::temp_dir().join(format!("arena-scratch-{launcher}-{secret:x}"))
}

fn receive() -> io::Result<Option<[OwnedFd; 4]>> {
    let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    retry_on_intr(|| {
        recvmsg(io::stdin(), &mut [IoSliceMut::new(&mut [0])], &mut ancillary, RecvFlags::empty())
    })?;
    let Some(RecvAncillaryMessage::ScmRights(received)) = ancillary.drain().next() else {
        return Ok(None);
    };
    let descriptors: Vec<OwnedFd> = received.collect();
    descriptors.iter().try_for_each(|descriptor| fcntl_setfd(descriptor, FdFlags::CLOEXEC))?;
    Ok(descriptors.try_into().ok())
}

/// The whole life of a keeper.
fn keep(socket: &UnixStream, stdio: [OwnedFd; 3], scratch: &Path) {
    if let Err(error) = start_and_watch(socket, stdio, scratch) {
        tell(socket, &News::Broken(error.to_string()));
    }
    end_descendants();
    sandbox::remove_scratch(scratch);
}

fn start_and_watch(socket: &UnixStream, stdio: [OwnedFd; 3], scratch: &Path) -> io::Result<()> {
    // While a keeper holds the launcher's socket, the arena cannot tell that the launcher died.
    rustix::stdio::dup2_stdin(socket)?;
    let mut line = String::new();
    BufReader::new(socket).read_line(&mut line)?;
    let mut order: Order = serde_json::from_str(&line)?;

    system::adopt_orphans()?;
    let (deaths, on_death) = UnixStream::pair()?;
    signal_hook::low_level::pipe::register(SIGCHLD, on_death)?;
    let mut family =
        Family { keeper: process::getpid().as_raw_pid(), program: 0, init: None, scratch: None };
    if let Some(confinement) = &order.confinement {
        family.init = system::prepare_sandbox(confinement, scratch)?;
        family.scratch = family.init.is_none().then(|| scratch.to_owned());
    }
    let ([stdin, stdout, stderr], mut relay) = (stdio, None);
    let stdio = if order.connects {
        let (listening, variables) = Relay::listen(stdin, stdout)?;
        order.env.extend(variables);
        relay = Some(listening);
        [File::open("/dev/null")?.into(), stderr.try_clone()?, stderr]
    } else {
        [stdin, stdout, stderr]
    };
    let program = match command(order, stdio, socket.try_clone()?, scratch).spawn() {
        Ok(child) => Pid::from_child(&child),
        Err(error) if is_shortage(&error) => return Err(error),
        Err(error) => {
            tell(socket, &News::Unrunnable(error.to_string()));
            return Ok(());
        }
    };
    tell(socket, &News::Started(Family { program: program.as_raw_pid(), ..family }));

    let outcome = watch(program, socket, &deaths, relay);
    process::kill_process_group(program, Signal::KILL).ok();
    if let Some(exit) = outcome? {
        kill_descendants();
        tell(socket, &News::Ended(exit));
        // The program stays a zombie until the arena lets go, so that its id is not reused.
        io::copy(&mut { socket }, &mut io::sink()).ok();
    }
    Ok(())
}

fn command(
    order: Order,
    [stdin, stdout, stderr]: [OwnedFd; 3],
    socket: UnixStream,
    scratch: &Path,
) -> Command {
    let mut command = Command::new(&order.program);
    command.arg0(order.words.first().map_or("", String::as_str)).args(order.words.iter().skip(1));
    command.current_dir(&order.folder).stdin(stdin).stdout(stdout).stderr(stderr);
    let mut java_options = Vec::new();
    if order.confinement.is_some() {
        command.env_clear().envs(sandbox::environment(scratch));
        java_options.push(format!("-XX:-UsePerfData -Djava.io.tmpdir=\"{}\"", scratch.display()));
    }
    // A JVM sizes its heap from the whole machine, and would pass the limit with mere garbage.
    java_options.extend(order.memory.map(|memory| format!("-Xmx{}m", (memory.0 / 5 * 3) >> 20)));
    if order.confinement.is_some() || std::env::var_os("JAVA_TOOL_OPTIONS").is_none() {
        command.env("JAVA_TOOL_OPTIONS", java_options.join(" "));
    }
    if order.connects {
        // The organiser's own token for a public server is no bot's business.
        command.env_remove("TOKEN");
    }
    command.envs(&order.env);

    let scratch = scratch.to_owned();
    let settle = move || {
        process::setsid()?;
        process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) })?;
        if let Some(Err(error)) =
            order.confinement.as_ref().map(|rules| system::enter_sandbox(rules, &scratch))
        {
            tell(&socket, &News::Broken(error.to_string()));
            return Err(error);
        }
        system::die_with_parent()
    };
    // SAFETY: see the module's invariant.
    unsafe { command.pre_exec(settle) };
    command
}

fn is_shortage(error: &io::Error) -> bool {
    matches!(
        Errno::from_io_error(error),
        Some(Errno::AGAIN | Errno::NOMEM | Errno::MFILE | Errno::NFILE)
    )
}

/// Waits until the program ends or the arena hangs up, and reaps orphans meanwhile.
fn watch(
    program: Pid,
    socket: &UnixStream,
    mut deaths: &UnixStream,
    mut relay: Option<Relay>,
) -> io::Result<Option<Exit>> {
    let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
    loop {
        if let Some(status) = process::waitid(WaitId::Pid(program), peek)? {
            return Ok(status
                .exit_status()
                .map(Exit::Status)
                .or(status.terminating_signal().map(Exit::Signal)));
        }
        let mut sources =
            vec![PollFd::new(socket, PollFlags::IN), PollFd::new(deaths, PollFlags::IN)];
        sources.extend(relay.iter().flat_map(Relay::awaited));
        retry_on_intr(|| poll(&mut sources, None))?;
        let [has_hung_up, has_lost_child] =
            [0, 1].map(|source| !sources[source].revents().is_empty());
        relay = relay.map(Relay::advance).transpose()?;
        if has_hung_up || has_lost_child && deaths.read(&mut [0; 256])? == 0 {
            return Ok(None);
        }
        if !has_lost_child {
            continue;
        }
        for orphan in
            system::children(process::getpid()).into_iter().filter(|&child| child != program)
        {
            process::waitpid(Some(orphan), WaitOptions::NOHANG).ok();
        }
    }
}

fn kill_descendants() {
    let mut doomed = system::children(process::getpid());
    while let Some(pid) = doomed.pop() {
        doomed.extend(system::children(pid));
        // The group too, if it leads one: that signal cannot be outrun by forking.
        process::kill_process_group(pid, Signal::KILL).ok();
        process::kill_process(pid, Signal::KILL).ok();
    }
}

/// Kills and reaps until no child is left. One that forks meanwhile is adopted, and dies next.
fn end_descendants() {
    loop {
        kill_descendants();
        if retry_on_intr(|| process::wait(WaitOptions::empty())).is_err() {
            return;
        }
        while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
    }
}

/// Sends news to the arena, if it is still there to hear it.
fn tell(mut socket: &UnixStream, news: &News) {
    if let Ok(line) = serde_json::to_string(news) {
        socket.write_all((line + "\n").as_bytes()).ok();
    }
}
