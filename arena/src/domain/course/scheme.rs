//! How results become marks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scheme {
    pub thresholds: Vec<Threshold>,
    /// Only the largest that applies is given.
    pub bonuses: Vec<Bonus>,
    /// By student's id.
    pub overrides: BTreeMap<String, Override>,
}

/// Marks for taking at least some share of the points from a baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Threshold {
    pub against: String,
    /// In percent.
    pub score: f64,
    pub marks: f64,
}

/// Marks for ranking among the best so many submissions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bonus {
    pub top: usize,
    pub marks: f64,
}

/// A mark that the instructor has decided.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Override {
    pub mark: f64,
    pub reason: String,
}

impl Scheme {
    pub fn most_for_thresholds(&self) -> f64 {
        self.thresholds.iter().fold(0.0, |sum, threshold| sum + threshold.marks)
    }

    pub fn bonus(&self, rank: usize) -> f64 {
        self.bonuses
            .iter()
            .filter(|bonus| rank <= bonus.top)
            .fold(0.0, |most, bonus| bonus.marks.max(most))
    }

    pub fn most(&self) -> f64 {
        self.most_for_thresholds() + self.bonus(1)
    }
}
