//! `arena solve`

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use kalah::game::{Game, Move, Moves, Rules};
use kalah::solver::{Bounds, Pie, Situation, Task, Watch, is_within_reach};
use serde::Serialize;
use serde_json::Value;

use super::flags::GameFlags;
use super::output;
use super::solving::{self, SolverFlags};
use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::domain::tournament::Time;
use crate::execution::runner::Interrupt;
use crate::report::{board, figures};
use crate::storage::input::TextFile;
use crate::storage::position_list;

/// The time for a position that is beyond reach, unless `--budget` says otherwise.
const USUAL_BUDGET: Duration = Duration::from_secs(20);

/// Find the exact value of a position, and its best moves
///
/// A value is the final margin of the player to move, stores included, if both play perfectly.
#[derive(Args)]
#[command(after_help = "\
Examples:
  arena solve
  arena solve --rules bantumi --moves \"4 1\" --each-move
  arena solve --board 6x6 --budget 5min
  arena solve --positions positions.jsonl --json")]
pub struct Solve {
    /// The moves that lead from the start to the position, as in "4 1"
    #[arg(long)]
    moves: Option<Moves>,
    /// A file of positions: a JSON object a line, with mine, theirs, my_store and their_store
    #[arg(long, value_name = "FILE.jsonl", conflicts_with_all = ["moves", "board", "pie"])]
    positions: Option<PathBuf>,
    /// Give the value of every move too
    #[arg(long)]
    each_move: bool,
    /// Print a JSON object for each position
    #[arg(long)]
    json: bool,
    /// Add a game of perfect play to the JSON
    #[arg(long, requires = "json")]
    line: bool,
    /// Settle for bounds after this long on a position [default: none up to 6x5, 20s beyond]
    #[arg(long, value_name = "TIME")]
    budget: Option<Time>,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

/// As much as was found in the time.
struct Solution {
    bounds: Bounds,
    best: Option<Vec<Move>>,
    move_values: Option<Vec<(Move, i32)>>,
    line: Option<Moves>,
}

#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct JsonLine {
    #[serialize_always]
    value: Option<i32>,
    #[serialize_always]
    best: Option<Vec<Value>>,
    low: Option<i32>,
    high: Option<i32>,
    move_values: Option<Vec<Option<i32>>>,
    swap_value: Option<i32>,
    line: Option<Moves>,
}

impl Solve {
    pub fn run(self) -> anyhow::Result<()> {
        let (positions, interrupt) = (self.positions()?, Interrupt::listen()?);
        let kind =
            |&(rules, situation): &(Rules, Situation)| (rules, situation.position.mine().len());
        let mut solvers = HashMap::new();
        let mut resources = self.solver.resources();
        resources.memory /=
            positions.iter().map(kind).collect::<std::collections::HashSet<_>>().len() as u64;
        for position @ &(rules, situation) in &positions {
            let solver = match solvers.entry(kind(position)) {
                Entry::Occupied(solver) => solver.into_mut(),
                Entry::Vacant(place) => {
                    let alike = positions
                        .iter()
                        .filter(|other| kind(other) == kind(position))
                        .map(|other| other.1);
                    let hardest = alike
                        .clone()
                        .max_by_key(|other| other.position.seeds_in_pits())
                        .unwrap_or(situation);
                    let is_hard = |other: &Situation| {
                        other.position.seeds_in_pits() + 4 > hardest.position.seeds_in_pits()
                    };
                    let each = if self.each_move || hardest.pie != Pie::Gone { 6 } else { 1 };
                    resources.budget = self.budget(&hardest);
                    let count = each * alike.filter(is_hard).count() as u64;
                    place.insert(solving::prepare(
                        rules,
                        &hardest.position,
                        count,
                        &resources,
                        &interrupt,
                    )?)
                }
            };
            let watch = Watch::new(self.budget(&situation));
            let task = solver.task(resources.threads, &watch);
            let solution = solving::watched(&watch, &interrupt, || self.solve(&task, situation));
            output::print(if self.json {
                solution.json(&situation)
            } else {
                solution.text(rules, &situation)
            })?;
            interrupt.check()?;
        }
        solvers.into_values().for_each(solving::finish);
        Ok(())
    }

