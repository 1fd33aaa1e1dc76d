//! A bot's process, spoken to in its own protocol.

use std::time::Duration;

use kalah::game::Game;
use kalah::protocol::ToBot;
use tokio::time::Instant;

use super::field::{Direction, Entrant, Field};
use super::wire;
use crate::domain::adapters::{self, Adapter};
use crate::domain::referee::{Fault, Heard, Listener, Reason};
use crate::execution::process::{Child, MAX_LINE};

pub(super) struct Player<'a> {
    pub field: &'a Field<'a>,
    pub entrant: &'a Entrant<'a>,
    pub child: Box<Child>,
    pub adapter: Option<Box<dyn Adapter>>,
    /// The last thing that it was sent.
    pub sent: Vec<u8>,
    pub requests: u64,
    /// The game that it is playing or last played, or none if it is new.
    pub game: Option<u32>,
    pub inspected: Instant,
}

impl<'a> Player<'a> {
    pub fn new(field: &'a Field<'a>, entrant: &'a Entrant<'a>, child: Box<Child>) -> Self {
        entrant.conduct().launches += 1;
        let adapter = adapters::adapter(entrant.bot.protocol());
        Self {
            field,
            entrant,
            child,
            adapter,
            sent: Vec::new(),
            requests: 0,
            game: None,
            inspected: Instant::now(),
        }
    }

    /// Puts a message about `game` in the outbox.
    pub fn post(&mut self, message: &ToBot, game: &Game) {
        let out = &mut self.sent;
        out.clear();
        match (&mut self.adapter, message) {
            (Some(adapter), ToBot::Start(start)) => adapter.start(start, out),
            (Some(adapter), ToBot::YourMove(request)) => adapter.request(request, game, out),
            (Some(adapter), _) => adapter.end(game, out),
            (None, _) if self.field.adds_novelties => {
                out.extend(wire::with_novelties(message).bytes())
            }
            (None, _) => wire::write(message, out),
        }
        self.tap_sent(&self.sent);
        self.child.outbox.extend_from_slice(&self.sent);
    }

    /// Sends at once what an adapter has to say of its own accord.
    fn send_aside(&mut self, bytes: &[u8]) {
        self.tap_sent(bytes);
        self.child.outbox.extend_from_slice(bytes);
        // A closed pipe shows at the next request.
        self.child.flush().ok();
    }

    fn tap_sent(&self, bytes: &[u8]) {
        if let Some(tap) = self.field.tap {
            let lines = bytes.split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
            lines
                .filter(|line| !line.is_empty())
                .for_each(|line| tap(self.entrant.bot, Direction::ToBot, line));
        }
    }

    /// Passes every whole line to the listener, until one ends the wait.
    pub fn listen(&mut self, listener: &mut Listener) -> Option<Heard> {
        let (mut heard, mut aside) = (None, Vec::new());
        while heard.is_none()
            && let Some(line) = self.child.lines.next_line()
        {
            self.field
                .tap
                .inspect(|tap| tap(self.entrant.bot, Direction::FromBot, line.trim_ascii_end()));
            heard = match &mut self.adapter {
                None => listener.hear(line),
                Some(adapter) => {
                    listener.hear_translated(line, |line| adapter.hear(line, &mut aside))
                }
            };
        }
        if !aside.is_empty() {
            self.send_aside(&aside);
        }
        if !listener.debug_prints.is_empty() {
            self.child.log.push(&std::mem::take(&mut listener.debug_prints));
        }
        let overlong = || {
            Fault::new(Reason::BadMessage, format!("It printed a line of over {MAX_LINE} bytes."))
        };
        heard.or_else(|| self.child.lines.is_overlong().then(|| Heard::Fault(overlong())))
    }

    /// The answer that a bot of another protocol has given without saying so: that it is ready, or
    /// the move that it has in hand after thinking for this long.
    pub fn tacit_answer(&mut self, listener: &Listener, thought: Duration) -> Option<Heard> {
        let (adapter, mut aside) = (self.adapter.as_mut()?, Vec::new());
        if listener.awaits_ready() {
            return adapter.is_ready(self.child.has_read_all()).then_some(Heard::Ready);
        }
        adapter.settle(thought, &mut aside).inspect(|_| self.send_aside(&aside))
    }

    /// Gives the process its end of input.
    pub fn say_farewell(&mut self) {
        let mut aside = Vec::new();
        self.adapter.iter_mut().for_each(|adapter| adapter.farewell(&mut aside));
        self.send_aside(&aside);
        self.child.close_stdin();
    }

    /// Moves what the process has printed into its bot's log.
    pub fn file_log(&mut self) {
        self.child.collect_stderr();
        if !self.child.log.is_empty() {
            let mut log = self.entrant.log();
            log.push(format!("--- game {} ---\n", self.game.unwrap_or(0)).as_bytes());
            log.append(std::mem::take(&mut self.child.log));
        }
    }
}

impl Drop for Player<'_> {
    fn drop(&mut self) {
        self.file_log();
        let mut conduct = self.entrant.conduct();
        conduct.peak_memory = conduct.peak_memory.max(self.child.usage.peak_memory);
    }
}
