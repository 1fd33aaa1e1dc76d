//! Which game is played: the rules, the board and the pie.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::NotationError;

/// How seeds are captured and free turns are earned.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rules {
    /// A capture needs seeds in the opposite pit.
    #[default]
    Kalah,
    /// The last seed is captured even if the opposite pit is empty.
    Bantumi,
    /// As [`Rules::Kalah`], but the first move of the game earns no free turn.
    Manchester,
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Kalah => "kalah",
            Self::Bantumi => "bantumi",
            Self::Manchester => "manchester",
        })
    }
}

impl FromStr for Rules {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        [Self::Kalah, Self::Bantumi, Self::Manchester]
            .into_iter()
            .find(|rules| rules.to_string().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| NotationError::new(text, "a rule set: use kalah, bantumi or manchester"))
    }
}

/// The pits in each row and the seeds that each starts with, written `6x4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "UncheckedBoard")]
pub struct Board {
    pits: u8,
    seeds: u8,
}

impl Board {
    /// The most pits in a row.
    pub const MAX_PITS: u8 = 12;
    /// The most seeds that a pit starts with.
    pub const MAX_SEEDS: u8 = 12;

    /// The board, if both numbers are from 1 to 12.
    pub fn new(pits: u8, seeds: u8) -> Option<Self> {
        let fits = (1..=Self::MAX_PITS).contains(&pits) && (1..=Self::MAX_SEEDS).contains(&seeds);
        fits.then_some(Self { pits, seeds })
    }

    /// The pits in each row.
    pub fn pits(self) -> u8 {
        self.pits
    }

    /// The seeds that each pit starts with.
    pub fn seeds(self) -> u8 {
        self.seeds
    }
}

impl Default for Board {
    fn default() -> Self {
        Self { pits: 6, seeds: 4 }
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.pits, self.seeds)
    }
}

impl FromStr for Board {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let number = |part: &str| part.trim().parse().ok();
        text.split_once(['x', 'X', '×'])
            .and_then(|(pits, seeds)| Self::new(number(pits)?, number(seeds)?))
            .ok_or_else(|| {
                NotationError::new(text, "a board: write PITSxSEEDS, from 1x1 to 12x12, as in 6x4")
            })
    }
}

#[derive(Deserialize)]
struct UncheckedBoard {
    pits: u8,
    seeds: u8,
}

impl TryFrom<UncheckedBoard> for Board {
    type Error = &'static str;

    fn try_from(board: UncheckedBoard) -> Result<Self, Self::Error> {
        Self::new(board.pits, board.seeds).ok_or("pits and seeds must be from 1 to 12")
    }
}

/// All that is agreed before the first move. The default is `kalah` on 6x4 without the pie.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The rules.
    pub rules: Rules,
    /// The board.
    #[serde(flatten)]
    pub board: Board,
    /// Whether the second player may swap sides after the first turn.
    #[serde(default)]
    pub pie: bool,
}

impl Setup {
    /// A game without the pie rule.
    pub fn new(rules: Rules, board: Board) -> Self {
        Self { rules, board, pie: false }
    }

    /// The same game with or without the pie rule.
    #[must_use]
    pub fn with_pie(self, pie: bool) -> Self {
        Self { pie, ..self }
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}{}", self.rules, self.board, if self.pie { " with pie" } else { "" })
    }
}
