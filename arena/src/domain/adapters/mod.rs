//! Adapters that make a bot of another protocol look like any other. None of them does any I/O.
//!
//! Both protocols count pits from the far end: with `n` pits, their pit `k` is our `n + 1 - k`.
//! Messages to a bot's author use that bot's numbers.

mod kgp;
mod manchester;

use std::time::Duration;

use kalah::game::{Game, Move, Pit, Position, Rules};
use kalah::protocol::{Start, YourMove};

pub use manchester::setup as manchester_setup;

use crate::domain::referee::{Fault, Heard, Reason, Translated};
use crate::domain::tournament::{Protocol, Tournament};

/// One process's side of a conversation. What is to be sent is appended to `out`.
pub trait Adapter {
    /// Announces a game.
    fn start(&mut self, start: &Start, out: &mut Vec<u8>);

    /// Whether the bot is ready, though it has not said so. `has_read` is whether it has read all
    /// that it was sent.
    fn is_ready(&self, has_read: bool) -> bool;

    fn request(&mut self, request: &YourMove, game: &Game, out: &mut Vec<u8>);

    /// Takes a line from the bot.
    fn hear(&mut self, line: &str, out: &mut Vec<u8>) -> Translated;

    /// The move that the bot has offered so far, if it has been thinking for long enough.
    fn settle(&mut self, _thought: Duration, _out: &mut Vec<u8>) -> Option<Heard> {
        None
    }

    /// When [`Adapter::settle`] is next worth asking, if that is before the deadline.
    fn think_time(&self) -> Option<Duration> {
        None
    }

    /// What to tell the author of a bot that has not answered.
    fn advice(&self) -> &'static str;

    fn end(&mut self, game: &Game, out: &mut Vec<u8>);

    /// Says that the process is no longer needed.
    fn farewell(&mut self, _out: &mut Vec<u8>) {}
}

/// The adapter for a protocol, unless it is the arena's own.
pub fn adapter(protocol: Protocol) -> Option<Box<dyn Adapter>> {
    match protocol {
        Protocol::Arena => None,
        Protocol::Manchester => Some(Box::<manchester::Manchester>::default()),
        Protocol::Kgp => Some(Box::<kgp::Kgp>::default()),
    }
}

/// Refuses a tournament that some bot's protocol cannot play.
pub fn check(tournament: &Tournament) -> Result<(), String> {
    let speaker = |protocol| {
        tournament.bots.iter().find(|bot| bot.protocol() == protocol).map(|bot| &bot.name)
    };
    let has_openings = tournament.openings.list.iter().any(|opening| !opening.is_empty());
    if let Some(name) = speaker(Protocol::Manchester) {
        let (needed, setup) = (manchester_setup(), tournament.setup);
        if setup != needed {
            return Err(format!(
                "{name} speaks the Manchester protocol, which plays only {needed}, not {setup}. Use --rules manchester, and no --board."
            ));
        }
        if has_openings {
            return Err(format!(
                "{name} speaks the Manchester protocol, which cannot be given an opening. Use --openings start."
            ));
        }
    }
    match speaker(Protocol::Kgp) {
        Some(name) if tournament.setup.rules == Rules::Bantumi => Err(format!(
            "{name} speaks KGP, which cannot tell it of the bantumi rules. Use --rules kalah."
        )),
        Some(name) if tournament.sandbox.is_some_and(|layers| !layers.namespaces) => Err(format!(
            "{name} speaks KGP, so its sandbox needs a network namespace, and this machine does not allow one. Allow user namespaces, or use --no-sandbox."
        )),
        _ => Ok(()),
    }
}

/// The move for a pit counted from the far end.
fn sow_from_far_end(number: &str, position: &Position) -> Heard {
    let pits = position.mine().len() as u8;
    let is_chosen = |pit: &Pit| number.parse() == Ok(pits + 1 - pit.number());
    position.legal_pits().find(is_chosen).map(|pit| Heard::Move(Move::Sow(pit))).unwrap_or_else(|| {
        let mut legal: Vec<u8> = position.legal_pits().map(|pit| pits + 1 - pit.number()).collect();
        legal.reverse();
        let message = format!("Illegal move. Counting from 1 at the far end, as its protocol does, the legal pits were {legal:?}.");
        Heard::Fault(Fault::new(Reason::IllegalMove, message))
    })
}

/// Numbers with commas between.
fn joined(numbers: impl IntoIterator<Item = u16>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}
