//! `arena solve`

use std::path::PathBuf;

use clap::Args;
use kalah::game::Moves;

use crate::app::Event;
use crate::app::solve::{self, Positions, Request};
use crate::cli::flags::{GameFlags, SolverFlags};
use crate::cli::show;
use crate::cli::terminal::Terminal;
use crate::domain::tournament::Time;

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

impl Solve {
    pub fn run(self) -> anyhow::Result<()> {
        let request = Request {
            setup: self.game.setup(),
            positions: match self.positions {
                Some(file) => Positions::File(file),
                None => Positions::After(self.moves.unwrap_or_default()),
            },
            wants_move_values: self.each_move,
            wants_line: self.line || !self.json,
            budget: self.budget.map(|time| time.0),
            memory: self.solver.memory_bytes(),
        };
        let describe = if self.json { show::solution::json } else { show::solution::text };
        let render = move |event| match event {
            Event::Solved(solution) => Some(describe(&solution)),
            _ => None,
        };
        Terminal::new(self.solver.jobs, self.solver.cache)
            .catching_signals()?
            .printing(render)
            .call(|context| solve::solve(&request, context))
    }
}
