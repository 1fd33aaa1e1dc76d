//! One slot's processes: those at play, and a few kept frozen for their next game.

use std::time::Duration;

use kalah::protocol::ToBot;
use tokio::time::Instant;

use super::field::{Direction, Entrant, Field};
use crate::process::{Child, Launch, Launcher, ProcessError};

/// How many idle processes a slot keeps.
const MAX_IDLE: usize = 6;
/// How long a bot has to exit at the end of its input.
const GRACE: Duration = Duration::from_millis(250);

/// A bot's process.
pub(super) struct Player<'a> {
    pub field: &'a Field<'a>,
    pub entrant: &'a Entrant<'a>,
    pub child: Box<Child>,
    /// The last line that it was sent.
    pub sent: Vec<u8>,
    pub requests: u64,
    /// The game that it is playing or last played, or none if it is new.
    pub game: Option<u32>,
    pub inspected: Instant,
}

pub(super) struct Pool<'a> {
    field: &'a Field<'a>,
    /// The least recently used first.
    idle: Vec<Player<'a>>,
    launcher: Launcher,
}

impl Player<'_> {
    /// Puts a message in the outbox.
    pub fn post(&mut self, message: &ToBot) {
        self.sent.clear();
        serde_json::to_writer(&mut self.sent, message).expect("a message is plain data");
        self.overhear(Direction::ToBot, &self.sent);
        self.sent.push(b'\n');
        self.child.outbox.extend_from_slice(&self.sent);
    }

    pub fn overhear(&self, direction: Direction, line: &[u8]) {
        if let Some(tap) = self.field.tap {
            tap(self.entrant.bot, direction, line);
        }
    }

    /// Moves what the process has printed into its bot's log.
    pub fn file_log(&mut self) {
        if !self.child.log.is_empty() {
            let mut log = self.entrant.log();
            log.push(format!("--- game {} ---\n", self.game.unwrap_or(0)).as_bytes());
            log.append(std::mem::take(&mut self.child.log));
        }
    }
}

impl Drop for Player<'_> {
    fn drop(&mut self) {
        self.child.collect_stderr();
        self.file_log();
    }
}

impl<'a> Pool<'a> {
    pub fn new(field: &'a Field<'a>) -> Result<Self, ProcessError> {
        Ok(Self { field, idle: Vec::new(), launcher: Launcher::new()? })
    }

    /// An idle process of this bot, if there is one.
    pub fn reuse(&mut self, bot: usize) -> Option<Player<'a>> {
        let place = self
            .idle
            .iter()
            .position(|player| std::ptr::eq(player.entrant, &self.field.entrants[bot]))?;
        Some(self.idle.remove(place))
    }

    /// A new process, or why the bot's program cannot be run.
    pub async fn launch(&mut self, bot: usize) -> Result<Result<Player<'a>, String>, ProcessError> {
        let (field, entrant) = (self.field, &self.field.entrants[bot]);
        let mut launch = self.launcher.launch(&entrant.order).await;
        if launch.is_err() {
            // The idle processes may hold just what is lacking.
            self.close().await;
            launch = self.launcher.launch(&entrant.order).await;
        }
        Ok(match launch? {
            Launch::Unrunnable(cause) => Err(cause),
            Launch::Running(child) => Ok(Player {
                field,
                entrant,
                child,
                sent: Vec::new(),
                requests: 0,
                game: None,
                inspected: Instant::now(),
            }),
        })
    }

    /// Keeps the idle processes off the core for the game that is about to begin.
    pub fn freeze_idle(&mut self) {
        self.idle.iter_mut().for_each(|player| player.child.set_frozen(true));
    }

    /// Takes back the processes of a game that is over.
    pub async fn release(&mut self, players: impl Iterator<Item = Player<'a>>) {
        let mut leaving = Vec::new();
        for mut player in players {
            player.file_log();
            if player.entrant.bot.fresh { leaving.push(player) } else { self.idle.push(player) }
        }
        leaving.extend(self.idle.drain(..self.idle.len().saturating_sub(MAX_IDLE)));
        dismiss(leaving).await;
    }

    pub async fn close(&mut self) {
        dismiss(std::mem::take(&mut self.idle)).await;
    }
}

/// Ends the input of some processes, and kills those that do not take the hint.
async fn dismiss(mut players: Vec<Player<'_>>) {
    players.iter_mut().for_each(|player| player.child.close_stdin());
    let mut deadline = None;
    for mut player in players {
        let deadline = *deadline.get_or_insert_with(|| Instant::now() + GRACE);
        player.child.exit(deadline.saturating_duration_since(Instant::now())).await;
    }
}
