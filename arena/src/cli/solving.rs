//! What the commands that use the solver share: their flags, and a line of progress.

use std::path::PathBuf;
use std::sync::mpsc::{RecvTimeoutError, Sender, channel};
use std::time::Duration;

use anyhow::Context;
use clap::{Args, value_parser};
use kalah::game::{Position, Rules};
use kalah::solver::{Bounds, Plan, Resources, Solver, Stage, Watch};

use super::output::{self, Meter};
use crate::app::config::MAX_JOBS;
use crate::app::venue::Venue;
use crate::domain::text;
use crate::domain::tournament::Memory;
use crate::execution::runner::Interrupt;
use crate::report::figures;

#[derive(Args, Clone)]
#[command(next_help_heading = "The solver")]
pub struct SolverFlags {
    /// Threads to use [default: the cores available]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_JOBS)))]
    jobs: Option<u32>,
    /// The most memory to use [default: three quarters of what is free]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Memory>,
    /// Where endgame tables are kept [default: ~/.cache/kalah-arena]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
}

impl SolverFlags {
    pub fn resources(&self) -> Resources {
        Venue::new(self.jobs, self.cache.clone()).resources(self.memory.map(|memory| memory.0))
    }
}

/// A solver for about `count` positions that are as hard as `hardest`.
pub fn prepare(
    rules: Rules,
    hardest: &Position,
    count: u64,
    resources: &Resources,
    interrupt: &Interrupt,
) -> anyhow::Result<Solver> {
    let (plan, watch) = (Plan::new(hardest, count, resources), Watch::new(resources.budget));
    let solver =
        watched(&watch, interrupt, || Solver::new(rules, hardest.mine().len(), &plan, &watch));
    interrupt.check()?;
    solver.context("cannot get memory for the solver's tables (try a lower --memory)")
}

/// Waits until a new table is in the cache.
pub fn finish(mut solver: Solver) {
    if let Err(error) = solver.finish_storing() {
        output::tell(format!("The endgame table could not be kept for next time: {error}."));
    }
}

/// Runs a job of the solver's, shows how far it is, and stops it on an interrupt.
pub fn watched<T: Send>(watch: &Watch, interrupt: &Interrupt, job: impl FnOnce() -> T + Send) -> T {
    let (mut meter, mut result) = (Meter::status(), None);
    let job = |done: &Sender<T>| drop(done.send(job()));
    let shown = beside(watch, interrupt, job, |done| {
        result = result.take().or(done);
        meter.say(|| progress(watch));
        Ok::<(), std::convert::Infallible>(())
    });
    shown.ok().and(result).expect("the job sends its result")
}

/// Runs `job` on another thread. `hear` gets all that it sends, and nothing many times a second.
/// The watch is stopped by an interrupt, or by an error from `hear`.
pub fn beside<T: Send, E>(
    watch: &Watch,
    interrupt: &Interrupt,
    job: impl FnOnce(&Sender<T>) + Send,
    mut hear: impl FnMut(Option<T>) -> Result<(), E>,
) -> Result<(), E> {
    std::thread::scope(|scope| {
        let (sender, receiver) = channel();
        scope.spawn(move || job(&sender));
        loop {
            match receiver.recv_timeout(Duration::from_millis(50)) {
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
                news => hear(news.ok()).inspect_err(|_| watch.stop())?,
            }
            if interrupt.check().is_err() {
                watch.stop();
            }
        }
    })
}

fn progress(watch: &Watch) -> String {
    match watch.stage() {
        Stage::Starting => "Solving".to_owned(),
        Stage::Waiting => "Waiting for another arena to build the endgame table".to_owned(),
        Stage::Building(seeds, wanted) => {
            format!("Building the endgame table: {seeds} of {wanted} seeds")
        }
        Stage::Searching(bounds) => {
            format!("Proved {} after {}", range(bounds), text::count(watch.nodes(), "position"))
        }
    }
}

/// `+8`, or `from -4 to +12`.
pub fn range(bounds: Bounds) -> String {
    let [low, high] = [bounds.low, bounds.high].map(figures::value);
    if bounds.exact().is_some() { low } else { format!("from {low} to {high}") }
}
