//! Games as the statistics see them, whether from a journal or from anybody's CSV file.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use kalah::game::{BySeat, Seat};
use kalah::protocol::Outcome;
use serde::Serialize;

/// Games among bots that are numbered from 0.
#[derive(Clone, Debug, Default)]
pub struct GameList {
    /// How many bots there are. Some may have no game.
    pub bots: usize,
    pub entries: Vec<Entry>,
    /// If not, every entry has opening 0, and nothing is assumed about where games began.
    pub knows_openings: bool,
}

/// One game. Its opening, pair and digest are labels: only whether two are equal matters.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub bots: BySeat<u16>,
    pub opening: u32,
    pub pair: u32,
    /// The same for games with the same moves.
    pub moves_digest: u64,
    /// For the first seat. There is none if neither bot could play.
    pub outcome: Option<Outcome>,
    pub forfeit: bool,
}

/// Wins, draws and losses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Tally {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Entry {
    /// The result for the bot in `seat`.
    pub fn outcome_for(&self, seat: Seat) -> Option<Outcome> {
        self.outcome.map(|outcome| if seat == Seat::First { outcome } else { outcome.flipped() })
    }

    /// Whether the bot in `seat` forfeited.
    pub fn forfeited(&self, seat: Seat) -> bool {
        self.forfeit && self.outcome_for(seat).is_none_or(|outcome| outcome == Outcome::Loss)
    }

    /// The digest of a list of moves. It may differ between releases, and is never stored.
    pub fn digest_of_moves(moves: impl Hash) -> u64 {
        BuildHasherDefault::<DefaultHasher>::default().hash_one(moves)
    }
}

impl Tally {
    pub fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::Win => self.wins += 1,
            Outcome::Draw => self.draws += 1,
            Outcome::Loss => self.losses += 1,
        }
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, if there were any games.
    pub fn score(self) -> Option<f64> {
        let points = self.wins as f64 + self.draws as f64 / 2.0;
        (self.games() > 0).then(|| points / self.games() as f64)
    }
}

impl FromIterator<Outcome> for Tally {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut tally = Self::default();
        for outcome in outcomes {
            tally.add(outcome);
        }
        tally
    }
}
