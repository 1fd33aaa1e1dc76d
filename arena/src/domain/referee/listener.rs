//! Makes sense of the lines that a bot prints in answer to one request.

use std::borrow::Cow;
use std::time::Duration;

use kalah::game::{Move, Pit};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Fault, Note, Reason};
use crate::domain::text;

/// The most that a bot may print on stdout for one request.
const MAX_CHATTER: usize = 16_000_000;
/// How much of a comment is kept.
const COMMENT_CHARACTERS: usize = 200;

/// A line that ends the wait.
#[derive(Clone, Debug, PartialEq)]
pub enum Heard {
    Ready,
    Move(Move),
    Fault(Fault),
}

/// What an adapter makes of a line in another protocol.
#[derive(Clone, Debug, PartialEq)]
pub enum Translated {
    Heard(Heard),
    Comment(String),
    DebugPrint,
    Nothing,
}

#[derive(Default)]
pub struct Listener {
    /// What to tell the author of a silent bot, if it speaks another protocol.
    pub foreign_advice: Option<&'static str>,
    /// The request's id, or none while waiting for `ready`.
    id: Option<u64>,
    chatter: usize,
    note: Option<Note>,
    /// The last line that was an answer or looked like one, and what was wrong with it.
    line: String,
    slip: Option<Slip>,
    /// The lines that were no message, for the bot's log.
    pub debug_prints: Vec<u8>,
}

/// Why a line that looks like an answer is none.
#[derive(Clone, Copy)]
enum Slip {
    NotJson,
    NoType,
    OldId,
    NoNewline,
    MoveForReady,
}

/// The fields that mean something, still unparsed, so that a bad one spoils no other.
#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    r#type: Cow<'a, str>,
    id: Option<&'a RawValue>,
    pit: Option<&'a RawValue>,
    depth: Option<&'a RawValue>,
    score: Option<&'a RawValue>,
    comment: Option<&'a RawValue>,
}

impl Listener {
    /// Listens for `ready`.
    pub fn for_start() -> Self {
        Self::default()
    }

    /// Listens for the answer to request `id`.
    pub fn for_move(id: u64) -> Self {
        Self { id: Some(id), ..Self::default() }
    }

    pub fn awaits_ready(&self) -> bool {
        self.id.is_none()
    }

    /// Takes one line, without its line break.
    pub fn hear(&mut self, bytes: &[u8]) -> Option<Heard> {
        match self.id.and_then(|id| plain_move(bytes, id)) {
            Some(pit) if self.chatter == 0 => Some(Heard::Move(pit.into())),
            _ => self.hear_with(bytes, Self::understand),
        }
    }

    /// Takes one line in another protocol.
    pub fn hear_translated(
        &mut self,
        bytes: &[u8],
        translate: impl FnOnce(&str) -> Translated,
    ) -> Option<Heard> {
        self.hear_with(bytes, |_, line| match translate(line) {
            Translated::Heard(Heard::Fault(fault)) if fault.received.is_none() => {
                Translated::Heard(Heard::Fault(fault.quoting(line)))
            }
            other => other,
        })
    }

