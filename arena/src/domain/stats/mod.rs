//! Ratings, matches and sequential tests. All of it is pure; `docs/method.md` has the formulas.

mod bounds;
mod cells;
mod fit;
mod game_list;
mod mean;
mod pairs;
mod ratings;
#[cfg(test)]
mod simulation;
mod sprt;
#[cfg(test)]
mod tests;

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

pub use cells::Clusters;
pub use game_list::{Entry, GameList, Tally};
pub use mean::Mean;
pub use pairs::PairCounts;
pub use ratings::{Prior, Ratings};
pub use sprt::{Hypothesis, Model, SequentialTest, Sprt};

/// Elo points for one unit of log odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;

/// A figure with its 95% interval. An end is missing where the games set no bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    pub value: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    fn around(value: f64, margin: Option<f64>) -> Self {
        Self {
            value,
            low: margin.map(|margin| value - margin),
            high: margin.map(|margin| value + margin),
        }
    }

    /// Converts the figure and its ends by a rising function.
    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self {
            value: convert(self.value),
            low: self.low.map(&convert),
            high: self.high.map(&convert),
        }
    }

    /// Rounds away the digits that could differ between machines, and the sign of zero.
    pub fn rounded(self) -> Self {
        self.map(round)
    }

    /// The same for a share, which needs more digits.
    pub fn rounded_finely(self) -> Self {
        self.map(|share| (share * 1e5).round() / 1e5 + 0.0)
    }

    /// The Elo difference for a mean score over `games` games. A perfect score is moved in by
    /// one win and one loss, as Firth's penalty does, and has a bound on one side only.
    pub fn score_as_elo(self, games: f64) -> Self {
        let elo =
            |score: f64| (score > 0.0 && score < 1.0).then(|| ELO * (score / (1.0 - score)).ln());
        let value = elo(self.value).or_else(|| elo((self.value * games + 1.0) / (games + 2.0)));
        Self {
            value: value.unwrap_or(0.0),
            low: self.low.and_then(elo),
            high: self.high.and_then(elo),
        }
    }
}

/// To three decimals, and never minus zero.
pub fn round(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}

/// How many standard errors a 95% interval reaches, given `samples` independent samples.
fn student(samples: usize) -> Option<f64> {
    match samples.checked_sub(1)? as f64 {
        // Fisher's expansion is exact to six decimals here, where statrs is slow to converge.
        freedom @ 2000.0.. => Some(z95() + (z95().powi(3) + z95()) / (4.0 * freedom)),
        freedom => Some(StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975)),
    }
}

fn z95() -> f64 {
    Normal::standard().inverse_cdf(0.975)
}
