//! `arena analyze`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use kalah::solver::{Resources, Watch};

use super::output::Meter;
use super::solving::{self, SolverFlags};
use crate::domain::analysis::{self};
use crate::domain::games::{Games, Played};
use crate::domain::tournament::Time;
use crate::execution::runner::Interrupt;

/// Grade every move in a results folder against perfect play
///
/// It adds moves.csv, turning-points.csv, accuracy.csv and a chart, and marks the mistakes in the
/// report's replays. The work is kept, so running it again solves only what is new.
#[derive(Args)]
#[command(after_help = "Example:\n  arena analyze results/league")]
pub struct Analyze {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Leave a position, and those before it, not graded if it takes longer than this
    #[arg(long, value_name = "TIME", default_value = USUAL_BUDGET)]
    budget: Time,
    #[command(flatten)]
    solver: SolverFlags,
}

const USUAL_BUDGET: &str = "30s";

pub fn usual_budget() -> Duration {
    USUAL_BUDGET.parse::<Time>().expect("it is a time").0
}

impl Analyze {
    pub fn run(self) -> anyhow::Result<()> {
        let interrupt = Interrupt::listen()?;
        let results = crate::storage::journal::load(&self.folder)?;
        solve_missing(
            &self.folder,
            &results,
            |_| true,
            self.budget.0,
            &self.solver.resources(),
            &interrupt,
        )?;
        drop(results);
        super::report::write_and_print(&self.folder, false)?;
        Ok(interrupt.check()?)
    }
}

/// Solves the chosen games, except those that have been solved, or tried with as much time.
pub fn solve_missing(
    folder: &std::path::Path,
    results: &Games,
    is_chosen: impl Fn(&Played) -> bool,
    budget: Duration,
    resources: &Resources,
    interrupt: &Interrupt,
) -> anyhow::Result<()> {
    let (tournament, known) = (
        results.tournament(),
        crate::storage::analysis_cache::load(folder, results.tournament().setup)?,
    );
    let missing = results.played.iter().filter(|game| is_chosen(game)).filter_map(|game| {
        let opening = game.scheduled.opening(tournament).len();
        let is_done = |solved: &analysis::Solved| {
            solved.unsolved() <= opening || u128::from(solved.budget_ms) >= budget.as_millis()
        };
        (!known.of(game).is_some_and(is_done)).then_some((&game.moves, opening))
    });
    // Games that begin alike share much of their proofs.
    let mut games: Vec<_> = missing.collect();
    games.sort_unstable();
    games.dedup_by_key(|(moves, _)| *moves);
    let Some(hardest) = crate::execution::solve_games::hardest(tournament.setup, &games) else {
        return Ok(());
    };

    let mut append =
        crate::storage::analysis_cache::Appender::open(folder, tournament.setup, &known)?;
    let solver = solving::prepare(
        tournament.setup.rules,
        &hardest,
        games.len() as u64,
        resources,
        interrupt,
    )?;
    let (watch, mut meter, mut done) = (Watch::default(), Meter::new("distinct game"), 0);
    let job = |sender: &_| {
        crate::execution::solve_games::solve_games(
            &solver,
            tournament.setup,
            &games,
            (resources.threads, budget),
            &watch,
            sender,
        )
    };
    solving::beside(&watch, interrupt, job, |solved| {
        done += u64::from(solved.is_some());
        meter.show(done, games.len() as u64, String::new);
        solved.map_or(Ok(()), |solved| append.append(&solved))
    })?;
    solving::finish(solver);
    Ok(())
}
