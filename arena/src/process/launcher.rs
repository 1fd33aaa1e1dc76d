//! The arena's handle on a launcher process.

use std::io::{self, IoSlice, PipeReader};
use std::mem::MaybeUninit;
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::net::{SendAncillaryBuffer, SendAncillaryMessage, SendFlags, sendmsg};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::unix::pipe;
use tokio::runtime::{Builder, Runtime};

use super::order::News;
use super::{Child, Order, system};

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

/// The arena's end of the socket to one keeper.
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

    pub async fn launch(&self, order: &Order) -> Result<Launch, ProcessError> {
        let (socket, their_socket) = UnixStream::pair()?;
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        let (stderr, their_stderr) = io::pipe()?;
        self.hand_over([
            their_socket.into(),
            their_stdin.into(),
            their_stdout.into(),
            their_stderr.into(),
        ])?;

        socket.set_nonblocking(true)?;
        let mut socket = tokio::net::UnixStream::from_std(socket)?;
        let order_line = serde_json::to_string(order).map_err(io::Error::from)? + "\n";
        // A keeper that could not read the order has said why.
        socket.write_all(order_line.as_bytes()).await.ok();
        let mut lifeline = Lifeline(BufReader::with_capacity(512, socket).lines());
        let family = match lifeline.news().await {
            Some(News::Started(family)) => family,
            Some(News::Unrunnable(cause)) => return Ok(Launch::Unrunnable(cause)),
            Some(News::Broken(cause)) => return Err(ProcessError::Keeper(cause)),
            Some(News::Ended(_)) | None => {
                return Ok(Launch::Unrunnable("its keeper was killed".into()));
            }
        };
        rustix::io::ioctl_fionbio(&stdin, true).map_err(io::Error::from)?;
        let receiver = |pipe: PipeReader| pipe::Receiver::from_owned_fd(pipe.into());
        let child =
            Child::new(family, order.memory, lifeline, stdin, receiver(stdout)?, receiver(stderr)?);
        Ok(Launch::Running(Box::new(child)))
    }

    fn hand_over(&self, descriptors: [OwnedFd; 4]) -> io::Result<()> {
        let descriptors = descriptors.each_ref().map(AsFd::as_fd);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(4))];
        let mut ancillary = SendAncillaryBuffer::new(&mut space);
        ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
        let send =
            || sendmsg(&self.socket, &[IoSlice::new(b"!")], &mut ancillary, SendFlags::empty());
        Ok(rustix::io::retry_on_intr(send).map(drop)?)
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
    /// The keeper's next line, unless it has died. Cancelling the wait loses nothing.
    pub(super) async fn news(&mut self) -> Option<News> {
        serde_json::from_str(&self.0.next_line().await.ok()??).ok()
    }
}
