//! The games that are waiting for a worker, first in, first out.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use tokio::sync::Semaphore;

use super::game_spec::GameSpec;

/// A queue on which the runtimes of several workers can wait.
pub(super) struct Queue {
    games: Mutex<VecDeque<GameSpec>>,
    /// Has a permit for each of the games.
    available: Semaphore,
}

impl Queue {
    pub fn new() -> Self {
        Self { games: Mutex::default(), available: Semaphore::new(0) }
    }

    pub fn push(&self, game: GameSpec) {
        self.lock().push_back(game);
        self.available.add_permits(1);
    }

    /// Takes the next game, if one is waiting.
    pub fn try_pop(&self) -> Option<GameSpec> {
        self.available.try_acquire().ok()?.forget();
        self.lock().pop_front()
    }

    /// Waits for the next game. Returns `None` once the queue is closed.
    pub async fn pop(&self) -> Option<GameSpec> {
        self.available.acquire().await.ok()?.forget();
        self.lock().pop_front()
    }

    /// Gives out no more games, even if some are waiting.
    pub fn close(&self) {
        self.available.close();
    }

    fn lock(&self) -> MutexGuard<'_, VecDeque<GameSpec>> {
        self.games.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
