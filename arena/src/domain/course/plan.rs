//! How many games a course asks for.

use serde::{Deserialize, Serialize};

/// The numbers of pairs, with every default filled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Plan {
    /// Against each baseline.
    pub pairs: u32,
    /// More against a baseline, if a threshold is inside the score's interval.
    pub extra_pairs: u32,
    /// Against each classmate that is met.
    pub class_pairs: u32,
    /// More against each near rival, if a bonus is within the error bars.
    pub bonus_pairs: u32,
    /// How many classmates each student meets, if not all.
    pub opponents: Option<u32>,
}

impl Plan {
    /// Returns the pairs against a baseline, the extra ones included.
    pub fn most_baseline_pairs(self) -> u32 {
        self.pairs + self.extra_pairs
    }

    /// Returns the most pairs that any two bots can play, leaving appeals aside.
    pub fn most_pairs(self) -> u32 {
        self.most_baseline_pairs().max(self.class_pairs + self.bonus_pairs)
    }

    /// Returns this plan for a list of openings that allows only `limit` pairs.
    pub fn limited_to(self, limit: u32) -> Self {
        let pairs = self.pairs.min(limit);
        let class_pairs = self.class_pairs.min(limit);
        Self {
            pairs,
            extra_pairs: self.extra_pairs.min(limit - pairs),
            class_pairs,
            bonus_pairs: self.bonus_pairs.min(limit - class_pairs),
            opponents: self.opponents,
        }
    }
}
