//! One slot's processes: those at play, and a few kept frozen for their next game.

use tokio::time::Instant;

use super::field::Field;
use super::player::Player;
use crate::process::{Launch, Launcher, ProcessError};

/// How many idle processes a slot keeps.
const MAX_IDLE: usize = 6;

pub(super) struct Pool<'a> {
    field: &'a Field<'a>,
    /// The least recently used first.
    idle: Vec<Player<'a>>,
    launcher: Launcher,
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
            Launch::Running(child) => Ok(Player::new(field, entrant, child)),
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
    players.iter_mut().for_each(Player::say_farewell);
    let mut deadline = None;
    for mut player in players {
        let deadline = *deadline.get_or_insert_with(|| Instant::now() + player.field.grace);
        let exit = player.child.exit(deadline.saturating_duration_since(Instant::now())).await;
        player.entrant.conduct().lingered |= exit.is_none();
    }
}
