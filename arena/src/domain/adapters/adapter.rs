//! What the runner needs from another protocol.

use std::time::Duration;

use kalah::game::Game;
use kalah::protocol::{Start, YourMove};

use crate::domain::referee::{Response, Translated};

/// The arena's side of the conversation with one process. Each method appends to `out` the bytes
/// that are to be sent.
pub trait Adapter {
    /// Announces a game.
    fn start(&mut self, start: &Start, out: &mut Vec<u8>);

    /// Whether the bot counts as ready, though it has not said so. `has_read` is whether it has
    /// read all that it was sent.
    fn is_ready(&self, has_read: bool) -> bool;

    /// Asks for a move in `game`.
    fn request(&mut self, request: &YourMove, game: &Game, out: &mut Vec<u8>);

    /// The meaning of a line from the bot.
    fn translate(&mut self, line: &str, out: &mut Vec<u8>) -> Translated;

    /// Ends the request and returns the last move that the bot has offered, if there is one and the
    /// bot has thought for its [`Adapter::think_time`].
    fn take_offered_move(&mut self, _thought: Duration, _out: &mut Vec<u8>) -> Option<Response> {
        None
    }

    /// How long the bot may think about the current request, if the arena must stop it.
    fn think_time(&self) -> Option<Duration> {
        None
    }

    /// What to tell the author of a bot that has not responded.
    fn advice(&self) -> &'static str;

    /// Says that the game has ended, normally or by a forfeit.
    fn end(&mut self, game: &Game, out: &mut Vec<u8>);

    /// Says that the process is no longer needed.
    fn shut_down(&mut self, _out: &mut Vec<u8>) {}
}
