//! The exact values along recorded games.

use kalah::game::{Game, Moves, Seat};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::domain::games::Played;

/// One game, solved from its end backwards.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Solved {
    pub moves: Moves,
    /// The first seat's value in each of the game's last positions, the final one included.
    pub values: Vec<i16>,
    /// A best move in each of those but the final one.
    pub best: Moves,
    /// The time that was allowed for a position.
    pub budget_ms: u64,
}

impl Solved {
    /// How many moves precede the first position with a value.
    pub fn unsolved(&self) -> usize {
        self.moves.len() + 1 - self.values.len()
    }

    /// The first seat's value after this many moves.
    pub fn value_after(&self, moves: usize) -> Option<i32> {
        Some(self.values[moves.checked_sub(self.unsolved())?].into())
    }

    pub fn is_sound(&self) -> bool {
        self.values.len() <= self.moves.len() + 1
            && self.best.len() == self.values.len().saturating_sub(1)
    }
}

/// Solved games, by their moves.
#[derive(Default)]
pub struct Analysis(FxHashMap<Moves, Solved>);

impl Analysis {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Returns the values along a game, if it has been solved.
    pub fn of(&self, game: &Played) -> Option<&Solved> {
        self.0.get(&game.moves)
    }

    /// Returns every game, in the order of their moves.
    pub fn sorted(&self) -> Vec<&Solved> {
        let mut games: Vec<&Solved> = self.0.values().collect();
        games.sort_unstable_by_key(|game| &game.moves);
        games
    }
}

impl FromIterator<Solved> for Analysis {
    fn from_iter<I: IntoIterator<Item = Solved>>(games: I) -> Self {
        Self(games.into_iter().map(|game| (game.moves.clone(), game)).collect())
    }
}

/// What turns the value of a game's position for its mover into the first seat's, and back.
pub fn movers_sign(game: &Game) -> i32 {
    if game.mover() == Some(Seat::Second) { -1 } else { 1 }
}
