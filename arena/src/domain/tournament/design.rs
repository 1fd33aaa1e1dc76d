//! Who meets whom.

use std::collections::HashSet;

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

/// Two bots that meet, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    pub bots: [usize; 2],
    pub pairs: u32,
}

impl Design {
    /// Returns the pairings among `bot_count` bots. Each plays `pairs` pairs, unless it is listed.
    pub(super) fn pairings(&self, bot_count: usize, pairs: u32) -> Vec<Pairing> {
        let all = (0..bot_count)
            .flat_map(|a| (a + 1..bot_count).map(move |b| Pairing { bots: [a, b], pairs }));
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
    let mut seen = HashSet::new();
    for &Pairing { bots: [a, b], .. } in pairings {
        if a == b || a.max(b) >= bot_count {
            return Err("the pairings do not fit the bots".to_owned());
        }
        if !seen.insert([a.min(b), a.max(b)]) {
            return Err("a pairing is listed twice".to_owned());
        }
    }
    Ok(())
}
