//! The runner: worker threads that take games from one queue.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use tokio::sync::watch;

use super::game_player::GamePlayer;
use super::game_spec::{FinishedGame, GameSpec};
use super::queue::Queue;
use crate::execution::process::{self, ProcessError};

/// The longest that [`Runner::wait`] waits.
const HEARTBEAT: Duration = Duration::from_millis(50);
/// How long it sleeps first, so that quick games come in batches and do not each have to wake it.
const BATCH_TIME: Duration = Duration::from_millis(5);

/// What a worker sends: a game that has ended, or the error that ended the worker.
type WorkerResult = Result<FinishedGame, ProcessError>;

/// Plays the games that it is given, several at once, and keeps their processes for later games.
/// Dropping it abandons the games in progress, and leaves no process behind.
pub struct Runner {
    queue: Arc<Queue>,
    results: Receiver<WorkerResult>,
    /// Tells the workers to abandon their games.
    stop: watch::Sender<()>,
    workers: Vec<JoinHandle<()>>,
    unfinished: usize,
}

impl Runner {
    /// Starts `jobs` workers, each on a core of its own if there are enough.
    pub fn start(jobs: usize) -> Result<Self, ProcessError> {
        let (sender, results) = mpsc::channel();
        let (stop, stopped) = watch::channel(());
        let queue = Arc::new(Queue::new());
        let mut runner = Self { queue, results, stop, workers: Vec::new(), unfinished: 0 };
        let cores = process::cores_for(jobs);
        for job in 0..jobs {
            let worker = Worker {
                core: cores.get(job).copied(),
                queue: Arc::clone(&runner.queue),
                results: sender.clone(),
                stopped: stopped.clone(),
            };
            runner.workers.push(thread::Builder::new().spawn(move || worker.run())?);
        }
        Ok(runner)
    }

    /// Adds a game, with any bots, behind those that are waiting.
    pub fn submit(&mut self, game: GameSpec) {
        self.unfinished += 1;
        self.queue.push(game);
    }

    /// Returns how many games have been submitted and not yet given back.
    pub fn unfinished(&self) -> usize {
        self.unfinished
    }

    /// Waits briefly, and returns the games that have ended since the last call, which may be none.
    pub fn wait(&mut self) -> Result<Vec<FinishedGame>, ProcessError> {
        thread::sleep(BATCH_TIME);
        let first = self.results.recv_timeout(HEARTBEAT).ok();
        let finished: Vec<FinishedGame> =
            first.into_iter().chain(self.results.try_iter()).collect::<Result<_, _>>()?;
        self.unfinished -= finished.len();
        if finished.is_empty() && self.workers.iter().any(JoinHandle::is_finished) {
            // A worker reports its error before it ends, unless it has panicked.
            self.results.try_iter().try_for_each(|result| result.map(drop))?;
            panic!("a worker of the runner has died");
        }
        Ok(finished)
    }

    /// Lets the bots' processes exit by themselves, once every game has been given back.
    pub fn finish(mut self) {
        self.queue.close();
        self.join_workers();
    }

    /// Abandons the games in progress, and returns those that had ended already.
    pub fn abandon(mut self) -> Result<Vec<FinishedGame>, ProcessError> {
        self.stop.send_replace(());
        self.join_workers();
        self.results.try_iter().collect()
    }

    fn join_workers(&mut self) {
        for worker in self.workers.drain(..) {
            // A worker that has panicked has said so on stderr, and `wait` has passed it on.
            worker.join().ok();
        }
    }
}

impl Drop for Runner {
    fn drop(&mut self) {
        self.stop.send_replace(());
        self.join_workers();
    }
}

struct Worker {
    core: Option<usize>,
    queue: Arc<Queue>,
    results: Sender<WorkerResult>,
    stopped: watch::Receiver<()>,
}

impl Worker {
    /// Plays until the queue is closed, the runner stops it, or the arena fails.
    fn run(self) {
        if let Some(core) = self.core {
            process::pin_to(core);
        }
        let mut stopped = self.stopped.clone();
        let until_stopped = async {
            tokio::select! {
                biased;
                result = self.play_all() => result,
                _ = stopped.changed() => Ok(()),
            }
        };
        let result = match process::runtime() {
            Ok(runtime) => runtime.block_on(until_stopped),
            Err(error) => Err(error.into()),
        };
        if let Err(error) = result {
            self.results.send(Err(error)).ok();
        }
    }

    async fn play_all(&self) -> Result<(), ProcessError> {
        let mut player = GamePlayer::new()?;
        while let Some(spec) = self.next_game(&mut player).await {
            let record = player.play(&spec).await?;
            self.results.send(Ok(FinishedGame { spec, record })).ok();
        }
        player.pool.close().await;
        Ok(())
    }

    async fn next_game(&self, player: &mut GamePlayer) -> Option<GameSpec> {
        if let Some(spec) = self.queue.try_pop() {
            return Some(spec);
        }
        player.pool.freeze_idle();
        self.queue.pop().await
    }
}
