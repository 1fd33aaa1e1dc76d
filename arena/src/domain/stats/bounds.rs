//! Finds what the results leave unbounded, whatever any fit may say.
//!
//! Suppose every rating moves by some `d[bot]` and the seat term by `s`. No result grows less
//! likely as long as, in each matchup, `d[first] - d[second] + s` is at most 0 if the second seat
//! scored and at least 0 if the first did. Along such a direction the figures can run off for
//! ever. With `s` fixed at 0, 1 or -1 these are difference constraints, which shortest paths solve
//! (Cormen and others, Introduction to Algorithms, "Difference constraints and shortest paths").

use super::cells::Matchup;

/// Longer than any real path, and small enough that two of them do not overflow.
const NO_PATH: i16 = 10_000;

pub(super) struct Bounds {
    bots: usize,
    /// At `b * bots + a`: whether the lead of `a` over `b` has no upper limit.
    open: Vec<bool>,
    pub seat_has_floor: bool,
    pub seat_has_ceiling: bool,
}

/// Who has met whom, directly or through others.
pub(super) struct Contacts {
    /// For each bot that has a result, the lowest-numbered bot of its group.
    pub group: Vec<Option<usize>>,
    /// Whether the seat's effect can be told from the bots' strengths. It cannot when, say, one
    /// bot always moved first.
    pub seat_is_known: bool,
}

impl Contacts {
    pub fn of(bots: usize, matchups: &[Matchup]) -> Self {
        let mut neighbours = vec![Vec::new(); bots];
        for &Matchup { first, second, seated, .. } in matchups {
            neighbours[first].push((second as u32, i32::from(seated)));
            neighbours[second].push((first as u32, -i32::from(seated)));
        }
        // Tries to give each bot a level that would mimic a seat term of 1.
        let (mut group, mut level, mut seat_is_known) = (vec![None; bots], vec![0; bots], false);
        for root in (0..bots).filter(|&bot| !neighbours[bot].is_empty()) {
            let mut reached = if group[root].is_none() { vec![root] } else { Vec::new() };
            group[root].get_or_insert(root);
            while let Some(bot) = reached.pop() {
                for (other, step) in
                    neighbours[bot].iter().map(|&(other, step)| (other as usize, step))
                {
                    if group[other].is_none() {
                        (group[other], level[other]) = (Some(root), level[bot] + step);
                        reached.push(other);
                    }
                    seat_is_known |= level[other] != level[bot] + step;
                }
            }
        }
        Self { group, seat_is_known }
    }
}

impl Bounds {
    pub fn of(bots: usize, matchups: &[Matchup], seat_is_known: bool) -> Self {
        let mut open = vec![false; bots * bots];
        let mut can_run_off = |seat_step: i16| {
            let Some(paths) = shortest_paths(bots, matchups, seat_step) else { return false };
            open.iter_mut().zip(paths).for_each(|(open, length)| *open |= length > 0);
            true
        };
        can_run_off(0);
        let seat_has_floor = seat_is_known && !can_run_off(-1);
        let seat_has_ceiling = seat_is_known && !can_run_off(1);
        Self { bots, open, seat_has_floor, seat_has_ceiling }
    }

    /// Whether the results limit how far `a` can be above `b`.
    pub fn limits_lead(&self, a: usize, b: usize) -> bool {
        !self.open[b * self.bots + a]
    }
}

/// At `b * bots + a`, the most that `d[a] - d[b]` can be, by Floyd and Warshall's method. There is
/// no answer if the constraints contradict each other, which usually shows in the first rounds.
fn shortest_paths(bots: usize, matchups: &[Matchup], seat_step: i16) -> Option<Vec<i16>> {
    let mut paths = vec![NO_PATH; bots * bots];
    (0..bots).for_each(|bot| paths[bot * bots + bot] = 0);
    for matchup in matchups {
        let step = if matchup.seated { seat_step } else { 0 };
        let (forward, back) =
            (matchup.first * bots + matchup.second, matchup.second * bots + matchup.first);
        for (applies, edge, length) in
            [(matchup.first_scored, forward, step), (matchup.second_scored, back, -step)]
        {
            if applies {
                paths[edge] = paths[edge].min(length);
            }
        }
    }
    for via in 0..bots {
        let onward = paths[via * bots..][..bots].to_vec();
        for (from, row) in paths.chunks_exact_mut(bots).enumerate() {
            let so_far = row[via];
            if so_far < NO_PATH / 2 {
                row.iter_mut()
                    .zip(&onward)
                    .for_each(|(path, &rest)| *path = (*path).min(so_far.saturating_add(rest)));
            }
            if row[from] < 0 {
                return None;
            }
        }
    }
    Some(paths)
}
