//! Perfect play. `docs/solver.md` tells how it works and how fast it is.

mod build;
mod endgame;
mod engine;
mod machine;
mod numbering;
mod order;
mod plan;
mod rows;
mod search;
mod situation;
mod task;
mod transpose;
mod transpositions;
mod watch;

use std::io;

pub use plan::{Plan, Resources, is_quick_to_solve, is_within_reach};
pub use situation::{Pie, Situation};
pub use task::{Bounds, Task};
pub use watch::{Stage, Stopped, Watch};

use crate::game::Rules;

/// The tables for one rule set and one number of pits. Any number of threads may share it.
pub struct Solver {
    rules: Rules,
    engine: Box<dyn engine::Engine>,
    storing: engine::Storing,
}

impl Solver {
    /// Loads or builds the endgame table. It fails only for lack of memory.
    pub fn new(rules: Rules, pits: usize, plan: &Plan, watch: &Watch) -> io::Result<Self> {
        let (engine, storing) = engine::start(rules, pits, plan, watch)?;
        Ok(Self { rules, engine, storing })
    }

    /// Answers questions about positions with this solver's number of pits.
    pub fn task<'a>(&'a self, threads: usize, watch: &'a Watch) -> Task<'a> {
        Task { engine: &*self.engine, rules: self.rules, threads, watch }
    }

    /// Waits until a table that was just built is in the cache. The solver works without that.
    pub fn finish_storing(&mut self) -> io::Result<()> {
        self.storing.take().map_or(Ok(()), |thread| thread.join().expect("storing does not panic"))
    }
}