    fn positions(&self) -> Result<Vec<(Rules, Situation)>, BadInput> {
        let setup = self.game.setup();
        if let Some(path) = &self.positions {
            return position_list::parse(&TextFile::read(path)?, setup.rules);
        }
        let mut game = Game::new(setup);
        for (&played, number) in self.moves.iter().flat_map(|moves| moves.iter()).zip(1..) {
            game.play(played).map_err(|cause| {
                BadInput::new(format!("move {number} of --moves cannot be played: {cause}. Each player counts pits from their own store."))
            })?;
        }
        Ok(vec![(setup.rules, Situation::of(&game))])
    }

    fn budget(&self, situation: &Situation) -> Option<Duration> {
        self.budget
            .map(|time| time.0)
            .or((!is_within_reach(&situation.position)).then_some(USUAL_BUDGET))
    }

    fn solve(&self, task: &Task<'_>, situation: Situation) -> Solution {
        let value = match task.value(situation) {
            Ok(value) => value,
            Err(bounds) => return Solution { bounds, best: None, move_values: None, line: None },
        };
        Solution {
            bounds: Bounds { low: value, high: value },
            line: (self.line || !self.json).then(|| task.line(situation, value).ok()).flatten(),
            best: task.best_moves(situation, value).ok(),
            move_values: self.each_move.then(|| task.move_values(situation, value).ok()).flatten(),
        }
    }
}

impl Solution {
    fn json(self, situation: &Situation) -> String {
        let Self { bounds, best, move_values, line } = self;
        let open = bounds.exact().is_none().then_some(bounds);
        let value_of = |wanted: Option<usize>| {
            let found = move_values
                .iter()
                .flatten()
                .find(|(choice, _)| choice.pit().map(|pit| pit.index()) == wanted);
            found.map(|&(_, value)| value)
        };
        let written = |choice: Move| choice.pit().map_or("swap".into(), |pit| pit.number().into());
        let line = JsonLine {
            value: bounds.exact(),
            best: best.map(|best| best.into_iter().map(written).collect()),
            low: open.map(|bounds| bounds.low),
            high: open.map(|bounds| bounds.high),
            move_values: move_values.as_ref().map(|_| {
                (0..situation.position.mine().len()).map(|pit| value_of(Some(pit))).collect()
            }),
            swap_value: value_of(None),
            line,
        };
        serde_json::to_string(&line).expect("it is plain data") + "\n"
    }

    fn text(self, rules: Rules, situation: &Situation) -> String {
        let (value, is_over) = (solving::range(self.bounds), situation.position.is_over());
        let rules = format!(
            "{rules} rules{}",
            if situation.pie == Pie::Gone { "" } else { " with the pie" }
        );
        let verdict = match self.bounds.exact() {
            Some(_) if is_over => {
                format!("The game is over, with a margin of {value} for the near side.")
            }
            Some(0) => format!("Value under {rules}: 0. Perfect play draws."),
            Some(1..) => {
                format!("Value under {rules}: {value}. With perfect play the player to move wins.")
            }
            Some(_) => {
                format!("Value under {rules}: {value}. With perfect play the player to move loses.")
            }
            None => format!(
                "Not solved. Under {rules} the value is proved to be {value}; a longer --budget may narrow that."
            ),
        };
        let named =
            |choice: Move| choice.pit().map_or("swap".to_owned(), |pit| format!("pit {pit}"));
        let each = |values: Vec<(Move, i32)>| {
            let values = values
                .into_iter()
                .map(|(choice, value)| format!("{} {}", named(choice), figures::value(value)));
            format!("Each move: {}\n", values.collect::<Vec<_>>().join(", "))
        };
        let details = [
            self.best.map(|best| format!("Best: {}\n", text::list(best.into_iter().map(named)))),
            self.move_values.map(each),
            self.line.map(|line| format!("A best line: {line}\n")),
        ];
        let details: String = details.into_iter().flatten().filter(|_| !is_over).collect();
        let board = board::draw(&situation.position, if is_over { "" } else { "to move" }, "");
        format!("{board}\n\n{verdict}\n{details}")
    }
}
