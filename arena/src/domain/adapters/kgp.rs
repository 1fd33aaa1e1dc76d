//! The Kalah Game Protocol of FAU: the bot connects to us, and every request stands alone.
//!
//! A bot offers better and better moves, and the last counts once it yields or its time is up.

use std::time::Duration;

use kalah::game::{Game, Position};
use kalah::protocol::{Start, YourMove};

use super::{Adapter, joined, sow_from_far_end};
use crate::domain::referee::{Heard, Translated};

/// Under a clock a bot is stopped after this share of what is left, plus the increment, since
/// many never stop by themselves.
const CLOCK_SHARE: u64 = 20;

#[derive(Default)]
pub(super) struct Kgp {
    /// The last id that was used. Ours are even, and never zero.
    id: u64,
    has_mode: bool,
    open: Option<Request>,
    /// The last request that the bot yielded. Its `stop` waits for the next answer: the Python
    /// client kills its worker on `stop`, and hangs if that is still finishing its `yield`.
    yielded: Option<u64>,
}

struct Request {
    id: u64,
    position: Position,
    think_time: Duration,
    in_hand: Option<Heard>,
}

/// A line: `[id][@reference] name arguments`.
struct Command<'a> {
    id: Option<u64>,
    reference: Option<u64>,
    name: &'a str,
    arguments: &'a str,
}

impl<'a> Command<'a> {
    fn parse(line: &'a str) -> Self {
        let (label, rest) = line
            .split_at(line.find(|c: char| !c.is_ascii_digit() && c != '@').unwrap_or(line.len()));
        let (id, reference) = label.split_once('@').unwrap_or((label, ""));
        let (name, arguments) = first_word(rest);
        Self { id: id.parse().ok(), reference: reference.parse().ok(), name, arguments }
    }
}

/// The first word without any quotes, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once([' ', '\t']).unwrap_or((text.trim(), ""));
    (word.trim_matches('"'), rest.trim())
}

impl Kgp {
    fn send(&mut self, reference: Option<u64>, command: &str, out: &mut Vec<u8>) -> u64 {
        self.id += 2;
        let reference = reference.map(|id| format!("@{id}")).unwrap_or_default();
        out.extend(format!("{}{reference} {command}\r\n", self.id).bytes());
        self.id
    }

    fn ask(&mut self, position: Position, think_time: Duration, out: &mut Vec<u8>) {
        let size = [position.mine().len() as u16, position.my_store(), position.their_store()];
        let rows = position.mine().iter().rev().chain(position.theirs().iter().rev()).copied();
        let id = self.send(None, &format!("state <{}>", joined(size.into_iter().chain(rows))), out);
        self.open = Some(Request { id, position, think_time, in_hand: None });
    }

    /// Ends the open request.
    fn close(&mut self, has_yielded: bool, out: &mut Vec<u8>) -> Option<Request> {
        let request = self.open.take()?;
        let earlier = std::mem::replace(&mut self.yielded, has_yielded.then_some(request.id));
        for id in earlier.into_iter().chain((!has_yielded).then_some(request.id)) {
            self.send(Some(id), "stop", out);
        }
        Some(request)
    }
}

impl Adapter for Kgp {
    fn start(&mut self, _: &Start, out: &mut Vec<u8>) {
        if self.id == 0 {
            self.send(None, "kgp 1 0 1", out);
        }
    }

    fn is_ready(&self, _: bool) -> bool {
        self.has_mode
    }

    fn request(&mut self, request: &YourMove, _: &Game, out: &mut Vec<u8>) {
        let share =
            request.clock_ms.map(|clock| clock / CLOCK_SHARE + request.increment_ms.unwrap_or(0));
        self.ask(
            request.position,
            Duration::from_millis(share.unwrap_or(u64::MAX).min(request.time_ms)),
            out,
        );
    }

