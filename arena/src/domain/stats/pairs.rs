//! A match between two bots, judged by its pairs of games: the pentanomial model.
//!
//! Deterministic bots can repeat a pair move for move, which adds no information. So each method
//! takes the number of `distinct` pairs, and gives the interval for a sample of that size.

use serde::Serialize;

use super::distributions::{normal_cdf, normal_quantile};
use super::estimate::Estimate;

/// How many pairs gave the first bot 0, 1/2, 1, 3/2 and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PairCounts(pub [u64; 5]);

/// The possible scores of a pair, as shares of its two points.
pub const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Replaces a count of zero, as in Fishtest, so that no score is impossible.
const EMPTY_COUNT: f64 = 0.001;

/// The mean and the variance of a pair's score.
pub struct Moments {
    pub mean: f64,
    pub variance: f64,
}

impl PairCounts {
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    /// The first bot's share of the points, if there are any pairs.
    pub fn score(self, distinct: u64) -> Option<Estimate> {
        self.score_from(self.0.map(|count| count as f64), distinct)
    }

    /// The first bot's lead in Elo. Unlike a rating, it is not corrected for the seat.
    pub fn elo(self, distinct: u64) -> Option<Estimate> {
        let score = if self.all_score_alike() {
            self.score(distinct)?
        } else {
            self.score_from(self.regularized(), distinct)?
        };
        Some(score.score_as_elo(2.0 * distinct as f64))
    }

    /// The likelihood that the first bot is the stronger. If all pairs scored alike, it comes from
    /// the sign test: each pair could as well have gone the other way.
    pub fn superiority(self, distinct: u64) -> Option<f64> {
        if distinct < 2 {
            return None;
        }
        let lead = self.score(distinct)?.value - 0.5;
        if !self.all_score_alike() {
            let (mean, error) = self.mean_and_standard_error(self.regularized(), distinct);
            return Some(normal_cdf((mean - 0.5) / error));
        }
        if lead == 0.0 {
            return Some(0.5);
        }
        Some(0.5 + lead.signum() * (0.5 - 0.5f64.powf(distinct as f64 + 1.0)))
    }

    /// The counts, with [`EMPTY_COUNT`] in place of 0.
    pub(super) fn regularized(self) -> [f64; 5] {
        self.0.map(|count| (count as f64).max(EMPTY_COUNT))
    }

    fn all_score_alike(self) -> bool {
        self.0.contains(&self.total())
    }

    /// `counts` are these counts, plain or regularized.
    fn score_from(self, counts: [f64; 5], distinct: u64) -> Option<Estimate> {
        if self.total() == 0 {
            return None;
        }
        let (mean, error) = self.mean_and_standard_error(counts, distinct);
        Some(if distinct < 2 {
            Estimate::around(mean, None)
        } else if self.all_score_alike() {
            interval_without_variance(mean, distinct)
        } else {
            Estimate::around(mean, Some(normal_quantile() * error))
        })
    }

    fn mean_and_standard_error(self, counts: [f64; 5], distinct: u64) -> (f64, f64) {
        let pairs: f64 = counts.iter().sum();
        let moments = Moments::new(counts.map(|count| count / pairs));
        let sample_size = pairs * distinct as f64 / self.total() as f64;
        (moments.mean, (moments.variance / sample_size).sqrt())
    }
}

/// The interval when every pair had this `score`, so that there is no variance to go by. Then at
/// most a share `q` of all possible pairs score otherwise, where `(1 - q)^pairs` is 2.5%.
fn interval_without_variance(score: f64, pairs: u64) -> Estimate {
    let q = 1.0 - 0.025f64.powf(1.0 / pairs as f64);
    Estimate {
        value: score,
        low: Some(score * (1.0 - q)),
        high: Some(1.0 - (1.0 - score) * (1.0 - q)),
    }
}

impl Moments {
    /// From the probability of each of the [`SCORES`].
    pub fn new(probabilities: [f64; 5]) -> Self {
        let outcomes = || probabilities.into_iter().zip(SCORES);
        let mean: f64 = outcomes().map(|(chance, score)| chance * score).sum();
        let variance = outcomes().map(|(chance, score)| chance * (score - mean).powi(2)).sum();
        Self { mean, variance }
    }
}
