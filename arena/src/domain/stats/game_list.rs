//! Games as the statistics see them, whether from a journal or from anybody's CSV file.

use kalah::game::{BySeat, Seat};
use kalah::protocol::Outcome;
use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct GameList {
    pub bots: usize,
    pub entries: Vec<Entry>,
    /// If not, every entry has opening 0, and nothing is assumed about where games began.
    pub knows_openings: bool,
}

/// One game. Openings, pairs and lines are labels: only whether two are equal matters.
#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub bots: BySeat<u16>,
    pub opening: u32,
    pub pair: u32,
    /// The same for games with the same moves.
    pub line: u64,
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
    pub fn outcome_for(&self, seat: Seat) -> Option<Outcome> {
        self.outcome.map(|outcome| if seat == Seat::First { outcome } else { outcome.flipped() })
    }

    /// The label of a list of moves.
    pub fn line_of(moves: impl std::hash::Hash) -> u64 {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        BuildHasherDefault::<DefaultHasher>::default().hash_one(moves)
    }
}

impl Tally {
    pub fn add(&mut self, outcome: Outcome) {
        *match outcome {
            Outcome::Win => &mut self.wins,
            Outcome::Draw => &mut self.draws,
            Outcome::Loss => &mut self.losses,
        } += 1;
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    /// The share of the points, if there were any games.
    pub fn score(self) -> Option<f64> {
        (self.games() > 0)
            .then(|| (self.wins as f64 + self.draws as f64 / 2.0) / self.games() as f64)
    }
}

impl FromIterator<Outcome> for Tally {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut tally = Self::default();
        outcomes.into_iter().for_each(|outcome| tally.add(outcome));
        tally
    }
}
