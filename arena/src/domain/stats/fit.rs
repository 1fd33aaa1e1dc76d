//! The Bradley-Terry fit with a first-seat term, in units of log odds, and its variances.
//!
//! The penalty is Firth's ("Bias reduction of maximum likelihood estimates", 1993). The variance
//! is the cluster sandwich of Liang and Zeger (1986), plus a floor that counts the penalty's
//! virtual games as evidence. The parameters are the ratings, and then the seat term.

use nalgebra::{DMatrix, DVector};

use super::Prior;
use super::bounds::Contacts;
use super::cells::{Evidence, Matchup};

const MAX_STEPS: usize = 200;
const LONGEST_STEP: f64 = 3.0;
const TOLERANCE: f64 = 1e-6;

pub(super) struct Fit<'a> {
    evidence: &'a Evidence,
    contacts: &'a Contacts,
    /// Ratings average 0 within each group.
    pub values: DVector<f64>,
    /// Each matchup's expected score for the first seat, and its leverage.
    expected: Vec<f64>,
    leverage: Vec<f64>,
    inverse_hessian: DMatrix<f64>,
}

/// The covariance of the parameters, in the two parts that an interval weighs differently.
pub(super) struct Covariance {
    clustered: DMatrix<f64>,
    floor: DMatrix<f64>,
    /// How many clusters bear on each parameter.
    pub clusters: Vec<usize>,
}

impl<'a> Fit<'a> {
    pub fn new(evidence: &'a Evidence, contacts: &'a Contacts, prior: Prior) -> Self {
        let values = DVector::zeros(contacts.group.len() + 1);
        let mut fit = Self {
            evidence,
            contacts,
            values,
            expected: vec![],
            leverage: vec![],
            inverse_hessian: DMatrix::zeros(0, 0),
        };
        for _ in 0..MAX_STEPS {
            let step = fit.newton_step(prior);
            fit.values += &step * (LONGEST_STEP / step.amax()).min(1.0);
            if step.amax() < TOLERANCE {
                break;
            }
        }
        fit
    }

    /// The matchup's row of the design: which parameters it involves, and with what sign.
    fn terms(&self, matchup: &Matchup) -> [(usize, f64); 3] {
        let seat = if matchup.seated && self.contacts.seat_is_known { 1.0 } else { 0.0 };
        [(matchup.first, 1.0), (matchup.second, -1.0), (self.values.len() - 1, seat)]
    }

    fn newton_step(&mut self, prior: Prior) -> DVector<f64> {
        let matchups = &self.evidence.matchups;
        let log_odds = |matchup| {
            self.terms(matchup).iter().map(|&(at, sign)| sign * self.values[at]).sum::<f64>()
        };
        self.expected =
            matchups.iter().map(|matchup| 1.0 / (1.0 + (-log_odds(matchup)).exp())).collect();
        let spread: Vec<f64> = self.expected.iter().map(|p| p * (1.0 - p)).collect();

        let inverse_information =
            self.invert(self.sum_of_squares(|m| matchups[m].weight * spread[m]));
        let leverage = |(m, matchup): (usize, &Matchup)| {
            matchup.weight * spread[m] * quadratic(&inverse_information, &self.terms(matchup))
        };
        self.leverage = matchups.iter().enumerate().map(leverage).collect();
        let virtual_games = |m: usize| if prior == Prior::Firth { self.leverage[m] } else { 0.0 };

        let mut gradient = DVector::zeros(self.values.len());
        for (m, (matchup, p)) in matchups.iter().zip(&self.expected).enumerate() {
            let surprise = matchup.points - matchup.weight * p + virtual_games(m) * (0.5 - p);
            self.terms(matchup).iter().for_each(|&(at, sign)| gradient[at] += sign * surprise);
        }
        self.inverse_hessian = self
            .invert(self.sum_of_squares(|m| (matchups[m].weight + virtual_games(m)) * spread[m]));
        &self.inverse_hessian * gradient
    }

    /// The sum over matchups of `weight * x * x'`, where `x` is the matchup's row of the design.
    fn sum_of_squares(&self, weight: impl Fn(usize) -> f64) -> DMatrix<f64> {
        let mut sum = DMatrix::zeros(self.values.len(), self.values.len());
        for (m, matchup) in self.evidence.matchups.iter().enumerate() {
            add_square(&mut sum, &self.terms(matchup), weight(m));
        }
        sum
    }

    /// Inverts a matrix that is singular along "add the same to all of a group's ratings", and in
    /// any parameter that no game involves. Filling those directions in changes no contrast.
    fn invert(&self, mut matrix: DMatrix<f64>) -> DMatrix<f64> {
        let (group, seat) = (&self.contacts.group, self.values.len() - 1);
        for (a, b) in (0..seat).flat_map(|b| (0..seat).map(move |a| (a, b))) {
            if a == b || group[a].is_some() && group[a] == group[b] {
                matrix[(a, b)] += 1.0;
            }
        }
        if !self.contacts.seat_is_known {
            matrix[(seat, seat)] = 1.0;
        }
        invert_positive_definite(matrix)
    }

