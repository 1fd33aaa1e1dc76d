//! Drives referees over processes.
//!
//! Each job is a [`slot`]: a thread with its own core, runtime and processes, which plays one game
//! after another. The calling thread is the dispatcher. It alone hears of finished games and
//! decides to stop, so disks and terminals never delay a thread that is timing a move.

mod exchange;
mod field;
mod interrupt;
mod pace;
mod player;
mod pool;
mod resume;
mod slot;
mod sparring;
mod wire;

use std::sync::Mutex;
use std::sync::mpsc::{RecvTimeoutError, TryRecvError, sync_channel};
use std::thread;
use std::time::Duration;

pub use field::{Direction, Field, ProcessStats, log_path};
pub use interrupt::{Interrupt, Interrupted};
pub use resume::play_missing;
pub use sparring::Sparring;

use crate::domain::games::Record;
use crate::domain::schedule::ScheduledGame;
use crate::execution::process::{self, ProcessError};
use crate::storage::StorageError;
use crate::storage::files::FileError;

/// How often the dispatcher wakes when no game ends.
const HEARTBEAT: Duration = Duration::from_millis(50);

/// How long it rests when no game is waiting, so that quick games do not each have to wake it.
const REST: Duration = Duration::from_millis(5);

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error(transparent)]
    Journal(#[from] StorageError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// A game that has just ended.
pub type Finished = (ScheduledGame, Record);

/// Plays the scheduled_games, `jobs` at a time. `dispatch` hears of each finished game, and of nothing at
/// every heartbeat, and says whether to go on. If not, or after an interrupt, the games in progress
/// are abandoned. When this returns, no process is left.
pub fn play(
    field: &Field<'_>,
    scheduled_games: impl Iterator<Item = ScheduledGame> + Send,
    jobs: usize,
    interrupt: &Interrupt,
    mut dispatch: impl FnMut(Option<Finished>) -> Result<bool, RunError>,
) -> Result<(), RunError> {
    let scheduled_games = Mutex::new(scheduled_games);
    let next = || scheduled_games.lock().ok()?.next();
    let cores = process::cores_for(jobs);
    thread::scope(|scope| {
        // Leaving this closure drops `stop` and `finished`, which ends every slot.
        let (stop, stopped) = tokio::sync::watch::channel(());
        let (report, finished) = sync_channel(256);
        for job in 0..jobs {
            let (report, stopped, core, next) =
                (report.clone(), stopped.clone(), cores.get(job).copied(), &next);
            let work = move || slot::work(field, core, next, &report, stopped);
            thread::Builder::new().spawn_scoped(scope, work).map_err(ProcessError::from)?;
        }
        drop(report);
        loop {
            let waiting = finished.try_recv().or_else(|cause| {
                if cause == TryRecvError::Empty {
                    thread::sleep(REST);
                }
                finished.recv_timeout(HEARTBEAT)
            });
            let game = match waiting {
                Ok(game) => Some(game?),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            if !dispatch(game)? || interrupt.check().is_err() {
                stop.send_replace(());
            }
        }
    })
}
