//! Pits and moves, and how they are written: `4 1 swap 3`.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Board;

/// Text that is not what was asked for.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not {wanted}")]
pub struct NotationError {
    text: String,
    wanted: &'static str,
}

impl NotationError {
    pub(crate) fn new(text: &str, wanted: &'static str) -> Self {
        Self { text: text.chars().take(40).collect(), wanted }
    }
}

/// A pit in a player's own row, counted from their store: pit 1 is next to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Pit(u8);

impl Pit {
    /// The pit, if `number` is from 1 to 12.
    #[inline]
    pub fn new(number: u8) -> Option<Self> {
        (1..=Board::MAX_PITS).contains(&number).then_some(Self(number))
    }

    /// The pit's number, from 1.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The pit's place in a row, from 0.
    pub fn index(self) -> usize {
        usize::from(self.0 - 1)
    }

    pub(crate) fn at(index: usize) -> Self {
        debug_assert!(index < usize::from(Board::MAX_PITS));
        Self(index as u8 + 1)
    }
}

impl TryFrom<u8> for Pit {
    type Error = NotationError;

    fn try_from(number: u8) -> Result<Self, NotationError> {
        Self::new(number)
            .ok_or_else(|| NotationError::new(&number.to_string(), "a pit from 1 to 12"))
    }
}

impl fmt::Display for Pit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What a player can do when it is their move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Sow the seeds of a pit.
    Sow(Pit),
    /// Take the opener's side, under the pie rule.
    Swap,
}

impl Move {
    /// The pit that is sown, if any.
    pub fn pit(self) -> Option<Pit> {
        match self {
            Self::Sow(pit) => Some(pit),
            Self::Swap => None,
        }
    }
}

impl From<Pit> for Move {
    fn from(pit: Pit) -> Self {
        Self::Sow(pit)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Sow(pit) => pit.fmt(f),
            Self::Swap => f.pad("swap"),
        }
    }
}

impl FromStr for Move {
    type Err = NotationError;

    #[inline]
    fn from_str(text: &str) -> Result<Self, NotationError> {
        match text.parse().ok().and_then(Pit::new) {
            Some(pit) => Ok(Self::Sow(pit)),
            None if text.eq_ignore_ascii_case("swap") => Ok(Self::Swap),
            None => Err(NotationError::new(text, "a move: write a pit from 1 to 12, or swap")),
        }
    }
}

/// A list of moves, written with spaces between them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub struct Moves(pub(super) Vec<Move>);

impl Deref for Moves {
    type Target = [Move];

    fn deref(&self) -> &[Move] {
        &self.0
    }
}

/// Hashes sixteen moves at a time, since every game's moves are hashed to count distinct games.
impl Hash for Moves {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_usize(self.len());
        for chunk in self.chunks(16) {
            let mut word = 0;
            for played in chunk {
                word = word << 4 | u64::from(played.pit().map_or(0, Pit::number));
            }
            state.write_u64(word);
        }
    }
}

impl FromIterator<Move> for Moves {
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        Self(moves.into_iter().collect())
    }
}

impl fmt::Display for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const PITS: [&str; 12] = ["1", "2", "3", "4", "5", "6", "7", "8", "9", "10", "11", "12"];
        let mut text = String::with_capacity(self.len() * 3);
        for played in &self.0 {
            text.push_str(played.pit().map_or("swap", |pit| PITS[pit.index()]));
            text.push(' ');
        }
        f.pad(text.trim_end())
    }
}

impl FromStr for Moves {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Self, NotationError> {
        let mut moves = Vec::with_capacity(text.len().div_ceil(2));
        for word in text.split_whitespace() {
            moves.push(word.parse()?);
        }
        Ok(Self(moves))
    }
}

impl TryFrom<String> for Moves {
    type Error = NotationError;

    fn try_from(text: String) -> Result<Self, NotationError> {
        text.parse()
    }
}

impl Serialize for Moves {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
