//! The loop that puts a strategy on stdin and stdout.

use std::io::{self, BufRead, Write};

use serde::Serialize;

use super::messages::{End, Start, ToBot, YourMove};
use crate::game::{Move, Pit};

/// A way to play. Any closure from `(&Start, &YourMove)` to an [`Answer`] is one.
pub trait Strategy {
    /// Prepares for a game, off the clock. An error ends [`serve`].
    fn start(&mut self, _start: &Start) -> io::Result<()> {
        Ok(())
    }

    /// Chooses a move in the game that `start` announced.
    fn choose(&mut self, start: &Start, request: &YourMove) -> Answer;

    /// Is told how the game ended.
    fn end(&mut self, _end: &End) {}
}

impl<F: FnMut(&Start, &YourMove) -> Answer> Strategy for F {
    fn choose(&mut self, start: &Start, request: &YourMove) -> Answer {
        self(start, request)
    }
}

/// A move, and notes on it for the replay. Make one from a [`Pit`] or a [`Move`] with `into`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Answer {
    /// The move to play.
    pub choice: Move,
    /// How many moves ahead the bot looked.
    pub depth: Option<u32>,
    /// How good the bot thinks the move is, for itself.
    pub score: Option<f64>,
    /// Any remark.
    pub comment: Option<String>,
}

impl From<Move> for Answer {
    fn from(choice: Move) -> Self {
        Self { choice, depth: None, score: None, comment: None }
    }
}

impl From<Pit> for Answer {
    fn from(pit: Pit) -> Self {
        Move::Sow(pit).into()
    }
}

#[derive(Serialize)]
struct AnswerLine<'a> {
    r#type: &'static str,
    id: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pit: Option<Pit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comment: Option<&'a str>,
}

/// Plays on stdin and stdout until the end of input.
///
/// # Errors
///
/// If a pipe fails, if a line is not a message of the protocol, or if the strategy cannot start.
pub fn serve(mut strategy: impl Strategy) -> io::Result<()> {
    let mut game = None;
    for (line, number) in io::stdin().lock().lines().zip(1u64..) {
        let invalid = |cause: &dyn std::fmt::Display| {
            io::Error::new(io::ErrorKind::InvalidData, format!("line {number} of stdin: {cause}"))
        };
        let line = line?;
        let line = line.trim_start_matches('\u{feff}').trim();
        if line.is_empty() {
            continue;
        }
        match serde_json::from_str(line).map_err(|error| invalid(&error))? {
            ToBot::Start(start) => {
                strategy.start(game.insert(start))?;
                send(br#"{"type":"ready"}"#.to_vec())?;
            }
            ToBot::YourMove(request) => {
                let start = game.as_ref().ok_or_else(|| invalid(&"your_move came before start"))?;
                if request.position.is_over() {
                    return Err(invalid(&"no move is legal in this position"));
                }
                send(answer_line(request.id, &strategy.choose(start, &request))?)?;
            }
            ToBot::End(end) => strategy.end(&end),
            ToBot::Unknown => {}
        }
    }
    Ok(())
}

fn answer_line(id: u64, answer: &Answer) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec(&AnswerLine {
        r#type: if answer.choice == Move::Swap { "swap" } else { "move" },
        id,
        pit: answer.choice.pit(),
        depth: answer.depth,
        score: answer.score,
        comment: answer.comment.as_deref(),
    })
}

fn send(mut line: Vec<u8>) -> io::Result<()> {
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}
