//! The results of a run, counted by seat, by opponent and by reason of forfeit.

use std::collections::BTreeMap;

use kalah::game::{BySeat, Seat};
use rustc_hash::FxHashMap;

use crate::domain::games::Played;
use crate::domain::referee::Reason;
use crate::domain::stats::Tally;

/// Bots are known by their numbers in the tournament.
pub struct Tallies {
    /// Each bot's results in each seat.
    pub by_seat: Vec<BySeat<Tally>>,
    /// How often each bot forfeited, and why.
    pub forfeits: Vec<BTreeMap<Reason, u64>>,
    /// By bot and opponent.
    crosstable: FxHashMap<(usize, usize), Tally>,
}

impl Tallies {
    pub fn new(bots: usize, games: &[Played]) -> Self {
        let mut tallies = Self {
            by_seat: vec![BySeat::default(); bots],
            forfeits: vec![BTreeMap::new(); bots],
            crosstable: FxHashMap::default(),
        };
        for game in games {
            for seat in Seat::BOTH {
                tallies.add(game, seat);
            }
        }
        tallies
    }

    /// The results of `bot` against `opponent`, from both seats.
    pub fn versus(&self, bot: usize, opponent: usize) -> Tally {
        self.crosstable.get(&(bot, opponent)).copied().unwrap_or_default()
    }

    /// Counts a game for the bot in `seat`.
    fn add(&mut self, game: &Played, seat: Seat) {
        let bot = game.scheduled.bot(seat);
        let opponent = game.scheduled.bot(seat.other());
        if let Some(outcome) = game.outcome_for(seat) {
            self.by_seat[bot][seat].add(outcome);
            self.crosstable.entry((bot, opponent)).or_default().add(outcome);
        }
        if game.forfeited(seat) {
            *self.forfeits[bot].entry(game.reason).or_default() += 1;
        }
    }
}
