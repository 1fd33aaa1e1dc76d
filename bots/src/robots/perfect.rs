//! The robot that never gives up a seed.

use std::io;

use rand::Rng;
use rand::seq::IndexedRandom;

use crate::game::{Position, Setup};
use crate::protocol::Answer;
use crate::solver::{Monitor, Plan, Resources, Situation, Solver, is_quick_to_solve};

/// Its tables are sized for about this many solves of the start position.
const SOLVES: u64 = 16;
/// Every process of it has a transposition table of its own.
const TRANSPOSITION_BYTES: u64 = 1 << 28;

/// `perfect`, ready for one rule set and board.
pub struct Perfect {
    setup: Setup,
    solver: Solver,
    threads: usize,
}

impl Perfect {
    /// Refuses a board that takes more than seconds to solve.
    pub fn check(setup: Setup) -> Result<(), String> {
        if is_quick_to_solve(&Position::start(setup.board)) {
            return Ok(());
        }
        Err(format!(
            "perfect cannot solve {} quickly enough to play it. It plays boards up to about 6x4 and 5x6.",
            setup.board
        ))
    }

    /// Loads the endgame table, or builds and stores it.
    pub fn new(setup: Setup, resources: &Resources, monitor: &Monitor) -> io::Result<Self> {
        Self::check(setup).map_err(|cause| io::Error::new(io::ErrorKind::InvalidData, cause))?;
        let mut plan = Plan::new(&Position::start(setup.board), SOLVES, resources);
        plan.transposition_bytes = plan.transposition_bytes.min(TRANSPOSITION_BYTES);
        let mut solver = Solver::new(setup.rules, setup.board.pits().into(), &plan, monitor)?;
        // A cache that cannot be written only makes the next start slower.
        solver.finish_storing().ok();
        Ok(Self { setup, solver, threads: resources.threads })
    }

    /// Whether its tables are the right ones for this game.
    pub(super) fn plays(&self, setup: Setup) -> bool {
        (self.setup.rules, self.setup.board) == (setup.rules, setup.board)
    }

    /// A random one of the best moves, with the exact value as its score.
    pub(super) fn choose(&self, situation: Situation, rng: &mut impl Rng) -> Answer {
        let monitor = Monitor::default();
        let task = self.solver.task(self.threads, &monitor);
        let value = task.value(situation).expect("nothing stops the search");
        let best = task.best_moves(situation, value).expect("nothing stops the search");
        let mut answer = Answer::from(*best.choose(rng).expect("some move keeps the value"));
        answer.score = Some(value.into());
        answer
    }
}
