//! A tournament with every setting resolved, as the journal records it.
//!
//! It holds all that decides which games are played and how, and nothing about where or how fast.

mod bot;
mod limits;
mod openings;

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use kalah::game::{Game, Moves, Setup};
use serde::{Deserialize, Serialize};
use serde_with::{DeserializeFromStr, SerializeDisplay};

pub use bot::{Bot, BotId, Command, Program, Protocol};
pub use limits::{Clock, Limits, Memory, Time};
pub use openings::{OpeningSource, Openings};

use crate::domain::stats::Sprt;
use crate::domain::text;

/// The most bots in one tournament or list of games.
pub const MAX_BOTS: usize = 2_000;
/// The most games in one tournament or list of games.
pub const MAX_GAMES: u64 = 20_000_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    #[serde(flatten)]
    pub setup: Setup,
    pub rng_seed: u64,
    /// The pairs of games for each pairing, unless it is listed with a number of its own.
    pub pairs: u32,
    pub design: Design,
    /// The limits of every bot that has none of its own.
    pub limits: Limits,
    /// The isolation in force, if any.
    pub sandbox: Option<Layers>,
    pub shard: Option<Shard>,
    pub bots: Vec<Bot>,
    pub openings: Openings,
}

/// Who meets whom. Bots are given by their place in [`Tournament::bots`].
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
    Listed(Vec<Pairing>),
}

/// Two bots that meet, and how often.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pairing {
    pub bots: [usize; 2],
    pub pairs: u32,
}

/// The layers of a sandbox.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layers {
    /// The version of Landlock's interface that the rules use.
    pub landlock: u8,
    pub seccomp: bool,
    pub namespaces: bool,
}

/// Share `index` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, SerializeDisplay, DeserializeFromStr)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

impl Tournament {
    /// Everyone who meets, in schedule order.
    pub fn pairings(&self) -> Vec<Pairing> {
        let (bots, pairs) = (self.bots.len(), self.pairs);
        let all =
            (0..bots).flat_map(|a| (a + 1..bots).map(move |b| Pairing { bots: [a, b], pairs }));
        match &self.design {
            Design::RoundRobin | Design::Match { .. } => all.collect(),
            Design::Gauntlet(chosen) => all
                .filter(|&Pairing { bots: [a, b], .. }| chosen.contains(&a) != chosen.contains(&b))
                .collect(),
            Design::Listed(pairings) => pairings.clone(),
        }
    }

    /// The files and folders of all the bots.
    pub fn owned_paths(&self) -> impl Iterator<Item = PathBuf> {
        self.bots.iter().filter_map(Bot::command).flat_map(|command| command.owns.clone())
    }

    /// The sequential test, if this is a match that has one.
    pub fn sprt(&self) -> Option<Sprt> {
        match self.design {
            Design::Match { sprt } => sprt,
            _ => None,
        }
    }

    /// Checks what the rest of the arena takes for granted.
    pub fn check(&self) -> Result<(), String> {
        let bots = self.bots.len();
        if !(2..=MAX_BOTS).contains(&bots) {
            return Err(format!("a tournament takes from 2 to {MAX_BOTS} bots, not {bots}"));
        }
        let pairings = self.pairings();
        let games: u64 = pairings.iter().map(|pairing| 2 * u64::from(pairing.pairs)).sum();
        let is_sound =
            |&Pairing { bots: [a, b], pairs }: &Pairing| a != b && a.max(b) < bots && pairs > 0;
        let is_playable = |opening: &Moves| {
            Game::after(self.setup, opening).is_ok_and(|game| game.mover().is_some())
        };
        if games > MAX_GAMES {
            let (games, limit) = (text::number(games), text::number(MAX_GAMES));
            Err(format!("that is {games} games, and the limit is {limit}"))
        } else if pairings.is_empty() || !pairings.iter().all(is_sound) {
            Err("the pairings do not fit the bots".to_owned())
        } else if self.openings.list.is_empty() || !self.openings.list.iter().all(is_playable) {
            Err("the openings do not fit the rules".to_owned())
        } else if matches!(self.design, Design::Match { .. }) && bots != 2 {
            Err("a match takes two bots".to_owned())
        } else {
            self.sprt().map_or(Ok(()), Sprt::check)
        }
    }
}

impl fmt::Display for Layers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let namespaces = if self.namespaces { "namespaces" } else { "no namespaces" };
        write!(f, "Landlock {}, seccomp, {namespaces}", self.landlock)
    }
}

impl Shard {
    /// The most shares that a tournament can be cut into.
    pub const MAX: u32 = 10_000;
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split_once('/')
            .and_then(|(index, count)| {
                Some(Self { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
            })
            .filter(|shard| (1..=shard.count).contains(&shard.index) && shard.count <= Self::MAX)
            .ok_or_else(|| {
                format!("a shard is K/N, with K from 1 to N and N up to {}, as in 2/8", Self::MAX)
            })
    }
}
