//! What a supervisor reports to the arena, as lines of JSON on their socket.

use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use serde::{Deserialize, Serialize};
use tokio::io::{AsyncBufReadExt, BufReader, Lines};

use super::snapshot::ProcessTree;
use crate::domain::games::Exit;

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum SupervisorEvent {
    Started(ProcessTree),
    /// The program cannot be run, which is its author's fault.
    Unrunnable(String),
    /// The supervisor cannot do its work, which is never the program's fault.
    Failed(String),
    Ended(Exit),
}

impl SupervisorEvent {
    /// Sends the event to the arena. It is lost if the arena has gone.
    pub fn send(&self, mut socket: &UnixStream) {
        if let Ok(line) = serde_json::to_string(self) {
            socket.write_all((line + "\n").as_bytes()).ok();
        }
    }
}

/// The arena's end of the socket. Once it is closed, the supervisor kills all its processes.
pub(super) struct EventReader {
    lines: Lines<BufReader<tokio::net::UnixStream>>,
}

impl EventReader {
    pub fn new(socket: tokio::net::UnixStream) -> Self {
        Self { lines: BufReader::with_capacity(512, socket).lines() }
    }

    /// The next event, or none if the supervisor has died. Cancelling the wait loses nothing.
    pub async fn next(&mut self) -> Option<SupervisorEvent> {
        let line = self.lines.next_line().await.ok()??;
        serde_json::from_str(&line).ok()
    }

    /// Another handle on the socket, which keeps the supervisor alive after this one is dropped.
    pub fn clone_socket(&mut self) -> io::Result<UnixStream> {
        let socket = self.lines.get_ref().get_ref();
        Ok(socket.as_fd().try_clone_to_owned()?.into())
    }
}
