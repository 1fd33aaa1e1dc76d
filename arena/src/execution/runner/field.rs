//! What all slots share about the bots: how to start each, its log, and whether it ever starts.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::app::venue::Venue;
use crate::domain::text;
use crate::domain::tournament::{Bot, Program, Tournament};
use crate::execution::process::sandbox::Sandbox;
use crate::execution::process::{Log, SpawnRequest};
use crate::storage::files::{self, FileError};

/// After this many failures to start in a row, a bot forfeits the rest of the run unplayed.
pub(super) const MAX_FAILED_STARTS: u32 = 3;

const GRACE: Duration = Duration::from_millis(250);

/// Which way a line went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    ToBot,
    FromBot,
}

/// Hears every line to and from a bot.
pub type Tap<'a> = &'a (dyn Fn(&Bot, Direction, &[u8]) + Sync);

pub struct Field<'a> {
    pub tournament: &'a Tournament,
    pub tap: Option<Tap<'a>>,
    /// Whether messages come with fields and types that no bot knows, to try the bots.
    pub adds_novelties: bool,
    /// How long a bot has to exit at the end of its input.
    pub grace: Duration,
    pub(super) entrants: Vec<Entrant<'a>>,
}

/// How a bot's processes have behaved.
#[derive(Clone, Copy, Debug, Default)]
pub struct ProcessStats {
    pub launches: u32,
    /// Whether one had to be killed at the end of its input.
    pub lingered: bool,
    pub peak_memory: u64,
}

pub(super) struct Entrant<'a> {
    pub bot: &'a Bot,
    pub order: SpawnRequest,
    log: Mutex<Log>,
    conduct: Mutex<ProcessStats>,
    failed_starts: AtomicU32,
}

impl<'a> Field<'a> {
    pub fn new(tournament: &'a Tournament, venue: &Venue) -> Self {
        let hidden = tournament.owned_paths().chain(venue.hidden());
        let sandbox = tournament.sandbox.map(|layers| Sandbox::new(layers, hidden));
        let entrant = |bot: &'a Bot| {
            let order = match &bot.program {
                Program::Robot { name, .. } => SpawnRequest::arena(
                    &["bot", name, &format!("--cache={}", venue.cache.display())],
                    bot.limits.memory,
                ),
                Program::Command(command) => {
                    let confinement = sandbox.as_ref().map(|sandbox| sandbox.for_playing(command));
                    SpawnRequest::command(command, bot.limits.memory, confinement)
                }
            };
            Entrant {
                bot,
                order,
                log: Mutex::default(),
                conduct: Mutex::default(),
                failed_starts: AtomicU32::new(0),
            }
        };
        Self {
            tournament,
            tap: None,
            adds_novelties: false,
            grace: GRACE,
            entrants: tournament.bots.iter().map(entrant).collect(),
        }
    }

    /// What a bot has printed besides its messages, as harmless text.
    pub fn log_of(&self, bot: usize) -> String {
        self.entrants[bot].log().text()
    }

    pub fn conduct_of(&self, bot: usize) -> ProcessStats {
        *self.entrants[bot].conduct()
    }

    /// Goes on from the logs of an earlier run.
    pub(super) fn load_logs(&self, folder: &Path) {
        for entrant in &self.entrants {
            entrant.log().push(&fs::read(log_path(folder, entrant.bot)).unwrap_or_default());
        }
    }

    /// Writes the log of each bot that has printed anything.
    pub(super) fn save_logs(&self, folder: &Path) -> Result<(), FileError> {
        self.entrants.iter().try_for_each(|entrant| {
            let log = entrant.log().clone();
            if log.is_empty() {
                Ok(())
            } else {
                files::replace(&log_path(folder, entrant.bot), log.text())
            }
        })
    }
}

/// Where a results folder keeps what a bot has printed.
pub fn log_path(folder: &Path, bot: &Bot) -> PathBuf {
    folder.join("logs").join(format!(
        "{}-{:.8}.log",
        text::file_name(&bot.name),
        bot.id.to_string()
    ))
}

impl Entrant<'_> {
    pub fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn conduct(&self) -> MutexGuard<'_, ProcessStats> {
        self.conduct.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_given_up(&self) -> bool {
        self.failed_starts.load(Ordering::Relaxed) >= MAX_FAILED_STARTS
    }

    pub fn note_start(&self, succeeded: bool) {
        if !succeeded {
            self.failed_starts.fetch_add(1, Ordering::Relaxed);
        } else if self.failed_starts.load(Ordering::Relaxed) > 0 {
            self.failed_starts.store(0, Ordering::Relaxed);
        }
    }
}