    pub fn covariance(&self) -> Covariance {
        let size = self.values.len();
        let (mut scatter, mut clusters) = (DMatrix::zeros(size, size), vec![0; size]);
        let (mut sums, mut wide) = (vec![None; size], Vec::new());
        let mut involved = Vec::new();
        for cluster in self.evidence.shares.chunk_by(|a, b| a.cluster == b.cluster) {
            for share in cluster {
                let m = share.matchup as usize;
                let surprise = share.weight * (f64::from(share.points) - self.expected[m]);
                for (at, sign) in
                    self.terms(&self.evidence.matchups[m]).into_iter().filter(|term| term.1 != 0.0)
                {
                    involved.extend(sums[at].is_none().then_some((at, 0.0)));
                    *sums[at].get_or_insert(0.0) += sign * surprise;
                }
            }
            // A cluster with many bots is cheaper as a column of one matrix product.
            let is_wide = involved.len() > 8 + size / 16;
            wide.extend(
                sums.iter().take(if is_wide { size } else { 0 }).map(|sum| sum.unwrap_or(0.0)),
            );
            for (at, sum) in &mut involved {
                *sum = sums[*at].take().unwrap_or(0.0);
                clusters[*at] += 1;
            }
            if !is_wide {
                add_square(&mut scatter, &involved, 1.0);
            } else if wide.len() >= 256 * size {
                add_squares(&mut scatter, std::mem::take(&mut wide));
            }
            involved.clear();
        }
        add_squares(&mut scatter, wide);
        let floor = self.sum_of_squares(|m| {
            self.leverage[m] * (self.expected[m].powi(2) + (1.0 - self.expected[m]).powi(2)) / 2.0
        });
        let sandwich =
            |filling: DMatrix<f64>| &self.inverse_hessian * filling * &self.inverse_hessian;
        Covariance { clustered: sandwich(scatter), floor: sandwich(floor), clusters }
    }
}

impl Covariance {
    /// The standard error of a weighted sum of parameters, judged from `clusters` clusters.
    pub fn standard_error(&self, contrast: &[(usize, f64)], clusters: usize) -> f64 {
        let correction = clusters as f64 / (clusters as f64 - 1.0);
        (correction * quadratic(&self.clustered, contrast) + quadratic(&self.floor, contrast))
            .max(0.0)
            .sqrt()
    }

    /// Makes the ratings of `bots` relative to their own mean. Only contrasts among them stay valid.
    pub fn centre_on(&mut self, bots: &[usize]) {
        for matrix in [&mut self.clustered, &mut self.floor] {
            let mean =
                |values: &mut dyn Iterator<Item = f64>| values.sum::<f64>() / bots.len() as f64;
            let rows: Vec<f64> =
                bots.iter().map(|&a| mean(&mut bots.iter().map(|&b| matrix[(b, a)]))).collect();
            let whole = mean(&mut rows.iter().copied());
            for (&b, mean_b) in bots.iter().zip(&rows) {
                bots.iter()
                    .zip(&rows)
                    .for_each(|(&a, mean_a)| matrix[(a, b)] += whole - mean_a - mean_b);
            }
        }
    }
}

fn quadratic(matrix: &DMatrix<f64>, terms: &[(usize, f64)]) -> f64 {
    terms
        .iter()
        .map(|&(a, x)| x * terms.iter().map(|&(b, y)| y * matrix[(b, a)]).sum::<f64>())
        .sum()
}

fn add_square(matrix: &mut DMatrix<f64>, terms: &[(usize, f64)], weight: f64) {
    for &(a, x) in terms {
        terms.iter().for_each(|&(b, y)| matrix[(b, a)] += weight * x * y);
    }
}

fn add_squares(matrix: &mut DMatrix<f64>, columns: Vec<f64>) {
    let columns = DMatrix::from_vec(matrix.nrows(), columns.len() / matrix.nrows(), columns);
    matrix.gemm(1.0, &columns, &columns.transpose(), 1.0);
}

/// Inverts by halves, through the Schur complement. That puts the work into matrix products,
/// which nalgebra does many times faster than its own inverse.
fn invert_positive_definite(mut matrix: DMatrix<f64>) -> DMatrix<f64> {
    let (size, half) = (matrix.nrows(), matrix.nrows() / 2);
    if size == 1 {
        return matrix.map(|pivot| 1.0 / pivot.max(1e-12));
    }
    let corner = invert_positive_definite(matrix.view_range(..half, ..half).into());
    let across = &corner * matrix.view_range(..half, half..);
    let rest = invert_positive_definite(
        matrix.view_range(half.., half..) - matrix.view_range(half.., ..half) * &across,
    );
    let side = -(&across * &rest);
    matrix.view_range_mut(..half, ..half).copy_from(&(corner - &side * across.transpose()));
    matrix.view_range_mut(half.., ..half).tr_copy_from(&side);
    matrix.view_range_mut(..half, half..).copy_from(&side);
    matrix.view_range_mut(half.., half..).copy_from(&rest);
    matrix
}
