//! What the arena and a keeper tell each other: one order down, and lines of news back.

use std::collections::BTreeMap;
use std::fmt;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::sandbox::Confinement;
use crate::tournament::{Command, Memory, Protocol};

/// A program to start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Order {
    pub(super) program: PathBuf,
    /// The arguments, beginning with the program's own name.
    pub(super) words: Vec<String>,
    pub(super) folder: PathBuf,
    pub(super) env: BTreeMap<String, String>,
    pub(super) memory: Option<Memory>,
    pub(super) confinement: Option<Confinement>,
    /// Whether it talks over TCP, through a [`super::relay`].
    pub(super) connects: bool,
}

impl Order {
    /// A user's program.
    pub fn command(
        command: &Command,
        memory: Option<Memory>,
        confinement: Option<Confinement>,
    ) -> Self {
        let Command { words, folder, env, .. } = command.clone();
        let program = words.first().map(PathBuf::from).unwrap_or_default();
        Self {
            program,
            words,
            folder,
            env,
            memory,
            confinement,
            connects: command.protocol == Protocol::Kgp,
        }
    }

    /// The arena itself, which needs no sandbox.
    pub fn arena(arguments: &[&str], memory: Option<Memory>) -> Self {
        Self {
            program: super::system::own_program(),
            words: ["arena"].iter().chain(arguments).map(|&word| word.to_owned()).collect(),
            folder: ".".into(),
            env: BTreeMap::new(),
            memory,
            confinement: None,
            connects: false,
        }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) enum News {
    Started(Family),
    /// The program cannot be run, which is its author's fault.
    Unrunnable(String),
    /// The keeper cannot do its work, which is never the program's fault.
    Broken(String),
    Ended(Exit),
}

impl News {
    /// Sends it to the arena, if that is still there to hear it.
    pub(super) fn tell(&self, mut socket: &UnixStream) {
        if let Ok(line) = serde_json::to_string(self) {
            socket.write_all((line + "\n").as_bytes()).ok();
        }
    }
}

/// The processes around a program that has started.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Family {
    pub keeper: i32,
    /// Also the id of the program's process group.
    pub program: i32,
    /// Process 1 of the sandbox, which is ours.
    pub init: Option<i32>,
    /// The scratch folder, if only watching can limit its size.
    pub scratch: Option<PathBuf>,
}

/// How a program ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Exit {
    Status(i32),
    Signal(i32),
}

impl Exit {
    /// Whether somebody asked the program to stop, as a job scheduler asks every process of a job.
    pub fn was_asked_for(self) -> bool {
        let signal = match self {
            Self::Signal(signal) => signal,
            Self::Status(status) => status - 128,
        };
        [libc::SIGTERM, libc::SIGINT, libc::SIGHUP].contains(&signal)
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Status(status) => write!(f, "exited with status {status}"),
            Self::Signal(signal) => match signal_hook::low_level::signal_name(signal) {
                Some(name) => write!(f, "was killed by {name}"),
                None => write!(f, "was killed by signal {signal}"),
            },
        }
    }
}
