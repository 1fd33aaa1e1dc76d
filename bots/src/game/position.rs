//! The board as one player sees it, and sowing.
//!
//! Invariant: a position holds at most the 288 seeds of the largest board, so no count overflows.

use std::fmt;

use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize};

use super::{Board, Pit, Rules};

type Row = [u16; Board::MAX_PITS as usize];

const EMPTY_ROW: Row = [0; Board::MAX_PITS as usize];
const MAX_SEEDS: u64 = 2 * Board::MAX_PITS as u64 * Board::MAX_SEEDS as u64;

/// Both rows and both stores, seen by one player: "mine" is theirs who would move.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "UncheckedPosition")]
pub struct Position {
    mine: Row,
    theirs: Row,
    my_store: u16,
    their_store: u16,
    pits: u8,
}

/// What one sowing did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sowing {
    /// The pit that was sown.
    pub pit: Pit,
    /// The board afterwards, still seen by the player who sowed. It is swept if the game is over.
    pub position: Position,
    /// The seeds captured, the landing seed included.
    pub captured: u16,
    /// Who moves now.
    pub next: Next,
}

/// Who moves after a sowing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// The same player, who earned a free turn.
    Again,
    /// The opponent.
    Opponent,
    /// Nobody: a row is empty.
    Over,
}

/// Why a move cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The board has fewer pits.
    #[error("there is no pit {0}")]
    NoSuchPit(Pit),
    /// The pit holds no seeds.
    #[error("pit {0} is empty")]
    EmptyPit(Pit),
    /// The pie rule is off, or this is not the second player's first move.
    #[error("no swap is on offer")]
    NoSwap,
    /// A row is already empty.
    #[error("the game is over")]
    GameOver,
}

/// Rows and stores that fit no board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a position needs two rows of the same length, from 1 to 12 pits, and at most 288 seeds")]
#[non_exhaustive]
pub struct InvalidPosition;

impl Position {
    /// The position before the first move.
    #[inline]
    pub fn start(board: Board) -> Self {
        let mut row = EMPTY_ROW;
        row[..board.pits().into()].fill(board.seeds().into());
        Self { mine: row, theirs: row, my_store: 0, their_store: 0, pits: board.pits() }
    }

    /// Any position. Each row is listed from its owner's pit 1.
    pub fn new(
        mine: &[u16],
        theirs: &[u16],
        my_store: u16,
        their_store: u16,
    ) -> Result<Self, InvalidPosition> {
        let stores = [my_store, their_store];
        let seeds: u64 = [mine, theirs, &stores].concat().into_iter().map(u64::from).sum();
        let pits = mine.len();
        if pits != theirs.len() || pits == 0 || pits > Board::MAX_PITS.into() || seeds > MAX_SEEDS {
            return Err(InvalidPosition);
        }
        let row = |seeds: &[u16]| std::array::from_fn(|i| seeds.get(i).copied().unwrap_or(0));
        Ok(Self { mine: row(mine), theirs: row(theirs), my_store, their_store, pits: pits as u8 })
    }

    /// My row, from my pit 1.
    #[inline]
    pub fn mine(&self) -> &[u16] {
        &self.mine[..self.pits.into()]
    }

    /// The opponent's row, from their pit 1.
    #[inline]
    pub fn theirs(&self) -> &[u16] {
        &self.theirs[..self.pits.into()]
    }

    /// The seeds in my store.
    pub fn my_store(&self) -> u16 {
        self.my_store
    }

    /// The seeds in the opponent's store.
    pub fn their_store(&self) -> u16 {
        self.their_store
    }

    /// My store minus the opponent's.
    pub fn margin(&self) -> i32 {
        i32::from(self.my_store) - i32::from(self.their_store)
    }

    /// The seeds that are in neither store.
    pub fn seeds_in_pits(&self) -> u16 {
        self.mine.iter().chain(&self.theirs).sum()
    }

    /// Whether either row is empty.
    #[inline]
    pub fn is_over(&self) -> bool {
        self.mine == EMPTY_ROW || self.theirs == EMPTY_ROW
    }

    /// The same board, seen by the opponent.
    #[must_use]
    #[inline]
    pub fn flipped(&self) -> Self {
        Self {
            mine: self.theirs,
            theirs: self.mine,
            my_store: self.their_store,
            their_store: self.my_store,
            pits: self.pits,
        }
    }

    /// The pits that I may sow, from pit 1.
    #[inline]
    pub fn legal_pits(&self) -> impl Iterator<Item = Pit> + Clone {
        let pits = if self.is_over() { 0 } else { self.pits.into() };
        (0..pits).filter(|&index| self.mine[index] > 0).map(Pit::at)
    }

