//! What a bot can say in response to a request, in any protocol.

use kalah::game::Move;
use serde::{Deserialize, Serialize};

use super::fault::Fault;

/// A line that ends the wait for a bot.
#[derive(Clone, Debug, PartialEq)]
pub enum Response {
    /// The bot is ready to play the game that was announced.
    Ready,
    /// The bot's move, which may still be illegal.
    Move(Move),
    /// The line is so wrong that the bot forfeits.
    Fault(Fault),
}

/// The meaning of one line from a bot.
#[derive(Clone, Debug, PartialEq)]
pub enum Translated {
    Response(Response),
    /// A remark to store with the move.
    Comment(String),
    /// The line is not part of the protocol, and goes to the bot's log.
    DebugPrint,
    /// The line is part of the protocol, but does not end the wait.
    Nothing,
}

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
