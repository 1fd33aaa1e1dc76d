//! The arena's handle on a launcher process.

use std::io::{self, ErrorKind, PipeReader};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::unix::pipe;
use tokio::runtime::{Builder, Runtime};

use super::messages::KeeperEvent;
use super::{Child, SpawnRequest, descriptors, system};

/// A failure of the arena or the machine. No bot is to blame for it.
#[derive(Debug, thiserror::Error)]
pub enum ProcessError {
    #[error("the arena ran short of something that it needs to run bots (try fewer --jobs)")]
    Shortage(#[from] io::Error),
    #[error("the arena cannot start a program: {0}")]
    Keeper(String),
    #[error("the sandbox is not available: {0}. To run bots unprotected, use --no-sandbox")]
    NoSandbox(String),
}

/// What came of an order.
pub enum Launch {
    Running(Box<Child>),
    /// The program cannot be run, for this reason.
    Unrunnable(String),
}

/// Starts programs, which inherit the core of the thread that made it. When it is dropped, they
/// and all their descendants are gone.
pub struct Launcher {
    process: std::process::Child,
    socket: UnixStream,
}

/// A keeper that has no program running.
pub struct IdleKeeper(UnixStream);

/// The arena's end of the socket to a keeper whose program has started.
pub(super) struct Lifeline(Lines<BufReader<tokio::net::UnixStream>>);

/// A runtime for the calling thread alone, which is the cheapest way to wait on pipes.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().max_io_events_per_tick(64).build()
}

impl Launcher {
    pub fn new() -> Result<Self, ProcessError> {
        // Each idle bot holds four descriptors. If this is refused, the usual limit has to do.
        let maximum = getrlimit(Resource::Nofile).maximum;
        setrlimit(
            Resource::Nofile,
            Rlimit { current: maximum.map(|most| most.min(16_384)), maximum },
        )
        .ok();

        let (socket, theirs) = UnixStream::pair()?;
        let mut command = Command::new(system::own_program());
        command.arg0("arena").arg("keep").stdin(OwnedFd::from(theirs)).stdout(Stdio::null());
        // In a group of its own it does not hear Ctrl-C, and lives to clean up.
        Ok(Self { process: command.process_group(0).spawn()?, socket })
    }

    pub async fn launch(&self, order: &SpawnRequest) -> Result<Launch, ProcessError> {
        let (socket, theirs) = UnixStream::pair()?;
        descriptors::send(&self.socket, [theirs.into()])?;
        IdleKeeper(socket).launch(order).await
    }
}

impl IdleKeeper {
    /// Starts the program that this keeper ran last, if it is willing.
    pub async fn launch_again(self, order: &SpawnRequest) -> Option<Box<Child>> {
        if let Ok(Launch::Running(child)) = self.launch(order).await { Some(child) } else { None }
    }

    async fn launch(self, order: &SpawnRequest) -> Result<Launch, ProcessError> {
        let Self(socket) = self;
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        let (stderr, their_stderr) = io::pipe()?;
        let stdio = [their_stdin.into(), their_stdout.into(), their_stderr.into()];
        // A keeper that is gone, and so cannot take these or the order, has said why.
        match descriptors::send(&socket, stdio) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => return Err(error.into()),
            _ => {}
        }
        socket.set_nonblocking(true)?;
        let mut socket = tokio::net::UnixStream::from_std(socket)?;
        let order_line = serde_json::to_string(order).map_err(io::Error::from)? + "\n";
        socket.write_all(order_line.as_bytes()).await.ok();
        let mut lifeline = Lifeline(BufReader::with_capacity(512, socket).lines());
        let family = match lifeline.news().await {
            Some(KeeperEvent::Started(family)) => family,
            Some(KeeperEvent::Unrunnable(cause)) => return Ok(Launch::Unrunnable(cause)),
            Some(KeeperEvent::Broken(cause)) => return Err(ProcessError::Keeper(cause)),
            Some(KeeperEvent::Ended(_)) | None => {
                return Ok(Launch::Unrunnable("its keeper was killed".into()));
            }
        };
        rustix::io::ioctl_fionbio(&stdin, true).map_err(io::Error::from)?;
        let receiver = |pipe: PipeReader| pipe::Receiver::from_owned_fd(pipe.into());
        let child =
            Child::new(family, order.memory, lifeline, stdin, receiver(stdout)?, receiver(stderr)?);
        Ok(Launch::Running(Box::new(child)))
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Either call fails only if the launcher is already gone.
        self.socket.shutdown(Shutdown::Both).ok();
        self.process.wait().ok();
    }
}

impl Lifeline {
    /// The same keeper, for once its program has ended.
    pub(super) fn keeper(&mut self) -> Option<IdleKeeper> {
        let socket = self.0.get_ref().get_ref().as_fd().try_clone_to_owned();
        socket.ok().map(|socket| IdleKeeper(socket.into()))
    }

    /// The keeper's next line, unless it has died. Cancelling the wait loses nothing.
    pub(super) async fn news(&mut self) -> Option<KeeperEvent> {
        serde_json::from_str(&self.0.next_line().await.ok()??).ok()
    }
}
