//! The two kinds of line in a journal.

use kalah::game::{BySeat, Game, Moves, Seat, Setup};
use kalah::protocol::Outcome;
use serde::{Deserialize, Serialize};

use super::Exit;
use crate::domain::referee::{Fault, Note, Reason};
use crate::domain::tournament::{BotId, Tournament};

/// The settings of a run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    /// Always first, since that is how a header is told from a game.
    pub format: u32,
    /// The version of the arena.
    pub arena: String,
    /// When the run began, in UTC.
    pub started: String,
    /// The command line that began it.
    pub command: Vec<String>,
    #[serde(flatten)]
    pub tournament: Tournament,
}

/// One game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    pub bots: BySeat<BotId>,
    pub opening: Moves,
    pub repeat: u32,
    /// From the start position, so beginning with the opening.
    pub moves: Moves,
    /// The wall time of each move after the opening, in microseconds.
    pub wall_us: Vec<u64>,
    /// The CPU time of each bot's processes over the game, in microseconds.
    pub cpu_us: BySeat<u64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    /// One for each bot that forfeited. Both can, by failing to start.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forfeits: Vec<Forfeit>,
    /// How many earlier attempts at this game were void because the machine starved a bot.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub starved: u8,
}

/// A fault, and the evidence of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Forfeit {
    pub seat: Seat,
    #[serde(flatten)]
    pub fault: Fault,
    /// The request that the bot was answering.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub sent: String,
    /// The last lines of its stderr.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub stderr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit: Option<Exit>,
}

fn is_zero(count: &u8) -> bool {
    *count == 0
}

impl Forfeit {
    /// A forfeit with no evidence but the fault itself.
    pub fn new(seat: Seat, fault: Fault) -> Self {
        Self { seat, fault, sent: String::new(), stderr: String::new(), exit: None }
    }

    /// Advice for a beginner, if the bot's last output shows a common slip.
    pub fn likely_cause(&self) -> Option<&'static str> {
        let causes: [(&[&str], &str); 4] = [
            (
                &[
                    "ModuleNotFoundError",
                    "ImportError",
                    "MODULE_NOT_FOUND",
                    "NoClassDefFoundError",
                    "ClassNotFoundException",
                ],
                "A module is missing. Put it in the bot's folder, or do without it: a course's machine may have only the standard library.",
            ),
            (
                &["KeyError"],
                "It read a field that the message lacks. Look at each message's \"type\" first.",
            ),
            (
                &["IndexError", "IndexOutOfBounds", "index out of bounds"],
                "An index is out of range. Pit k holds mine[k-1], and boards differ in size.",
            ),
            (
                &["Permission denied", "EACCES", "AccessDenied"],
                "In the sandbox a bot reads only its own folder, and writes only to the folder that TMPDIR names.",
            ),
        ];
        causes
            .into_iter()
            .find(|(signs, _)| signs.iter().any(|sign| self.stderr.contains(sign)))
            .map(|(_, cause)| cause)
    }
}

impl Record {
    pub fn reason(&self) -> Reason {
        self.forfeits.first().map_or(Reason::Finished, |forfeit| forfeit.fault.reason)
    }

    /// The result for the first seat, given the final stores. There is none if both forfeited.
    pub fn outcome(&self, stores: BySeat<u16>) -> Option<Outcome> {
        match self.forfeits.as_slice() {
            [] => Some(Outcome::of_margin(i32::from(stores.first) - i32::from(stores.second))),
            [only] => Some(if only.seat == Seat::First { Outcome::Loss } else { Outcome::Win }),
            _ => None,
        }
    }

    /// The result for the bot in `seat`, of a record that the referee has just made.
    pub fn outcome_for(&self, seat: Seat, setup: Setup) -> Option<Outcome> {
        let outcome = self.outcome(Game::after(setup, &self.moves).ok()?.stores())?;
        Some(if seat == Seat::First { outcome } else { outcome.flipped() })
    }

    /// Plays the moves through, telling `timed` who made each timed move and how long it took.
    /// It fails if they are not a game as the referee would have recorded it.
    pub fn replay(&self, setup: Setup, mut timed: impl FnMut(Seat, u64)) -> Result<Game, String> {
        if !self.moves.starts_with(&self.opening)
            || self.opening.len() + self.wall_us.len() != self.moves.len()
        {
            return Err("the moves do not fit the opening and the times".to_owned());
        }
        let mut game = Game::new(setup);
        for (at, &played) in self.moves.iter().enumerate() {
            if let Some((seat, since_opening)) =
                game.mover().zip(at.checked_sub(self.opening.len()))
            {
                timed(seat, self.wall_us[since_opening]);
            }
            game.play(played).map_err(|cause| format!("move {} is illegal: {cause}", at + 1))?;
        }
        if game.mover().is_some() && self.forfeits.is_empty() {
            return Err("the game stops with no forfeit".to_owned());
        }
        Ok(game)
    }
}