    fn hear_with(
        &mut self,
        bytes: &[u8],
        understand: impl FnOnce(&mut Self, &str) -> Translated,
    ) -> Option<Heard> {
        self.chatter += bytes.len() + 1;
        if self.chatter > MAX_CHATTER {
            let message =
                format!("It printed over {} MB for one request.", MAX_CHATTER / 1_000_000);
            return Some(Heard::Fault(Fault::new(Reason::BadMessage, message)));
        }
        // The check alone is much the quicker.
        let text =
            str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Cow::Borrowed);
        let line = text.trim_start_matches('\u{feff}').trim();
        match understand(self, line) {
            Translated::Heard(heard) => {
                line.clone_into(&mut self.line);
                return Some(heard);
            }
            Translated::Comment(comment) => {
                self.note.get_or_insert_default().comment =
                    Some(text::excerpt(&comment, COMMENT_CHARACTERS));
            }
            Translated::DebugPrint => {
                self.debug_prints.extend(bytes.iter().chain(b"\n"));
                slip_in(line).map(|slip| self.slipped(slip, line));
            }
            Translated::Nothing => {}
        }
        None
    }

    fn understand(&mut self, line: &str) -> Translated {
        let fields =
            line.starts_with('{').then(|| serde_json::from_str::<Fields>(line).ok()).flatten();
        let heard = match (fields.as_ref().map(|fields| (&*fields.r#type, fields)), self.id) {
            (Some(("ready", _)), None) => Some(Heard::Ready),
            (Some(("move" | "swap", fields)), Some(id)) => self.answer(fields, id, line),
            (Some(("move" | "swap", _)), None) => self.slipped(Slip::MoveForReady, line),
            (Some(("info", fields)), Some(id)) if whole(fields.id) == Some(id.into()) => {
                self.take_notes(fields);
                None
            }
            (Some(("ready" | "info", _)), _) => None,
            _ => return Translated::DebugPrint,
        };
        heard.map_or(Translated::Nothing, Translated::Heard)
    }

    /// Takes the unfinished line that was left when the wait ended.
    pub fn hear_remainder(&mut self, bytes: &[u8]) {
        if !bytes.trim_ascii().is_empty() {
            self.debug_prints.extend(bytes);
            self.slipped(Slip::NoNewline, &String::from_utf8_lossy(bytes));
        }
    }

    fn answer(&mut self, fields: &Fields<'_>, id: u64, line: &str) -> Option<Heard> {
        let fault = |reason, cause: &str| {
            let message = format!("{cause} The right form is {}.", self.right_form());
            Some(Heard::Fault(Fault::new(reason, message).quoting(line)))
        };
        match whole(fields.id) {
            Some(given) if given == id.into() => {}
            Some(given) if given < id.into() => return self.slipped(Slip::OldId, line),
            _ => {
                return fault(
                    Reason::BadMessage,
                    "A move must echo the request's \"id\", as a number.",
                );
            }
        }
        let choice = match whole(fields.pit) {
            _ if fields.r#type == "swap" => Move::Swap,
            None => {
                return fault(
                    Reason::BadMessage,
                    "A move needs \"pit\", as a whole number without quotes.",
                );
            }
            Some(0) => {
                return fault(
                    Reason::IllegalMove,
                    "There is no pit 0: pits are counted from 1, so mine[0] is pit 1.",
                );
            }
            Some(number) => match u8::try_from(number).ok().and_then(Pit::new) {
                Some(pit) => Move::Sow(pit),
                None => {
                    return fault(
                        Reason::IllegalMove,
                        &format!("There is no pit {number}. Choose from \"legal\"."),
                    );
                }
            },
        };
        self.take_notes(fields);
        Some(Heard::Move(choice))
    }

    fn take_notes(&mut self, fields: &Fields<'_>) {
        let depth = whole(fields.depth).and_then(|depth| u32::try_from(depth).ok());
        let score = fields
            .score
            .and_then(|raw| raw.get().parse().ok())
            .filter(|score: &f64| score.is_finite());
        let comment = fields.comment.map(|raw| {
            let comment = serde_json::from_str(raw.get()).unwrap_or_else(|_| raw.get().to_owned());
            text::excerpt(&comment, COMMENT_CHARACTERS)
        });
        if depth.is_some() || score.is_some() || comment.is_some() {
            let note = self.note.get_or_insert_default();
            (note.depth, note.score) = (depth.or(note.depth), score.or(note.score));
            note.comment = comment.or(note.comment.take());
        }
    }

    fn slipped(&mut self, slip: Slip, line: &str) -> Option<Heard> {
        self.slip = Some(slip);
        line.clone_into(&mut self.line);
        None
    }

    /// The fault of a bot that gave no answer in `allowance`.
    pub fn silence(&self, allowance: Duration) -> Fault {
        let (reason, wanted) = match self.id {
            Some(_) => (Reason::Timeout, "move"),
            None => (Reason::NoStart, "answer to \"start\""),
        };
        let advice = match self.slip {
            Some(Slip::NotJson) => {
                "Its line is not a JSON object: JSON needs double quotes and has no NaN, so use a JSON library, such as Python's json.dumps."
            }
            Some(Slip::NoType) => "Its line lacks the right \"type\".",
            Some(Slip::OldId) => "Its move has an old \"id\": echo the one in each request.",
            Some(Slip::NoNewline) => "Its line has no line break at the end.",
            Some(Slip::MoveForReady) => "It sent a move instead: look at each message's \"type\".",
            None if self.id.is_none() && self.chatter == 0 => {
                "It printed nothing. Most likely its output is stuck in a buffer: flush after every line, with print(..., flush=True) in Python or fflush(stdout) in C."
            }
            None => "Is it too slow, stuck in a loop, or did it forget to flush its output?",
        };
        let advice = self.foreign_advice.map_or_else(
            || format!("{advice} The right form is {}.", self.right_form()),
            str::to_owned,
        );
        let message = format!("No {wanted} came within {allowance:.1?}. {advice}");
        let fault = Fault::new(reason, message);
        if self.slip.is_some() { fault.quoting(&self.line) } else { fault }
    }

    fn right_form(&self) -> String {
        self.id.map_or(r#"{"type":"ready"}"#.to_owned(), |id| plain_line(id, 4))
    }

    /// The line that gave `choice`. A plain one is not kept, since it can be written again.
    pub(super) fn line_of(&self, choice: Move) -> String {
        match self.id.zip(choice.pit()) {
            Some((id, pit)) if self.chatter == 0 => plain_line(id, pit.number()),
            _ => self.line.clone(),
        }
    }

    pub(super) fn into_note(self) -> Option<Note> {
        self.note
    }
}

fn plain_line(id: u64, pit: u8) -> String {
    format!(r#"{{"type":"move","id":{id},"pit":{pit}}}"#)
}

/// The pit of a [`plain_line`], read without a parser, which would be a tenth of a move's cost.
fn plain_move(line: &[u8], id: u64) -> Option<Pit> {
    let line = line.strip_prefix(br#"{"type":"move","id":"#)?;
    let line = line.strip_prefix(itoa::Buffer::new().format(id).as_bytes())?;
    match line.strip_prefix(br#","pit":"#)? {
        [digit @ b'1'..=b'9', b'}'] => Pit::new(digit - b'0'),
        _ => None,
    }
}

/// A field's value, if it is a whole number. Some languages write 4 as `4.0`.
fn whole(field: Option<&RawValue>) -> Option<i128> {
    let text = field?.get();
    text.strip_suffix(".0").unwrap_or(text).parse().ok()
}

/// What is wrong with a line that is no message, if it looks like an attempt at one.
fn slip_in(line: &str) -> Option<Slip> {
    let start: String = line.chars().take(120).flat_map(char::to_lowercase).collect();
    let speaks_of_answers =
        ["pit", "move", "ready", "swap"].iter().any(|word| start.contains(word));
    if !speaks_of_answers && line.parse::<i32>().is_err() {
        return None;
    }
    let is_object = line.starts_with('{') && serde_json::from_str::<&RawValue>(line).is_ok();
    Some(if is_object { Slip::NoType } else { Slip::NotJson })
}
