//! One game as a state machine: what was heard and how long it took go in, rulings come out.
//!
//! Nothing here touches a process, a clock or a file.

mod clock;
mod fault;
mod listener;
#[cfg(test)]
mod tests;

use std::time::Duration;

use kalah::game::{BySeat, Game, Move, Moves, Seat, Setup};
use kalah::protocol::YourMove;
use serde::{Deserialize, Serialize};

pub use clock::Spent;
pub use fault::{Fault, Reason};
pub use listener::{Heard, Listener, Translated};

use crate::domain::tournament::Limits;
use clock::{SeatClock, Timing};

/// What a bot said about one of its moves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// The move's place in the game, from 0.
    pub at: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub comment: Option<String>,
}

/// Why a game stops before its end.
#[derive(Clone, Debug, PartialEq)]
pub enum Stop {
    /// The mover loses.
    Fault(Fault),
    /// The mover was late only because the machine kept it waiting. The game is void.
    Starved,
}

/// What to do about a move that the machine made late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Starvation {
    /// Stop, so that the game can be played again.
    Voids,
    /// Play on, and leave the machine's delays off the clock.
    IsExcused,
}

/// The seat that owns the row from which the game was opened.
pub fn south(game: &Game) -> Seat {
    if game.swapped() { Seat::Second } else { Seat::First }
}

pub struct Referee {
    pub game: Game,
    /// The wall time of each move after the opening, in microseconds.
    pub wall_us: Vec<u64>,
    pub notes: Vec<Note>,
    clocks: BySeat<SeatClock>,
    starvation: Starvation,
    /// How many moves each seat has been told of.
    told: BySeat<usize>,
}

impl Referee {
    pub fn new(
        setup: Setup,
        opening: &Moves,
        limits: BySeat<Limits>,
        starvation: Starvation,
    ) -> Self {
        Self {
            game: Game::after(setup, opening).expect("a tournament's openings are legal"),
            wall_us: Vec::with_capacity(64),
            notes: Vec::new(),
            clocks: limits.map(SeatClock::new),
            starvation,
            told: BySeat::default(),
        }
    }

    /// The request to the seat that is to move.
    pub fn request(&mut self, seat: Seat, id: u64) -> YourMove {
        let mut request =
            YourMove::new(id, self.game.position(seat), self.clocks[seat].allowance());
        let told = std::mem::replace(&mut self.told[seat], self.game.moves().len());
        request.new_moves =
            self.game.moves()[told..].iter().filter_map(|played| played.pit()).collect();
        (request.clock_ms, request.increment_ms) = self.clocks[seat].reading_ms().unzip();
        request.can_swap = self.game.can_swap();
        request.swapped = self.game.swapped();
        request
    }

    /// How much of its own time `seat` may use before there is no point in waiting.
    pub fn patience(&self, seat: Seat) -> Duration {
        self.clocks[seat].fair_allowance()
    }

    /// Rules on the answer to a request, or on the lack of one.
    pub fn rule(
        &mut self,
        seat: Seat,
        heard: Option<Heard>,
        listener: Listener,
        spent: Spent,
    ) -> Result<(), Stop> {
        let allowance = self.clocks[seat].allowance();
        let timing = self.clocks[seat].charge(spent, self.starvation);
        let choice = match (heard, timing) {
            (None | Some(Heard::Ready), _) => return Err(Stop::Fault(listener.silence(allowance))),
            (_, Timing::Late) => return Err(Stop::Fault(Fault::late(spent.wall, allowance))),
            (Some(Heard::Fault(fault)), _) => return Err(Stop::Fault(fault)),
            (_, Timing::Starved) => return Err(Stop::Starved),
            (Some(Heard::Move(choice)), Timing::InTime) => choice,
        };
        let at = self.game.moves().len();
        self.play(seat, choice)
            .map_err(|fault| Stop::Fault(fault.quoting(&listener.line_of(choice))))?;
        self.wall_us.push(spent.wall.as_micros() as u64);
        self.notes.extend(listener.into_note().map(|note| Note { at, ..note }));
        Ok(())
    }

    fn play(&mut self, seat: Seat, choice: Move) -> Result<(), Fault> {
        let refused = self.game.play(choice).err();
        refused.map_or(Ok(()), |cause| Err(Fault::illegal(cause, &self.game.position(seat))))
    }
}
