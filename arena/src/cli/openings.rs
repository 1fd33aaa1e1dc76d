//! `arena openings`

use std::sync::mpsc::Sender;

use clap::{Args, value_parser};
use kalah::game::{Game, Moves, Position};
use kalah::solver::{Situation, Stopped, Task, Watch, is_within_reach};

use super::flags::GameFlags;
use super::output::{self, Meter};
use super::solving::{self, SolverFlags};
use crate::domain::bad_input::BadInput;
use crate::domain::schedule::random_openings;
use crate::execution::runner::Interrupt;

/// An opening is balanced if its value is within this many seeds of a draw.
const BALANCE: i32 = 2;
/// How many random openings are tried for each that is wanted.
const TRIES: usize = 30;

/// Print openings that are proved to be within 2 seeds of a draw, as a file for --openings
#[derive(Args)]
#[command(after_help = "\
The defaults give the openings that --openings balanced uses.

Example:
  arena openings --board 5x4 --count 200 > balanced-5x4.txt")]
pub struct Openings {
    /// How many to find
    #[arg(long, default_value_t = 2_500, value_parser = value_parser!(u32).range(1..=100_000))]
    count: u32,
    /// The random turns in each
    #[arg(long, default_value_t = 6, value_parser = value_parser!(u8).range(1..=40))]
    turns: u8,
    /// The source of the randomness
    #[arg(long, value_name = "N", default_value_t = 1)]
    rng_seed: u64,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    solver: SolverFlags,
}

impl Openings {
    pub fn run(self) -> anyhow::Result<()> {
        let (setup, wanted, interrupt) =
            (self.game.setup(), self.count as usize, Interrupt::listen()?);
        let start = Position::start(setup.board);
        if setup.pie || !is_within_reach(&start) {
            return Err(BadInput::new(
                "balanced openings need a game without the pie, on a board up to about 6x5",
            )
            .into());
        }
        let candidates = random_openings(setup, self.turns.into(), TRIES * wanted, self.rng_seed);
        let resources = self.solver.resources();
        let solver = solving::prepare(setup.rules, &start, wanted as u64, &resources, &interrupt)?;
        let watch = Watch::default();
        let task = solver.task(resources.threads, &watch);
        let job = |found: &Sender<Moves>| {
            let is_kept = |opening: &Moves| {
                let game = Game::after(setup, opening).expect("random openings are legal");
                is_balanced(&task, Situation::of(&game)) == Ok(true)
            };
            let balanced =
                candidates.into_iter().take_while(|_| !watch.is_stopped()).filter(is_kept);
            balanced.take(wanted).try_for_each(|opening| found.send(opening)).ok();
        };
        let Self { count, turns, rng_seed, .. } = self;
        output::print(format!(
            "# Each opening is within {BALANCE} seeds of a draw.\n# arena openings --rules {} --board {} --count {count} --turns {turns} --rng-seed {rng_seed}\n",
            setup.rules, setup.board
        ))?;
        let (mut meter, mut found) = (Meter::new("opening"), 0);
        solving::beside(&watch, &interrupt, job, |opening| {
            found += u64::from(opening.is_some());
            meter.show(found, count.into(), String::new);
            opening.map_or(Ok(()), |opening| output::print(format!("{opening}\n")))
        })?;
        interrupt.check()?;
        if found < count.into() {
            output::tell(format!("Found only {found}. More --turns give more."));
        }
        solving::finish(solver);
        Ok(())
    }
}

/// The likelier failure is tested first.
fn is_balanced(task: &Task<'_>, situation: Situation) -> Result<bool, Stopped> {
    // The value must reach the first margin, and must not reach the second.
    let mut tests = [(-BALANCE, true), (BALANCE + 1, false)];
    tests.rotate_left(usize::from(situation.position.margin() >= 0));
    for (margin, should_reach) in tests {
        if task.reaches(situation, margin)? != should_reach {
            return Ok(false);
        }
    }
    Ok(true)
}
