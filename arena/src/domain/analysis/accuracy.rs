//! Each bot's grades, added up.

use std::collections::BTreeMap;

use kalah::protocol::Outcome;
use serde::Serialize;
use serde::ser::SerializeMap;

use super::grades::Grade;
use super::mistakes::Mistake;
use super::phase::Phase;
use crate::domain::stats;

/// The totals over some moves of one bot.
#[derive(Clone, Copy, Debug, Default)]
pub struct Accuracy {
    pub graded: u64,
    /// The moves whose positions the solver did not finish in time.
    pub not_graded: u64,
    pub seeds_lost: u64,
    /// The moves that lost no seed.
    pub perfect: u64,
    /// The moves that turned a won position into a drawn or lost one.
    pub wins_thrown: u64,
    /// The moves that turned a drawn position into a lost one.
    pub draws_thrown: u64,
    /// In the order of [`Mistake::ALL`].
    pub mistakes: [u64; 5],
}

/// One bot's accuracy over whole games, and in each [`Phase`].
#[derive(Clone, Debug, Default)]
pub struct BotAccuracy {
    pub bot: String,
    pub all: Accuracy,
    /// In the order of [`Phase::ALL`].
    pub phases: [Accuracy; 3],
}

impl Accuracy {
    fn add(&mut self, grade: &Grade) {
        let Some(verdict) = grade.verdict else {
            self.not_graded += 1;
            return;
        };
        self.graded += 1;
        self.seeds_lost += u64::from(verdict.seeds_lost().unsigned_abs());
        self.perfect += u64::from(verdict.seeds_lost() == 0);
        self.wins_thrown += u64::from(verdict.thrown_away() == Some(Outcome::Win));
        self.draws_thrown += u64::from(verdict.thrown_away() == Some(Outcome::Draw));
        if let Some(mistake) = verdict.mistake {
            self.mistakes[mistake as usize] += 1;
        }
    }

    pub fn seeds_lost_per_move(&self) -> Option<f64> {
        (self.graded > 0).then(|| self.seeds_lost as f64 / self.graded as f64)
    }

    pub fn perfect_share(&self) -> Option<f64> {
        (self.graded > 0).then(|| self.perfect as f64 / self.graded as f64)
    }

    /// The mistake that was made most often, if any was made. Among equals it is the first.
    pub fn commonest_mistake(&self) -> Option<Mistake> {
        let most = self.mistakes.into_iter().max().filter(|&most| most > 0)?;
        Mistake::ALL.into_iter().find(|&mistake| self.mistakes[mistake as usize] == most)
    }
}

impl BotAccuracy {
    pub fn add(&mut self, grade: &Grade) {
        self.all.add(grade);
        self.phases[grade.phase as usize].add(grade);
    }

    /// `all`, and then each phase, with its name.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &Accuracy)> {
        let phases = Phase::ALL.map(|phase| (phase.name(), &self.phases[phase as usize]));
        std::iter::once(("all", &self.all)).chain(phases)
    }
}

impl Serialize for Accuracy {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("graded", &self.graded)?;
        map.serialize_entry("not_graded", &self.not_graded)?;
        map.serialize_entry("seeds_lost", &self.seeds_lost)?;
        map.serialize_entry("seeds_lost_per_move", &self.seeds_lost_per_move().map(stats::round))?;
        map.serialize_entry("perfect_share", &self.perfect_share().map(stats::round))?;
        map.serialize_entry("wins_thrown", &self.wins_thrown)?;
        map.serialize_entry("draws_thrown", &self.draws_thrown)?;
        let mistakes: BTreeMap<_, _> =
            Mistake::ALL.map(Mistake::name).into_iter().zip(self.mistakes).collect();
        map.serialize_entry("mistakes", &mistakes)?;
        map.end()
    }
}

impl Serialize for BotAccuracy {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("bot", &self.bot)?;
        for (name, accuracy) in self.parts() {
            map.serialize_entry(name, accuracy)?;
        }
        map.end()
    }
}
