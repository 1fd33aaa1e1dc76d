//! Wald's sequential probability ratio test, on pairs of games.
//!
//! The ratio is the exact generalised one of Van den Bergh's notes for Fishtest: each hypothesis
//! gets the distribution of pair scores that fits best among those with its Elo.

use serde::{Deserialize, Serialize};

use super::pairs::{SCORES, moments};
use super::{ELO, PairCounts};

/// The question: is the first bot's lead `elo0`, or `elo1`?
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The chance of accepting `elo1` when `elo0` is true, and the other way round.
    pub alpha: f64,
    pub beta: f64,
    pub model: Model,
}

/// What an Elo point means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Model {
    /// The usual Elo, which follows from the score
    Logistic,
    /// The lead in score divided by its standard deviation
    Normalized,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    pub fn check(self) -> Result<(), String> {
        let Self { elo0, elo1, alpha, beta, .. } = self;
        if ![elo0, elo1].iter().all(|elo| elo.abs() <= 400.0) {
            Err(format!("the SPRT's bounds must be from -400 to 400, not {elo0} and {elo1}"))
        } else if elo0 >= elo1 {
            Err(format!(
                "the SPRT's first bound must be below its second, as in --sprt=0,20, not {elo0},{elo1}"
            ))
        } else if ![alpha, beta].iter().all(|rate| (1e-9..0.5).contains(rate)) {
            Err(format!("alpha and beta must be above 0 and below 0.5, not {alpha} and {beta}"))
        } else {
            Ok(())
        }
    }

    /// The ratios at which the test accepts `elo0` and `elo1`.
    pub fn thresholds(self) -> (f64, f64) {
        ((self.beta / (1.0 - self.alpha)).ln(), ((1.0 - self.beta) / self.alpha).ln())
    }

    /// The log-likelihood ratio of `elo1` to `elo0`.
    pub fn llr(self, counts: PairCounts) -> f64 {
        if counts.total() == 0 {
            return 0.0;
        }
        let counts = counts.padded();
        self.misfit(counts, self.elo0) - self.misfit(counts, self.elo1)
    }

    /// How much log likelihood is lost by insisting on this Elo.
    fn misfit(self, counts: [f64; 5], elo: f64) -> f64 {
        let tilt = match self.model {
            Model::Logistic => {
                tilt(counts, SCORES.map(|score| score - 1.0 / (1.0 + (-elo / ELO).exp())))
            }
            Model::Normalized => normalized_tilt(counts, elo),
        };
        counts.iter().zip(tilt).map(|(count, tilt)| count * tilt.ln()).sum()
    }
}

/// The divisors `1 + L * d[k]` that make the mean of `d` zero at the least loss of likelihood.
fn tilt(counts: [f64; 5], d: [f64; 5]) -> [f64; 5] {
    let mut low = -1.0 / d.into_iter().fold(f64::MIN_POSITIVE, f64::max);
    let mut high = -1.0 / d.into_iter().fold(-f64::MIN_POSITIVE, f64::min);
    for _ in 0..60 {
        let middle = low.midpoint(high);
        let slope: f64 =
            counts.iter().zip(d).map(|(count, d)| count * d / (1.0 + middle * d)).sum();
        if slope > 0.0 { low = middle } else { high = middle }
    }
    d.map(|d| 1.0 + low.midpoint(high) * d)
}

/// The constraint depends on the distribution's own deviation, so the two are refined in turn.
fn normalized_tilt(counts: [f64; 5], elo: f64) -> [f64; 5] {
    let (target, total) =
        (std::f64::consts::SQRT_2 * elo / (2.0 * ELO), counts.iter().sum::<f64>());
    let (mut fitted, mut divisors) = ([0.2; 5], [1.0; 5]);
    for _ in 0..10 {
        let (mean, variance) = moments(fitted);
        let d = SCORES.map(|score| {
            score - 0.5 - target * variance.sqrt() / 2.0 * (1.0 + (score - mean).powi(2) / variance)
        });
        if d.iter().all(|&d| d <= 0.0) || d.iter().all(|&d| d >= 0.0) {
            break;
        }
        divisors = tilt(counts, d);
        fitted = std::array::from_fn(|k| counts[k] / total / divisors[k]);
    }
    divisors
}

/// A test in progress. Once it has a verdict, it takes no more pairs.
#[derive(Clone, Copy, Debug)]
pub struct SequentialTest {
    sprt: Sprt,
    counts: PairCounts,
    llr: f64,
}

impl SequentialTest {
    pub fn new(sprt: Sprt) -> Self {
        Self { sprt, counts: PairCounts::default(), llr: 0.0 }
    }

    /// Takes the next pair's score in half points, or none if it has a game with no result.
    pub fn take(&mut self, score: Option<usize>) {
        if let (Some(score), None) = (score, self.verdict()) {
            self.counts.0[score] += 1;
            self.llr = self.sprt.llr(self.counts);
        }
    }

    pub fn llr(&self) -> f64 {
        self.llr
    }

    pub fn verdict(&self) -> Option<Hypothesis> {
        let (lower, upper) = self.sprt.thresholds();
        (self.llr >= upper)
            .then_some(Hypothesis::H1)
            .or((self.llr <= lower).then_some(Hypothesis::H0))
    }
}
