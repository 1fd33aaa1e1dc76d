//! An entrant: what it is called, what runs, and what makes it the same bot next time.

use std::collections::BTreeMap;
use std::fmt;
use std::num::ParseIntError;
use std::path::PathBuf;
use std::str::FromStr;

use kalah::robots::Robot;
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};
use sha2::{Digest, Sha256};

use super::Limits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bot {
    pub name: String,
    pub id: BotId,
    #[serde(flatten)]
    pub program: Program,
    pub limits: Limits,
    /// Whether every game gets a new process.
    pub fresh: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Program {
    Robot { name: String, version: u32 },
    Command(Command),
}

/// A program of the user's. Its paths are absolute, apart from those in `words`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// The program and its arguments.
    pub words: Vec<String>,
    /// Where it runs.
    pub folder: PathBuf,
    pub env: BTreeMap<String, String>,
    /// The files and folders that are this bot's and no other's.
    pub owns: Vec<PathBuf>,
    #[serde(default)]
    pub protocol: Protocol,
}

/// The language that a bot speaks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub enum Protocol {
    #[default]
    Arena,
    Manchester,
    Kgp,
}

/// A digest of what a bot is, whatever its name. Recorded games belong to it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, SerializeDisplay, DeserializeFromStr,
)]
pub struct BotId(pub u64);

impl Bot {
    /// The same program as another bot, so that it can play against itself.
    pub fn twin(&self) -> Self {
        let id = BotId::of([self.id.to_string(), "twin".to_owned()]);
        Self { name: format!("{}-twin", self.name), id, ..self.clone() }
    }

    pub fn robot(&self) -> Option<Robot> {
        if let Program::Robot { name, .. } = &self.program { Robot::named(name) } else { None }
    }

    pub fn protocol(&self) -> Protocol {
        self.command().map_or(Protocol::Arena, |command| command.protocol)
    }

    /// The user's program, unless this is a built-in robot.
    pub fn command(&self) -> Option<&Command> {
        match &self.program {
            Program::Command(command) => Some(command),
            Program::Robot { .. } => None,
        }
    }
}

impl Command {
    /// The file that the first word names, in the bot's folder or on its `PATH`.
    pub fn program(&self) -> Option<PathBuf> {
        let word = self.words.first()?;
        if word.contains('/') {
            return Some(self.folder.join(word));
        }
        let path = self.env.get("PATH").map(Into::into).or_else(|| std::env::var_os("PATH"));
        which::which_in(word, path, &self.folder).ok()
    }
}

impl BotId {
    /// The digest of some parts, each kept apart from the next by its length.
    pub fn of<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Self {
        let mut digest = Sha256::new();
        for part in parts {
            digest.update((part.as_ref().len() as u64).to_le_bytes());
            digest.update(part);
        }
        let digest = digest.finalize();
        Self(u64::from_be_bytes(std::array::from_fn(|index| digest[index])))
    }
}

impl fmt::Display for BotId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl FromStr for BotId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u64::from_str_radix(text, 16).map(Self)
    }
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Robot { name, version } => write!(f, "robot {name}, version {version}"),
            Self::Command(command) => f.write_str(&shell_words::join(&command.words)),
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["arena", "manchester", "kgp"][*self as usize])
    }
}

impl FromStr for Protocol {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_named = |protocol: &Self| protocol.to_string().eq_ignore_ascii_case(text.trim());
        [Self::Arena, Self::Manchester, Self::Kgp]
            .into_iter()
            .find(is_named)
            .ok_or("a protocol is arena, manchester or kgp")
    }
}
