//! Finds the exact value and the best moves of positions.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::time::Duration;

use kalah::game::{Game, Moves, Rules, Setup};
use kalah::solver::{Bounds, Monitor, Pie, Situation, Solver, Task, is_within_reach};

use super::context::Context;
use super::error::Error;
use super::event::Event;
use super::steps::solver;
use crate::domain::bad_input::BadInput;
use crate::domain::solution::Solution;
use crate::storage::input::TextFile;
use crate::storage::position_list;

/// The time for a position that is too large to solve, unless the request has a budget.
const DEFAULT_BUDGET: Duration = Duration::from_secs(20);

pub struct Request {
    pub setup: Setup,
    pub positions: Positions,
    pub wants_move_values: bool,
    pub wants_line: bool,
    /// After this long on a position, its bounds have to do.
    pub budget: Option<Duration>,
    /// The most bytes that the solver may use.
    pub memory: Option<u64>,
}

/// What is to be solved.
pub enum Positions {
    /// The position after these moves.
    After(Moves),
    /// The positions in a file. Its lines may name other rules.
    File(PathBuf),
}

/// The positions that one solver can serve.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct SolverKind {
    rules: Rules,
    pits: usize,
}

impl SolverKind {
    fn of(rules: Rules, situation: &Situation) -> Self {
        Self { rules, pits: situation.position.mine().len() }
    }
}

/// Sends an [`Event::Solved`] for each position, in order.
pub fn solve(request: &Request, context: &Context) -> Result<(), Error> {
    let positions = read_positions(request, context)?;
    let mut by_kind: HashMap<SolverKind, Vec<Situation>> = HashMap::new();
    for (rules, situation) in &positions {
        by_kind.entry(SolverKind::of(*rules, situation)).or_default().push(*situation);
    }
    let memory_each = context.solver_resources(request.memory).memory / by_kind.len() as u64;

    let mut solvers = HashMap::new();
    for (rules, situation) in positions {
        let kind = SolverKind::of(rules, &situation);
        let solver = match solvers.entry(kind) {
            Entry::Occupied(started) => started.into_mut(),
            Entry::Vacant(vacant) => {
                vacant.insert(start_solver(rules, &by_kind[&kind], memory_each, request, context)?)
            }
        };
        let monitor = Monitor::new(budget_for(&situation, request));
        let task = solver.task(context.jobs, &monitor);
        let solution =
            solver::run(&monitor, context, || solve_one(&task, rules, situation, request));
        context.send(Event::Solved(Box::new(solution)));
        context.cancellation.check()?;
    }
    for solver in solvers.into_values() {
        solver::finish(solver, context);
    }
    Ok(())
}

fn read_positions(
    request: &Request,
    context: &Context,
) -> Result<Vec<(Rules, Situation)>, BadInput> {
    match &request.positions {
        Positions::File(path) => {
            let file = TextFile::read(path)?;
            if let Some(notice) = file.encoding_notice() {
                context.notify(notice);
            }
            position_list::parse(&file, request.setup.rules)
        }
        Positions::After(moves) => {
            let mut game = Game::new(request.setup);
            for (&played, number) in moves.iter().zip(1..) {
                game.play(played).map_err(|cause| {
                    BadInput::new(format!(
                        "move {number} of --moves cannot be played: {cause}. \
                         Each player counts pits from their own store."
                    ))
                })?;
            }
            Ok(vec![(request.setup.rules, Situation::of(&game))])
        }
    }
}

/// Sizes a solver for the hardest of its positions, and for how many are nearly as hard.
fn start_solver(
    rules: Rules,
    situations: &[Situation],
    memory: u64,
    request: &Request,
    context: &Context,
) -> Result<Solver, Error> {
    let seeds = |situation: &&Situation| situation.position.seeds_in_pits();
    let hardest = situations.iter().max_by_key(seeds).expect("a kind has a position");
    let hard_count = situations.iter().filter(|other| seeds(other) + 4 > seeds(&hardest)).count();
    let searches_each = if request.wants_move_values || hardest.pie != Pie::Gone { 6 } else { 1 };
    let mut resources = context.solver_resources(Some(memory));
    resources.budget = budget_for(hardest, request);
    solver::start(rules, &hardest.position, searches_each * hard_count as u64, &resources, context)
}

fn budget_for(situation: &Situation, request: &Request) -> Option<Duration> {
    let default = if is_within_reach(&situation.position) { None } else { Some(DEFAULT_BUDGET) };
    request.budget.or(default)
}

fn solve_one(task: &Task<'_>, rules: Rules, situation: Situation, request: &Request) -> Solution {
    let with_bounds =
        |bounds| Solution { rules, situation, bounds, best: None, move_values: None, line: None };
    let value = match task.value(situation) {
        Ok(value) => value,
        Err(bounds) => return with_bounds(bounds),
    };
    let mut solution = with_bounds(Bounds { low: value, high: value });
    if request.wants_line {
        solution.line = task.line(situation, value).ok();
    }
    solution.best = task.best_moves(situation, value).ok();
    if request.wants_move_values {
        solution.move_values = task.move_values(situation, value).ok();
    }
    solution
}
