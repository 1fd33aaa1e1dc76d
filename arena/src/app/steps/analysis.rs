//! Solves recorded games, and keeps their values in the results folder.

use std::path::Path;
use std::time::Duration;

use kalah::game::Position;
use kalah::solver::{Monitor, Resources};

use super::solver;
use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::event::Progress;
use crate::domain::analysis::{Analysis, Solved};
use crate::domain::games::{Games, Played};
use crate::execution::solve_games::GameToSolve;
use crate::storage::analysis_cache::{self, Appender};

/// The time allowed for one position, unless the user says otherwise.
pub const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

/// Solves the chosen games of `folder`, except those that have been solved, or tried with as much
/// time. `budget` is for each position. What is solved before a cancellation is kept.
pub fn solve_missing(
    folder: &Path,
    games: &Games,
    is_chosen: impl Fn(&Played) -> bool,
    budget: Duration,
    resources: &Resources,
    context: &Context,
) -> Result<(), Error> {
    let setup = games.tournament().setup;
    let known = analysis_cache::load(folder, setup)?;
    let missing = unsolved_games(games, is_chosen, &known, budget);
    let first_positions = missing.iter().map(|game| game.first_position(setup));
    let Some(hardest) = first_positions.max_by_key(Position::seeds_in_pits) else { return Ok(()) };

    let mut appender = Appender::open(folder, setup, &known)?;
    let total = missing.len() as u64;
    let solver = solver::start(setup.rules, &hardest, total, resources, context)?;
    let monitor = Monitor::default();
    let threads_each = (resources.threads / missing.len()).max(1);
    let solve = |game: &GameToSolve<'_>| {
        let solved = game.solve(setup, &solver, threads_each, budget, &monitor);
        // A game that was stopped must not pass for one that was over its budget.
        if monitor.is_stopped() { None } else { Some(solved) }
    };
    let step = context.begin_step();
    let mut done = 0;
    let keep = |solved: Option<Option<Solved>>| {
        if let Some(solved) = solved.flatten() {
            appender.append(&solved)?;
            done += 1;
        }
        step.report(Progress::Analysis { done, total });
        Ok::<(), Error>(())
    };
    let jobs = missing.iter().take_while(|_| !monitor.is_stopped());
    solver::run_each(jobs, resources.threads.min(missing.len()), &monitor, context, solve, keep)?;
    drop(step);
    solver::finish(solver, context);
    Ok(())
}

/// Returns the distinct games to solve, sorted, since games that begin alike share much of their proofs.
fn unsolved_games<'a>(
    games: &'a Games,
    is_chosen: impl Fn(&Played) -> bool,
    known: &Analysis,
    budget: Duration,
) -> Vec<GameToSolve<'a>> {
    let mut missing = Vec::new();
    for game in games.played.iter().filter(|game| is_chosen(game)) {
        let opening_length = game.scheduled.opening(games.tournament()).len();
        let is_done = known.of(game).is_some_and(|solved| {
            solved.unsolved() <= opening_length
                || u128::from(solved.budget_ms) >= budget.as_millis()
        });
        if !is_done {
            missing.push(GameToSolve { moves: &game.moves, opening_length });
        }
    }
    missing.sort_unstable();
    missing.dedup_by_key(|game| game.moves);
    missing
}
