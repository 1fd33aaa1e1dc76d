//! A game between a person and a bot. A front end takes it forward, one move at a time.

use std::time::Duration;

use kalah::game::{Game, IllegalMove, Move, Seat};
use kalah::solver::{Bounds, Monitor, Situation, Solver, is_quick_to_solve};

use super::context::Context;
use super::error::Error;
use super::steps::{self, Purpose, solver};
use crate::domain::games::Forfeit;
use crate::domain::settings::Settings;
use crate::domain::tournament::{Bot, OpeningSource, Protocol};
use crate::execution::runner::{HumanGame, Probes};

/// The longest that a hint takes on a board that is too large to solve quickly.
pub const HINT_TIME: Duration = Duration::from_secs(10);
/// About how many hints a person asks for, which sizes the solver's tables.
const EXPECTED_HINTS: u64 = 4;

/// A game in progress.
pub struct PlaySession<'a> {
    pub bot: Bot,
    /// The person's seat.
    pub seat: Seat,
    game: HumanGame,
    /// It is started for the first hint.
    solver: Option<Solver>,
    context: &'a Context,
}

/// What perfect play makes of the person's position.
pub enum Hint {
    /// The final margin, and a move that keeps it.
    Solved { value: i32, best: Option<Move> },
    /// Only this much was proved within [`HINT_TIME`].
    Bounded(Bounds),
}

/// Why a move cannot be taken back.
pub enum CannotUndo {
    NotInProtocol,
    NoMoveYet,
}

impl<'a> PlaySession<'a> {
    /// Builds the one bot of `settings`, and begins a game with the person in `seat`.
    pub fn begin(settings: &Settings, seat: Seat, context: &'a Context) -> Result<Self, Error> {
        let settings = Settings { openings: Some(OpeningSource::Start), ..settings.clone() };
        let mut prepared = steps::prepare(&settings, Purpose::Custom, &[], context)?;
        let bot = prepared.tournament.bots[0].clone();
        // The twin stands for the person, so that this is checked as any tournament is.
        prepared.tournament.bots.push(bot.twin());
        prepared.check()?;
        solver::prepare_perfect(&prepared, context)?;

        let participant = prepared.participants(&Probes::default(), context).swap_remove(0);
        let rng_seed = (prepared.tournament.rng_seed % (1 << 31)) as u32;
        let game = HumanGame::new(participant, seat.other(), prepared.tournament.setup, rng_seed)?;
        Ok(Self { bot, seat, game, solver: None, context })
    }

    pub fn game(&self) -> &Game {
        self.game.game()
    }

    /// Plays the person's move.
    pub fn play(&mut self, choice: Move) -> Result<(), IllegalMove> {
        self.game.play(choice)
    }

    /// Has the bot make one move. Returns its forfeit if it does not.
    pub fn let_bot_move(&mut self) -> Result<Option<Forfeit>, Error> {
        Ok(self.game.let_bot_move()?)
    }

    /// Goes back to before the person's last move.
    pub fn undo(&mut self) -> Result<(), CannotUndo> {
        if self.bot.protocol() == Protocol::Manchester {
            return Err(CannotUndo::NotInProtocol);
        }
        let game = self.game();
        let before_last_move = (0..game.moves().len())
            .rev()
            .filter_map(|count| Game::after(game.setup(), &game.moves()[..count]).ok())
            .find(|earlier| earlier.mover() == Some(self.seat))
            .ok_or(CannotUndo::NoMoveYet)?;
        self.game.go_back_to(before_last_move.moves());
        Ok(())
    }

    /// Solves the position, in which the person is to move.
    pub fn hint(&mut self) -> Result<Hint, Error> {
        let situation = Situation::of(self.game());
        let rules = self.game().setup().rules;
        let mut resources = self.context.solver_resources(None);
        if !is_quick_to_solve(&situation.position) {
            resources.budget = Some(HINT_TIME);
        }
        let solver = match &mut self.solver {
            Some(solver) => solver,
            none => {
                let position = &situation.position;
                none.insert(solver::start(
                    rules,
                    position,
                    EXPECTED_HINTS,
                    &resources,
                    self.context,
                )?)
            }
        };
        let monitor = Monitor::new(resources.budget);
        let task = solver.task(resources.threads, &monitor);
        Ok(solver::run(&monitor, self.context, || match task.value(situation) {
            Ok(value) => {
                Hint::Solved { value, best: task.best_move(situation, value).ok().flatten() }
            }
            Err(bounds) => Hint::Bounded(bounds),
        }))
    }

    /// Tells the bot the result, and lets its process exit.
    pub fn finish(self) {
        self.game.finish();
        if let Some(solver) = self.solver {
            solver::finish(solver, self.context);
        }
    }
}