    fn hear(&mut self, line: &str, out: &mut Vec<u8>) -> Translated {
        let Command { id, reference, name, arguments } = Command::parse(line);
        let (word, rest) = first_word(arguments);
        match (name, self.open.as_mut().filter(|request| reference == Some(request.id))) {
            ("move", Some(request)) => {
                request.in_hand = Some(match sow_from_far_end(word, &request.position) {
                    Heard::Fault(fault) => Heard::Fault(fault.quoting(line)),
                    heard => heard,
                });
            }
            ("yield", Some(_)) => match self.close(true, out) {
                Some(Request { in_hand: Some(heard), .. }) => return Translated::Heard(heard),
                // One client library does this by mistake. The time goes on running.
                empty => empty
                    .into_iter()
                    .for_each(|request| self.ask(request.position, request.think_time, out)),
            },
            ("mode", _) if !self.has_mode && ["freeplay", "simple"].contains(&word) => {
                self.has_mode = true;
                return Translated::Heard(Heard::Ready);
            }
            ("set", _) if word == "info:comment" => {
                return Translated::Comment(rest.trim_matches('"').to_owned());
            }
            ("ping", _) => drop(self.send(id, "pong", out)),
            // A `set` may hold a token, which must stay out of the log.
            ("set" | "ok" | "pong" | "yield" | "", _) => {}
            ("move", None) if reference.is_some() => {}
            _ => return Translated::DebugPrint,
        }
        Translated::Nothing
    }

    fn settle(&mut self, thought: Duration, out: &mut Vec<u8>) -> Option<Heard> {
        self.open
            .as_ref()
            .filter(|request| request.in_hand.is_some() && thought >= request.think_time)?;
        self.close(false, out)?.in_hand
    }

    fn think_time(&self) -> Option<Duration> {
        self.open.as_ref().map(|request| request.think_time)
    }

    fn advice(&self) -> &'static str {
        match self.has_mode {
            false => "It should connect by TCP to KGP_HOST and KGP_PORT, and send `mode freeplay`.",
            true => {
                "It should answer `ID state` with `@ID move k`, and may improve on that until it is stopped."
            }
        }
    }

    fn end(&mut self, _: &Game, _: &mut Vec<u8>) {}

    fn farewell(&mut self, out: &mut Vec<u8>) {
        self.send(None, "goodbye", out);
    }
}

#[cfg(test)]
mod tests {
    use kalah::game::{Move, Setup};

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn asked(out: &mut Vec<u8>) -> Kgp {
        let mut kgp = Kgp::default();
        let position = Position::new(&[1, 2, 0], &[4, 5, 6], 7, 8).unwrap();
        kgp.request(&YourMove::new(1, position, SECOND), &Game::new(Setup::default()), out);
        kgp
    }

    fn sows(pit: &str) -> Heard {
        Heard::Move(pit.parse::<Move>().unwrap())
    }

    #[test]
    fn the_last_move_for_the_open_request_counts_at_the_deadline() {
        let mut out = Vec::new();
        let mut kgp = asked(&mut out);
        assert_eq!(kgp.settle(SECOND, &mut out), None, "nothing is in hand");
        for line in ["@2 move 1", "3@2 move 2", "5@2 move 3", "7@4 move 2", "move 2"] {
            assert!(!matches!(kgp.hear(line, &mut out), Translated::Heard(_)));
        }
        assert_eq!(kgp.settle(SECOND / 2, &mut out), None);
        assert_eq!(kgp.settle(SECOND, &mut out), Some(sows("1")));
        assert_eq!(String::from_utf8(out).unwrap(), "2 state <3,7,8,0,2,1,6,5,4>\r\n4@2 stop\r\n");
    }

    #[test]
    fn a_yield_with_no_move_is_asked_again_under_a_new_id() {
        let mut out = Vec::new();
        let mut kgp = asked(&mut out);
        kgp.hear("1@2 yield", &mut out);
        assert!(out.ends_with(b"4 state <3,7,8,0,2,1,6,5,4>\r\n"));
        kgp.hear("3@4 move 2", &mut out);
        assert_eq!(kgp.hear("5@4 yield", &mut out), Translated::Heard(sows("2")));
        assert!(out.ends_with(b">\r\n6@2 stop\r\n"), "a yielded request is stopped only later");
    }

    #[test]
    fn a_token_is_not_logged_and_quotes_do_not_matter() {
        let (mut kgp, out) = (Kgp::default(), &mut Vec::new());
        assert_eq!(kgp.hear(r#"1 set "auth:token" "secret""#, out), Translated::Nothing);
        assert_eq!(kgp.hear(r#"3 mode "freeplay""#, out), Translated::Heard(Heard::Ready));
    }
}