    /// What each legal pit would do, from pit 1.
    pub fn sowings(&self, rules: Rules) -> impl Iterator<Item = Sowing> + Clone {
        self.legal_pits().map(move |pit| self.sow_legal(pit, rules))
    }

    /// Sows one of my pits.
    #[inline]
    pub fn sow(&self, pit: Pit, rules: Rules) -> Result<Sowing, IllegalMove> {
        match self.mine().get(pit.index()) {
            _ if self.is_over() => Err(IllegalMove::GameOver),
            None => Err(IllegalMove::NoSuchPit(pit)),
            Some(0) => Err(IllegalMove::EmptyPit(pit)),
            Some(_) => Ok(self.sow_legal(pit, rules)),
        }
    }

    /// [`Position::sow`] for a pit that is known to be legal.
    pub(crate) fn sow_legal(&self, pit: Pit, rules: Rules) -> Sowing {
        let mut position = *self;
        let mut captured = 0;
        let mut next = Next::Opponent;
        match position.scatter(pit) {
            Landing::Store if rules == Rules::Manchester && self.is_start() => {}
            Landing::Store => next = Next::Again,
            Landing::Mine(index) => captured = position.capture(index, rules),
            Landing::Theirs => {}
        }
        if position.is_over() {
            position = position.swept();
            next = Next::Over;
        }
        Sowing { pit, position, captured, next }
    }

    /// Whether nobody has moved. The start position never recurs, since every sowing either banks
    /// a seed or brings seeds nearer a store.
    pub(crate) fn is_start(&self) -> bool {
        let seeds = self.mine[0];
        let is_even = |row: &[u16]| row.iter().all(|&other| other == seeds);
        self.my_store + self.their_store == 0 && is_even(self.mine()) && is_even(self.theirs())
    }

    /// The board with each row moved to its owner's store.
    pub(crate) fn swept(&self) -> Self {
        Self {
            mine: EMPTY_ROW,
            theirs: EMPTY_ROW,
            my_store: self.my_store + self.mine.iter().sum::<u16>(),
            their_store: self.their_store + self.theirs.iter().sum::<u16>(),
            pits: self.pits,
        }
    }

    /// Deals a pit's seeds round the board. Each hole gets one for every whole lap, and one more
    /// if it lies within the seeds that are left over.
    fn scatter(&mut self, pit: Pit) -> Landing {
        let pits = u16::from(self.pits);
        let to_store = u16::from(pit.number());
        let lap = 2 * pits + 1;
        let seeds = std::mem::take(&mut self.mine[pit.index()]);
        let laps = (seeds - 1) / lap;
        let last = (seeds - 1) % lap + 1;
        let share = |distance: u16| laps + u16::from(distance <= last);
        self.my_store += share(to_store);
        for number in 1..=pits {
            let round = if number < to_store { 0 } else { lap };
            self.mine[usize::from(number - 1)] += share(to_store + round - number);
            self.theirs[usize::from(number - 1)] += share(to_store + pits + 1 - number);
        }
        match last {
            _ if last < to_store => Landing::Mine(usize::from(to_store - last - 1)),
            _ if last == to_store => Landing::Store,
            _ if last <= to_store + pits => Landing::Theirs,
            _ => Landing::Mine(usize::from(to_store + lap - last - 1)),
        }
    }

    /// Makes the capture, if the rules give one, and returns the seeds that it banks.
    fn capture(&mut self, landing: usize, rules: Rules) -> u16 {
        let opposite = usize::from(self.pits) - 1 - landing;
        if self.mine[landing] != 1 || (self.theirs[opposite] == 0 && rules != Rules::Bantumi) {
            return 0;
        }
        let captured = 1 + std::mem::take(&mut self.theirs[opposite]);
        self.mine[landing] = 0;
        self.my_store += captured;
        captured
    }
}

/// Where the last seed of a sowing falls.
enum Landing {
    Mine(usize),
    Store,
    Theirs,
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { my_store, their_store, .. } = self;
        write!(f, "mine {:?} ({my_store}), theirs {:?} ({their_store})", self.mine(), self.theirs())
    }
}

impl Serialize for Position {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Position", 4)?;
        fields.serialize_field("mine", self.mine())?;
        fields.serialize_field("theirs", self.theirs())?;
        fields.serialize_field("my_store", &self.my_store)?;
        fields.serialize_field("their_store", &self.their_store)?;
        fields.end()
    }
}

#[derive(Deserialize)]
struct UncheckedPosition {
    mine: Vec<u16>,
    theirs: Vec<u16>,
    my_store: u16,
    their_store: u16,
}

impl TryFrom<UncheckedPosition> for Position {
    type Error = InvalidPosition;

    fn try_from(raw: UncheckedPosition) -> Result<Self, InvalidPosition> {
        Self::new(&raw.mine, &raw.theirs, raw.my_store, raw.their_store)
    }
}
