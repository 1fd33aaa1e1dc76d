//! Finds what the results leave unbounded, whatever any fit may say.
//!
//! Suppose every rating moves by some `d[bot]` and the seat term by `s`. No result grows less
//! likely as long as, in each matchup, `d[first] - d[second] + s` is at most 0 if the second seat
//! scored and at least 0 if the first did. Along such a direction the parameters can grow without
//! limit. With `s` fixed at 0, 1 or -1 these are difference constraints, which shortest paths solve
//! (Cormen and others, Introduction to Algorithms, "Difference constraints and shortest paths").

use super::observations::Matchup;

/// Longer than any real path, and small enough that two of them do not overflow.
const NO_PATH: i16 = 10_000;

/// Which rating differences, and which sides of the seat term, the results limit.
pub struct Bounds {
    bots: usize,
    /// At `b * bots + a`: whether the lead of `a` over `b` has no upper bound.
    is_unbounded: Vec<bool>,
    pub seat_has_lower_bound: bool,
    pub seat_has_upper_bound: bool,
}

impl Bounds {
    pub fn find(bots: usize, matchups: &[Matchup], seat_is_known: bool) -> Self {
        let mut bounds = Self {
            bots,
            is_unbounded: vec![false; bots * bots],
            seat_has_lower_bound: false,
            seat_has_upper_bound: false,
        };
        bounds.add_direction(matchups, 0);
        if seat_is_known {
            bounds.seat_has_lower_bound = !bounds.add_direction(matchups, -1);
            bounds.seat_has_upper_bound = !bounds.add_direction(matchups, 1);
        }
        bounds
    }

    /// Whether the results limit how far `a` can be above `b`.
    pub fn limits_lead(&self, a: usize, b: usize) -> bool {
        !self.is_unbounded[b * self.bots + a]
    }

    /// Records the leads that can grow while the seat term moves by `seat_step`. Returns whether
    /// the results let the seat term move so at all.
    fn add_direction(&mut self, matchups: &[Matchup], seat_step: i16) -> bool {
        let edges = constraints(self.bots, matchups, seat_step);
        let Some(paths) = shortest_paths(self.bots, edges) else {
            return false;
        };
        for (is_unbounded, length) in self.is_unbounded.iter_mut().zip(paths) {
            *is_unbounded |= length > 0;
        }
        true
    }
}

/// At `b * bots + a`, the most that `d[a] - d[b]` can be by the games between those two alone.
fn constraints(bots: usize, matchups: &[Matchup], seat_step: i16) -> Vec<i16> {
    let mut edges = vec![NO_PATH; bots * bots];
    for bot in 0..bots {
        edges[bot * bots + bot] = 0;
    }
    for matchup in matchups {
        let step = if matchup.seat_matters { seat_step } else { 0 };
        if matchup.first_scored {
            let edge = &mut edges[matchup.first * bots + matchup.second];
            *edge = step.min(*edge);
        }
        if matchup.second_scored {
            let edge = &mut edges[matchup.second * bots + matchup.first];
            *edge = (-step).min(*edge);
        }
    }
    edges
}

/// Turns the lengths of edges into those of shortest paths, by Floyd and Warshall's method. There
/// is no answer if the constraints contradict each other, which usually shows in the first rounds.
fn shortest_paths(bots: usize, mut paths: Vec<i16>) -> Option<Vec<i16>> {
    for via in 0..bots {
        let from_via = paths[via * bots..][..bots].to_vec();
        for (from, row) in paths.chunks_exact_mut(bots).enumerate() {
            let to_via = row[via];
            if to_via < NO_PATH / 2 {
                for (path, &rest) in row.iter_mut().zip(&from_via) {
                    *path = (*path).min(to_via.saturating_add(rest));
                }
            }
            if row[from] < 0 {
                return None;
            }
        }
    }
    Some(paths)
}
