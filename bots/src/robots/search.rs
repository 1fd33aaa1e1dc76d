//! Alpha-beta search, deepened one move at a time until a depth or a number of positions is spent.
//!
//! Scores are for the player to move. A free turn keeps that player, so it is not negated.

use std::time::Instant;

use rand::Rng;
use rand::seq::SliceRandom;

use super::evaluation::{self, SEED};
use crate::game::{Move, Next, Pit, Position, Rules, Sowing};
use crate::protocol::Answer;
use crate::solver::Pie;

/// What `hard` may look at for one move: about ten moves ahead in the middle game.
const HARD_NODES: u64 = 40_000;
const HARD_DEPTH: u8 = 40;
const NODES_BETWEEN_CLOCK_READINGS: u64 = 512;
const INFINITY: i32 = 1 << 20;

/// The search for one move.
pub(super) struct Searcher {
    rules: Rules,
    evaluate: fn(&Position) -> i32,
    max_depth: u8,
    max_nodes: u64,
    deadline: Option<Instant>,
    nodes: u64,
    /// Whether this round evaluated any unfinished position. If not, a deeper round would change nothing.
    reached_depth_limit: bool,
}

/// The nodes or the time are used up.
struct OutOfBudget;

impl Searcher {
    pub(super) fn plain(rules: Rules, depth: u8) -> Self {
        Self {
            rules,
            evaluate: evaluation::stores,
            max_depth: depth,
            max_nodes: u64::MAX,
            deadline: None,
            nodes: 0,
            reached_depth_limit: false,
        }
    }

    pub(super) fn hard(rules: Rules) -> Self {
        Self {
            evaluate: evaluation::informed,
            max_nodes: HARD_NODES,
            ..Self::plain(rules, HARD_DEPTH)
        }
    }

    /// The best move of the deepest round that was finished. The pits are tried in a random order
    /// and the first of the best is kept, which breaks ties evenly.
    pub(super) fn choose(
        mut self,
        position: &Position,
        pie: Pie,
        deadline: Option<Instant>,
        rng: &mut impl Rng,
    ) -> Answer {
        self.deadline = deadline;
        let mut sowings: Vec<Sowing> = position.sowings(self.rules).collect();
        sowings.shuffle(rng);
        let mut answer = Answer::from(sowings[0].pit);
        for depth in 1..=self.max_depth {
            self.reached_depth_limit = false;
            let Ok((pit, score)) = self.best_of(&sowings, depth, pie) else { break };
            let swaps = pie == Pie::Offered && score < 0;
            answer.choice = if swaps { Move::Swap } else { pit.into() };
            answer.score = Some(f64::from(if swaps { -score } else { score }) / f64::from(SEED));
            answer.depth = Some(depth.into());
            if !self.reached_depth_limit {
                break;
            }
        }
        answer
    }

    fn best_of(
        &mut self,
        sowings: &[Sowing],
        depth: u8,
        pie: Pie,
    ) -> Result<(Pit, i32), OutOfBudget> {
        let mut best = (sowings[0].pit, -INFINITY);
        for sowing in sowings {
            let score = self.score_sowing(sowing, depth - 1, best.1, INFINITY, pie)?;
            if score > best.1 {
                best = (sowing.pit, score);
            }
        }
        Ok(best)
    }

    /// The score for the player who sowed: exact between `alpha` and `beta`, else a bound.
    fn score_sowing(
        &mut self,
        sowing: &Sowing,
        depth: u8,
        alpha: i32,
        beta: i32,
        pie: Pie,
    ) -> Result<i32, OutOfBudget> {
        self.count_node()?;
        let position = &sowing.position;
        Ok(match sowing.next {
            Next::Over => evaluation::stores(position),
            Next::Again => self.score(position, depth, alpha, beta, pie)?,
            // The opponent will take whichever side is better.
            Next::Opponent if pie == Pie::Coming => {
                -self.score(&position.flipped(), depth, -INFINITY, INFINITY, Pie::Gone)?.abs()
            }
            Next::Opponent => -self.score(&position.flipped(), depth, -beta, -alpha, Pie::Gone)?,
        })
    }

    fn score(
        &mut self,
        position: &Position,
        depth: u8,
        alpha: i32,
        beta: i32,
        pie: Pie,
    ) -> Result<i32, OutOfBudget> {
        if depth == 0 {
            self.reached_depth_limit = true;
            return Ok((self.evaluate)(position));
        }
        let mut best = -INFINITY;
        for pit in likely_best_first(position) {
            let sowing = position.sow_legal(pit, self.rules);
            best = best.max(self.score_sowing(&sowing, depth - 1, alpha.max(best), beta, pie)?);
            if best >= beta {
                break;
            }
        }
        Ok(best)
    }

    fn count_node(&mut self) -> Result<(), OutOfBudget> {
        self.nodes += 1;
        let late = self.nodes.is_multiple_of(NODES_BETWEEN_CLOCK_READINGS)
            && self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if late || self.nodes > self.max_nodes { Err(OutOfBudget) } else { Ok(()) }
    }
}

/// The legal pits: free turns, then short captures, then the rest, each from the store outwards.
fn likely_best_first(position: &Position) -> impl Iterator<Item = Pit> {
    let (mine, theirs) = (position.mine(), position.theirs());
    // One bit for each pit, in three fields of sixteen bits.
    let mut queue = 0u64;
    for (index, seeds) in mine.iter().map(|&seeds| usize::from(seeds)).enumerate() {
        let field = match index.checked_sub(seeds) {
            _ if seeds == 0 => continue,
            None if seeds == index + 1 => 0,
            Some(landing) if mine[landing] == 0 && theirs[mine.len() - 1 - landing] > 0 => 16,
            _ => 32,
        };
        queue |= 1 << (field + index);
    }
    std::iter::from_fn(move || {
        let bit = (queue != 0).then(|| queue.trailing_zeros())?;
        queue &= queue - 1;
        Some(Pit::at(bit as usize % 16))
    })
}
