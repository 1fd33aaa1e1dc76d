//! How a program ended.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A program's exit status, or the signal that killed it.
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
