//! Starts programs: the arena's handles on a launcher process and on its supervisors.

use std::io::{self, ErrorKind};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::io::AsyncWriteExt;
use tokio::runtime::{Builder, Runtime};

use super::child::{Child, Pipes};
use super::error::ProcessError;
use super::events::{EventReader, SupervisorEvent};
use super::request::SpawnRequest;
use super::usage::Usage;
use super::{descriptors, system};

/// The limit on open files that the arena asks for. Each idle bot takes four.
const WANTED_OPEN_FILES: u64 = 16_384;

/// The result of a request to start a program.
pub enum Launch {
    Running(Box<Child>),
    /// The program cannot be run, for this reason.
    Unrunnable(String),
}

/// Starts programs, which inherit the core of the thread that made the launcher. Once it has been
/// dropped, they and all their descendants are gone.
pub struct Launcher {
    process: std::process::Child,
    socket: UnixStream,
}

/// A supervisor that has no program running.
pub struct IdleSupervisor {
    socket: UnixStream,
}

/// A runtime for the calling thread alone, which is the cheapest way to wait on pipes.
pub fn runtime() -> io::Result<Runtime> {
    Builder::new_current_thread().enable_all().max_io_events_per_tick(64).build()
}

impl Launcher {
    pub fn new() -> Result<Self, ProcessError> {
        raise_open_file_limit();
        let (socket, their_socket) = UnixStream::pair()?;
        let process = Command::new(system::own_program())
            .arg0("arena")
            .arg("keep")
            .stdin(OwnedFd::from(their_socket))
            .stdout(Stdio::null())
            // In a group of its own it does not receive Ctrl-C, and so can clean up.
            .process_group(0)
            .spawn()?;
        Ok(Self { process, socket })
    }

    /// Starts a program under a new supervisor.
    pub async fn launch(&self, request: &SpawnRequest) -> Result<Launch, ProcessError> {
        let (socket, their_socket) = UnixStream::pair()?;
        descriptors::send(&self.socket, [their_socket.into()])?;
        IdleSupervisor { socket }.launch(request).await
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        // Either call fails only if the launcher is already gone.
        self.socket.shutdown(Shutdown::Both).ok();
        self.process.wait().ok();
    }
}

impl IdleSupervisor {
    /// The supervisor of a child whose exit is known. It may be used once that child is dropped.
    pub fn of(child: &mut Child) -> Option<Self> {
        let socket = child.events.clone_socket().ok()?;
        Some(Self { socket })
    }

    /// Starts the last program again, in the same sandbox. The supervisor refuses if the request
    /// differs, or if the program left a process or a file behind.
    pub async fn launch_again(self, request: &SpawnRequest) -> Option<Box<Child>> {
        match self.launch(request).await {
            Ok(Launch::Running(child)) => Some(child),
            Ok(Launch::Unrunnable(_)) | Err(_) => None,
        }
    }

    async fn launch(self, request: &SpawnRequest) -> Result<Launch, ProcessError> {
        let pipes = self.send_pipes()?;
        let mut events = self.send_request(request).await?;
        match events.next().await {
            Some(SupervisorEvent::Started(tree)) => {
                let child = Child::new(pipes, events, Usage::new(tree, request.memory))?;
                Ok(Launch::Running(Box::new(child)))
            }
            Some(SupervisorEvent::Unrunnable(cause)) => Ok(Launch::Unrunnable(cause)),
            Some(SupervisorEvent::Failed(cause)) => Err(ProcessError::Supervisor(cause)),
            Some(SupervisorEvent::Ended(_)) | None => {
                Ok(Launch::Unrunnable("its supervisor was killed".into()))
            }
        }
    }

    /// Makes the program's three pipes, sends it its ends, and returns the arena's.
    fn send_pipes(&self) -> io::Result<Pipes> {
        let (their_stdin, stdin) = io::pipe()?;
        let (stdout, their_stdout) = io::pipe()?;
        let (stderr, their_stderr) = io::pipe()?;
        let their_ends = [their_stdin.into(), their_stdout.into(), their_stderr.into()];
        match descriptors::send(&self.socket, their_ends) {
            // A broken pipe means that the supervisor has gone. Its last event says why.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error),
            _ => Ok(Pipes { stdin, stdout, stderr }),
        }
    }

    async fn send_request(self, request: &SpawnRequest) -> io::Result<EventReader> {
        self.socket.set_nonblocking(true)?;
        let mut socket = tokio::net::UnixStream::from_std(self.socket)?;
        let line = serde_json::to_string(request)? + "\n";
        // If the supervisor has gone, its last event says why.
        socket.write_all(line.as_bytes()).await.ok();
        Ok(EventReader::new(socket))
    }
}

/// If the system refuses, the usual limit stays, and is enough for a few jobs.
fn raise_open_file_limit() {
    let maximum = getrlimit(Resource::Nofile).maximum;
    let current = maximum.map(|most| most.min(WANTED_OPEN_FILES));
    setrlimit(Resource::Nofile, Rlimit { current, maximum }).ok();
}
