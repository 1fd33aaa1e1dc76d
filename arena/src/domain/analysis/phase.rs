//! The three parts of a game.

use kalah::game::{Game, Seat};

/// A part of a game, by the seeds still in the pits: over two thirds, over one third, or fewer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Opening,
    Middle,
    Endgame,
}

impl Phase {
    pub const ALL: [Self; 3] = [Self::Opening, Self::Middle, Self::Endgame];

    /// The phase that a game is in now.
    pub fn of(game: &Game) -> Self {
        let board = game.setup().board;
        let all_seeds = 2 * u16::from(board.pits()) * u16::from(board.seeds());
        let in_pits = game.position(Seat::First).seeds_in_pits();
        if 3 * in_pits > 2 * all_seeds {
            Self::Opening
        } else if 3 * in_pits > all_seeds {
            Self::Middle
        } else {
            Self::Endgame
        }
    }

    /// Its name in CSV and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Opening => "opening",
            Self::Middle => "middle",
            Self::Endgame => "endgame",
        }
    }
}
