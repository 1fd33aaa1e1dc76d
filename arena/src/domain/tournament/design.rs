//! Who meets whom.

use std::collections::HashMap;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::domain::stats::Sprt;

/// The form of a tournament. Bots are given by their index in its list of bots.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Design {
    RoundRobin,
    /// These bots against all the others.
    Gauntlet(Vec<usize>),
    /// Two bots, to learn whether the first is the stronger.
    Match {
        sprt: Option<Sprt>,
    },
    /// Exactly these pairings, in the order in which their results are wanted. Every bot gets the
    /// same random seeds, so that two bots which play alike get the same results.
    Listed(Vec<Pairing>),
}

/// Two bots that meet, and how often. A list can have several for the same bots, each going on
/// from the rounds of the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    pub bots: [usize; 2],
    pub pairs: u32,
    /// How many pairs these bots play in earlier pairings of the list.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub first_round: u32,
    /// The number of its first game, which is odd. By default it follows the last pairing's games.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub first_game: Option<u32>,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

impl Pairing {
    pub fn rounds(self) -> Range<u32> {
        self.first_round..self.first_round + self.pairs
    }
}

impl Design {
    /// Returns the pairings among `bot_count` bots. Each plays `pairs` pairs, unless it is listed.
    pub(super) fn pairings(&self, bot_count: usize, pairs: u32) -> Vec<Pairing> {
        let pairing = move |bots| Pairing { bots, pairs, first_round: 0, first_game: None };
        let all = (0..bot_count).flat_map(|a| (a + 1..bot_count).map(move |b| pairing([a, b])));
        match self {
            Self::RoundRobin | Self::Match { .. } => all.collect(),
            Self::Gauntlet(chosen) => all
                .filter(|&Pairing { bots: [a, b], .. }| chosen.contains(&a) != chosen.contains(&b))
                .collect(),
            Self::Listed(pairings) => pairings.clone(),
        }
    }

    /// Checks that the design fits a tournament of `bot_count` bots.
    pub(super) fn check(&self, bot_count: usize) -> Result<(), String> {
        match self {
            Self::RoundRobin => Ok(()),
            Self::Gauntlet(chosen) if chosen.iter().all(|&bot| bot < bot_count) => Ok(()),
            Self::Gauntlet(_) => Err("the gauntlet names a bot that does not exist".to_owned()),
            Self::Match { .. } if bot_count != 2 => Err("a match takes two bots".to_owned()),
            Self::Match { sprt } => sprt.map_or(Ok(()), Sprt::check),
            Self::Listed(pairings) => check_listed(pairings, bot_count),
        }
    }
}

fn check_listed(pairings: &[Pairing], bot_count: usize) -> Result<(), String> {
    let mut next_rounds = HashMap::new();
    let mut next_game = 1_u64;
    for &Pairing { bots: [a, b], pairs, first_round, first_game } in pairings {
        if a == b || a.max(b) >= bot_count {
            return Err("the pairings do not fit the bots".to_owned());
        }
        let is_reversed = next_rounds.contains_key(&[b, a]);
        let next_round = next_rounds.entry([a, b]).or_insert(0_u64);
        if is_reversed || u64::from(first_round) != *next_round {
            return Err("a pairing is listed twice".to_owned());
        }
        *next_round += u64::from(pairs);
        let first_game = first_game.map_or(next_game, u64::from);
        let is_in_order = first_game >= next_game && first_game % 2 == 1;
        next_game = first_game + 2 * u64::from(pairs);
        if !is_in_order || next_game > u64::from(u32::MAX / 2) {
            return Err("the games' numbers are out of order".to_owned());
        }
    }
    Ok(())
}
