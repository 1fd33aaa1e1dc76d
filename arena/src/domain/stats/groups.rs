//! Which bots can be compared at all, because they have met, directly or through others.

use super::observations::Matchup;

/// The connected components of the graph whose edges are the matchups.
pub struct Groups {
    /// For each bot that has a result, the lowest-numbered bot of its group.
    pub of_bot: Vec<Option<usize>>,
    /// Whether the seat's effect can be told from the bots' strengths. It cannot when, say, one
    /// bot always moved first.
    pub seat_is_known: bool,
}

/// A matchup, seen from one of its bots.
#[derive(Clone, Copy)]
struct Edge {
    opponent: u32,
    /// 1 if the bot had the first seat, -1 if it had the second, and 0 in forfeited games.
    seat_sign: i32,
}

impl Groups {
    /// Searches the graph. On the way it tries to give each bot a rating offset that would have the
    /// same effect as a seat term of 1. The seat's effect is known if no such offsets exist.
    pub fn find(bots: usize, matchups: &[Matchup]) -> Self {
        let edges = edges_by_bot(bots, matchups);
        let mut of_bot = vec![None; bots];
        let mut offsets = vec![0; bots];
        let mut seat_is_known = false;
        for root in 0..bots {
            if edges[root].is_empty() || of_bot[root].is_some() {
                continue;
            }
            of_bot[root] = Some(root);
            let mut to_visit = vec![root];
            while let Some(bot) = to_visit.pop() {
                for edge in &edges[bot] {
                    let opponent = edge.opponent as usize;
                    let offset = offsets[bot] + edge.seat_sign;
                    if of_bot[opponent].is_none() {
                        of_bot[opponent] = Some(root);
                        offsets[opponent] = offset;
                        to_visit.push(opponent);
                    } else if offsets[opponent] != offset {
                        seat_is_known = true;
                    }
                }
            }
        }
        Self { of_bot, seat_is_known }
    }
}

fn edges_by_bot(bots: usize, matchups: &[Matchup]) -> Vec<Vec<Edge>> {
    let mut edges = vec![Vec::new(); bots];
    for &Matchup { first, second, seat_matters, .. } in matchups {
        let seat_sign = i32::from(seat_matters);
        edges[first].push(Edge { opponent: second as u32, seat_sign });
        edges[second].push(Edge { opponent: first as u32, seat_sign: -seat_sign });
    }
    edges
}
