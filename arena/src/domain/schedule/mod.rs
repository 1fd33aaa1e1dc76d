//! Which games a tournament holds: a pure function of its settings.
//!
//! Games are numbered pairing by pairing. A scheduled game's identity and randomness come from its bots,
//! seats, opening and repeat, never from that number, so adding bots or pairs spoils no game.

mod openings;

use kalah::game::{BySeat, Moves, Seat};
use rustc_hash::FxHashMap;

pub use openings::random_openings;

use crate::domain::tournament::{BotId, Design, Pairing, Tournament};

/// One game to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScheduledGame {
    /// The place in the schedule, from 0. A pair's two games are neighbours.
    pub index: u32,
    /// How many pairs these two bots play before this one.
    pub round: u32,
    bots: BySeat<u16>,
}

impl ScheduledGame {
    /// The game's number in every output, from 1.
    pub fn game(self) -> u32 {
        self.index + 1
    }

    /// The pair's number in every output, from 1.
    pub fn pair(self) -> u32 {
        self.index / 2 + 1
    }

    /// The place in [`Tournament::bots`] of the bot in `seat`.
    pub fn bot(self, seat: Seat) -> usize {
        self.bots[seat].into()
    }

    /// The two bots, in the order in which the tournament pairs them.
    pub fn pairing(self) -> [usize; 2] {
        let seat = Seat::BOTH[self.index as usize % 2];
        [self.bot(seat), self.bot(seat.other())]
    }

    /// Which of `count` shards plays this game, from 1. That follows from the bots and not from
    /// the game's number, so a new bot moves no game to another shard. A listed pairing stays
    /// whole, so that one shard can decide whether it needs more games.
    pub fn shard(self, tournament: &Tournament, count: u32) -> u32 {
        let [a, b] = self.pairing().map(|bot| tournament.bots[bot].id.0);
        let mixed = (a ^ b).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        let round = if matches!(tournament.design, Design::Listed(_)) { 0 } else { self.round };
        1 + ((mixed + u64::from(round)) % u64::from(count)) as u32
    }

    /// The place of this game's opening in the tournament's list.
    pub fn opening_index(self, tournament: &Tournament) -> usize {
        self.round as usize % tournament.openings.list.len()
    }

    pub fn opening(self, tournament: &Tournament) -> &Moves {
        &tournament.openings.list[self.opening_index(tournament)]
    }

    /// How often these bots have played this opening before.
    pub fn repeat(self, tournament: &Tournament) -> u32 {
        self.round / tournament.openings.list.len() as u32
    }

    pub fn ids(self, tournament: &Tournament) -> BySeat<BotId> {
        BySeat::from_fn(|seat| tournament.bots[self.bot(seat)].id)
    }

    /// Each seat's `rng_seed`, in 31 bits. In listed pairings, as in a course, all bots have the same
    /// luck, so that two which play alike get the same results.
    pub fn rng_seeds(self, tournament: &Tournament) -> BySeat<u32> {
        let is_listed = matches!(tournament.design, Design::Listed(_));
        let ids = self.ids(tournament).map(|BotId(id)| if is_listed { 0 } else { id });
        let numbers = [tournament.rng_seed, ids.first, ids.second, self.repeat(tournament).into()];
        let opening = self.opening(tournament).to_string();
        let BotId(digest) =
            BotId::of([numbers.map(u64::to_le_bytes).as_flattened(), opening.as_bytes()]);
        BySeat { first: (digest >> 33) as u32, second: digest as u32 >> 1 }
    }
}

/// All the scheduled games of a tournament, computed on demand.
pub struct Schedule {
    /// Each pairing, with the index of its first game.
    pairings: Vec<(Pairing, u32)>,
    games: u32,
    pairing_of: FxHashMap<[BotId; 2], usize>,
    opening_of: FxHashMap<Moves, u32>,
}

impl Schedule {
    /// The schedule of a tournament that has passed [`Tournament::check`].
    pub fn new(tournament: &Tournament) -> Self {
        let mut games = 0;
        let number = |pairing: Pairing| {
            games += 2 * pairing.pairs;
            (pairing, games - 2 * pairing.pairs)
        };
        let pairings: Vec<_> = tournament.pairings().into_iter().map(number).collect();
        let ids = |(pairing, _): &(Pairing, u32)| pairing.bots.map(|bot| tournament.bots[bot].id);
        Self {
            pairing_of: pairings.iter().map(ids).zip(0..).collect(),
            opening_of: tournament.openings.list.iter().cloned().zip(0..).collect(),
            pairings,
            games,
        }
    }

    pub fn games(&self) -> u32 {
        self.games
    }

    /// The scheduled game with this identity, if the tournament has one.
    pub fn find(&self, ids: BySeat<BotId>, opening: &Moves, repeat: u32) -> Option<ScheduledGame> {
        let forward = self.pairing_of.get(&[ids.first, ids.second]).map(|&pairing| (pairing, 0));
        let (pairing, leg) =
            forward.or_else(|| Some((*self.pairing_of.get(&[ids.second, ids.first])?, 1)))?;
        let earlier = repeat.checked_mul(self.opening_of.len() as u32)?;
        let round = earlier.checked_add(*self.opening_of.get(opening)?)?;
        (round < self.pairings[pairing].0.pairs).then(|| self.scheduled(pairing, round, leg))
    }

    /// Every scheduled game in the order of play. Each pairing plays `stint` pairs at a time: long enough
    /// to reuse its processes, and short enough that a half-finished run has met everyone.
    pub fn order_of_play(&self, stint: u32) -> impl Iterator<Item = ScheduledGame> + Send {
        let longest = self.pairings.iter().map(|(pairing, _)| pairing.pairs).max().unwrap_or(0);
        (0..longest).step_by(stint as usize).flat_map(move |from| {
            self.pairings.iter().enumerate().flat_map(move |(place, (pairing, _))| {
                let rounds = from..pairing.pairs.min(from + stint);
                rounds.flat_map(move |round| [0, 1].map(|leg| self.scheduled(place, round, leg)))
            })
        })
    }

    fn scheduled(&self, pairing: usize, round: u32, leg: usize) -> ScheduledGame {
        let (Pairing { bots, .. }, start) = self.pairings[pairing];
        let bots = BySeat { first: bots[leg] as u16, second: bots[1 - leg] as u16 };
        ScheduledGame { index: start + 2 * round + leg as u32, round, bots }
    }
}
