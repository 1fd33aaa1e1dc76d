//! The robots by name and version.

use std::fmt;

/// A built-in robot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Robot {
    /// A uniformly random pit.
    Easy,
    /// A free turn, else the largest capture, else a random pit.
    Normal,
    /// Free turns, then defence, then attack.
    Priorities,
    /// A search of a fixed number of positions, with an informed evaluation.
    Hard,
    /// Plain alpha-beta on the store margin, this many moves deep.
    Search(u8),
    /// A random one of the moves that keep the exact value.
    Perfect,
}

impl Robot {
    /// The robots that play when no bot is named, from weakest to strongest.
    pub const LADDER: [Self; 4] = [Self::Easy, Self::Normal, Self::Priorities, Self::Hard];

    /// The deepest `search:N`.
    pub const MAX_DEPTH: u8 = 20;

    /// The robot called `name`.
    pub fn named(name: &str) -> Option<Self> {
        let searchers = (1..=Self::MAX_DEPTH).map(Self::Search);
        Self::LADDER
            .into_iter()
            .chain(searchers)
            .chain([Self::Perfect])
            .find(|robot| robot.to_string() == name)
    }

    /// The version of this robot's play.
    pub fn version(self) -> u32 {
        match self {
            Self::Easy
            | Self::Normal
            | Self::Priorities
            | Self::Hard
            | Self::Search(_)
            | Self::Perfect => 1,
        }
    }
}

impl fmt::Display for Robot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Easy => f.pad("easy"),
            Self::Normal => f.pad("normal"),
            Self::Priorities => f.pad("priorities"),
            Self::Hard => f.pad("hard"),
            Self::Perfect => f.pad("perfect"),
            Self::Search(depth) => write!(f, "search:{depth}"),
        }
    }
}
