//! A match between two bots, judged by its pairs of games: the pentanomial model.

use serde::Serialize;
use statrs::distribution::{ContinuousCDF, Normal};

use super::{Estimate, z95};

/// How many pairs gave the first bot 0, 1/2, 1, 3/2 and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct PairCounts(pub [u64; 5]);

/// A pair's score, as a share of its two points.
pub(super) const SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// Stands in for a count of zero, as in fishtest, so that no score is impossible.
const EMPTY_COUNT: f64 = 0.001;

impl PairCounts {
    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    pub(super) fn padded(self) -> [f64; 5] {
        self.0.map(|count| (count as f64).max(EMPTY_COUNT))
    }

    /// The mean score by these counts, and its standard error.
    fn mean_and_error(self, counts: [f64; 5], distinct: u64) -> (f64, f64) {
        let pairs: f64 = counts.iter().sum();
        let (mean, variance) = moments(counts.map(|count| count / pairs));
        (mean, (variance / (pairs * distinct as f64 / self.total() as f64)).sqrt())
    }

    fn all_alike(self) -> bool {
        self.0.contains(&self.total())
    }

    /// The first bot's share of the points, given that only `distinct` of the pairs differ.
    ///
    /// If all pairs scored alike there is no variance to go by. But then at most a share `q` of
    /// all possible pairs differ, where `(1 - q)^distinct` is 2.5%, and that bounds the mean.
    pub fn score(self, distinct: u64) -> Option<Estimate> {
        self.score_by(self.0.map(|count| count as f64), distinct)
    }

    fn score_by(self, counts: [f64; 5], distinct: u64) -> Option<Estimate> {
        let (mean, error) = self.mean_and_error(counts, distinct);
        (self.total() > 0).then(|| match distinct as f64 {
            ..2.0 => Estimate::around(mean, None),
            pairs if self.all_alike() => {
                let q = 1.0 - 0.025f64.powf(1.0 / pairs);
                Estimate {
                    value: mean,
                    low: Some(mean * (1.0 - q)),
                    high: Some(1.0 - (1.0 - mean) * (1.0 - q)),
                }
            }
            _ => Estimate::around(mean, Some(z95() * error)),
        })
    }

    /// The first bot's lead in Elo. Unlike a rating, it is not corrected for the seat.
    pub fn elo(self, distinct: u64) -> Option<Estimate> {
        let score = if self.all_alike() {
            self.score(distinct)
        } else {
            self.score_by(self.padded(), distinct)
        };
        Some(score?.score_as_elo(2.0 * distinct as f64))
    }

    /// The likelihood that the first bot is the stronger. If all pairs scored alike, it comes from
    /// the sign test: each pair could as well have gone the other way.
    pub fn superiority(self, distinct: u64) -> Option<f64> {
        let lead = self.score(distinct).filter(|_| distinct > 1)?.value - 0.5;
        Some(match self.all_alike() {
            true if lead == 0.0 => 0.5,
            true => 0.5 + lead.signum() * (0.5 - 0.5f64.powf(distinct as f64 + 1.0)),
            false => {
                let (mean, error) = self.mean_and_error(self.padded(), distinct);
                Normal::standard().cdf((mean - 0.5) / error)
            }
        })
    }
}

/// The mean and variance of a pair's score, given each score's probability.
pub(super) fn moments(probabilities: [f64; 5]) -> (f64, f64) {
    let expect = |f: &dyn Fn(f64) -> f64| {
        probabilities.iter().zip(SCORES).map(|(p, score)| p * f(score)).sum::<f64>()
    };
    let mean = expect(&|score| score);
    (mean, expect(&|score| (score - mean).powi(2)))
}
