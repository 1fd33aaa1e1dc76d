//! Which isolation a tournament was played under.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The layers of a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers {
    /// The version of Landlock's interface that the rules use.
    pub landlock: u8,
    pub seccomp: bool,
    pub namespaces: bool,
}

impl fmt::Display for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespaces = if self.namespaces { "namespaces" } else { "no namespaces" };
        write!(f, "Landlock {}, seccomp, {namespaces}", self.landlock)
    }
}
