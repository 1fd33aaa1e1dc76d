//! Runs the solver, with progress events and cancellation.

use std::convert::Infallible;

use kalah::game::{Position, Rules};
use kalah::robots::Perfect;
use kalah::solver::{Monitor, Plan, Resources, Solver};

use super::prepared_tournament::PreparedTournament;
use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::event::Progress;
use crate::execution::threads::run_in_parallel;

/// Makes a solver for about `count` positions that are as hard as `hardest`, which may mean
/// building an endgame table. Pass it to [`finish`] afterwards.
pub fn start(
    rules: Rules,
    hardest: &Position,
    count: u64,
    resources: &Resources,
    context: &Context,
) -> Result<Solver, Error> {
    let plan = Plan::new(hardest, count, resources);
    let monitor = Monitor::new(resources.budget);
    let solver =
        run(&monitor, context, || Solver::new(rules, hardest.mine().len(), &plan, &monitor));
    context.cancellation.check()?;
    solver.map_err(Error::cannot("get memory for the solver's tables (try a lower --memory)"))
}

/// Waits until a new endgame table is in the cache.
pub fn finish(mut solver: Solver, context: &Context) {
    if let Err(error) = solver.finish_storing() {
        context.notify(format!("The endgame table could not be kept for next time: {error}."));
    }
}

/// Builds the table of `perfect` on all cores, if it plays, so that its processes only load it.
pub fn prepare_perfect(prepared: &PreparedTournament, context: &Context) -> Result<(), Error> {
    if prepared.has_perfect() {
        let monitor = Monitor::default();
        let resources = context.solver_resources(None);
        run(&monitor, context, || Perfect::new(prepared.tournament.setup, &resources, &monitor))
            .map_err(Error::cannot("prepare the robot perfect"))?;
    }
    Ok(())
}

/// Runs one job of the solver's, and sends its progress. Cancelling stops `monitor`, which the job obeys.
pub fn run<T: Send>(monitor: &Monitor, context: &Context, job: impl FnOnce() -> T + Send) -> T {
    let step = context.begin_step();
    let mut result = None;
    let Ok(()) = run_each(
        std::iter::once(job),
        1,
        monitor,
        context,
        |job| job(),
        |done| {
            result = result.take().or(done);
            step.report(Progress::Solver { stage: monitor.stage(), nodes: monitor.nodes() });
            Ok::<(), Infallible>(())
        },
    );
    result.expect("the job has run")
}

/// As [`run_in_parallel`], and stops `monitor` when the use case is cancelled or `receive` fails.
pub fn run_each<J, R: Send, E>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    monitor: &Monitor,
    context: &Context,
    work: impl Fn(J) -> R + Sync,
    mut receive: impl FnMut(Option<R>) -> Result<(), E>,
) -> Result<(), E> {
    run_in_parallel(jobs, threads, work, |result| {
        let received = receive(result);
        if received.is_err() || context.cancellation.is_cancelled() {
            monitor.stop();
        }
        received
    })
}
