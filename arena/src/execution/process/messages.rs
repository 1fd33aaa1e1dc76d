//! What the arena and a keeper tell each other: one order down, and lines of news back.

use crate::domain::games::Exit;
use std::collections::BTreeMap;
use std::io::Write;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::sandbox::Confinement;
use crate::domain::tournament::{Command, Memory, Protocol};

/// A program to start.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpawnRequest {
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

impl SpawnRequest {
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
pub(super) enum KeeperEvent {
    Started(Family),
    /// The program cannot be run, which is its author's fault.
    Unrunnable(String),
    /// The keeper cannot do its work, which is never the program's fault.
    Broken(String),
    Ended(Exit),
}

impl KeeperEvent {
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
