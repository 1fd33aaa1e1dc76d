//! One slot's processes: those at play, and a few kept frozen for their next game.

use tokio::time::Instant;

use super::field::{Entrant, Field};
use super::player::Player;
use crate::execution::process::{IdleKeeper, Launch, Launcher, ProcessError};

/// How many idle processes a slot keeps, and how many idle keepers.
const MAX_IDLE: usize = 6;

pub(super) struct Pool<'a> {
    field: &'a Field<'a>,
    /// The least recently used first.
    idle: Vec<Player<'a>>,
    keepers: Vec<(&'a Entrant<'a>, IdleKeeper)>,
    launcher: Launcher,
}

impl<'a> Pool<'a> {
    pub fn new(field: &'a Field<'a>) -> Result<Self, ProcessError> {
        Ok(Self { field, idle: Vec::new(), keepers: Vec::new(), launcher: Launcher::new()? })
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
        if let Some(place) = self.keepers.iter().position(|(its, _)| std::ptr::eq(*its, entrant))
            && let Some(child) = self.keepers.remove(place).1.launch_again(&entrant.order).await
        {
            return Ok(Ok(Player::new(field, entrant, child)));
        }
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
        for player in &mut self.idle {
            // A closed pipe shows at its next game.
            player.child.flush().ok();
            player.child.set_frozen(true);
        }
    }

    /// Takes back the processes of a game that is over. Their outboxes are sent when the next game
    /// begins, so one that plays on is woken once for both the end and the start.
    pub async fn release(&mut self, players: impl Iterator<Item = Player<'a>>) {
        let mut leaving = Vec::new();
        for mut player in players {
            player.file_log();
            if player.entrant.bot.fresh { leaving.push(player) } else { self.idle.push(player) }
        }
        leaving.extend(self.idle.drain(..self.idle.len().saturating_sub(MAX_IDLE)));
        self.dismiss(leaving).await;
    }

    pub async fn close(&mut self) {
        let idle = std::mem::take(&mut self.idle);
        self.dismiss(idle).await;
        self.keepers.clear();
    }

    /// Ends the input of some processes, and kills those that do not take the hint.
    async fn dismiss(&mut self, mut players: Vec<Player<'a>>) {
        players.iter_mut().for_each(Player::say_farewell);
        let deadline = Instant::now() + self.field.grace;
        for mut player in players {
            match player.child.exit(deadline.saturating_duration_since(Instant::now())).await {
                Some(_) => {
                    self.keepers.extend(player.child.keeper().map(|it| (player.entrant, it)))
                }
                None => player.entrant.conduct().lingered = true,
            }
        }
        self.keepers.drain(..self.keepers.len().saturating_sub(MAX_IDLE));
    }
}
