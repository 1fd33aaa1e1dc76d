//! What decides which games are played, and the loop that joins it to a runner.

use super::game_spec::{FinishedGame, GameSpec};
use super::workers::Runner;
use crate::execution::Cancellation;
use crate::execution::process::ProcessError;

/// How many games may wait for each job. Bots that answer at once play this many in some 50 ms,
/// which covers a pause of the calling thread for the disk.
const QUEUED_PER_JOB: usize = 512;

/// Proposes games and sees their results. It runs on the calling thread, so it may use the disk.
pub trait Scheduler {
    type Error: From<ProcessError>;

    /// Returns another game, or `None` if it wants none for now. It is asked again after every
    /// [`Scheduler::observe`], so it can hold games back until it has seen more results.
    fn next_game(&mut self) -> Option<GameSpec>;

    /// Takes the games that have just ended, in the order of their ending. It is called at least
    /// every 60 ms, with no games if none has ended.
    fn observe(&mut self, finished: Vec<FinishedGame>) -> Result<Decision, Self::Error>;
}

/// Whether a run goes on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    /// Until no game is being played and the scheduler proposes none.
    Continue,
    /// Now. The games in progress are abandoned.
    Stop,
}

/// Plays a scheduler's games, `jobs` at a time, until it has no more, it says to stop, or the run
/// is cancelled. Every game that ends is observed, unless an error ends the run: then the last few
/// may not be. When this returns, no process is left.
pub fn play<S: Scheduler>(
    scheduler: &mut S,
    jobs: usize,
    cancellation: &Cancellation,
) -> Result<(), S::Error> {
    let mut runner = Runner::start(jobs)?;
    while !cancellation.is_cancelled() {
        while runner.unfinished() < jobs * QUEUED_PER_JOB
            && let Some(game) = scheduler.next_game()
        {
            runner.submit(game);
        }
        if runner.unfinished() == 0 {
            runner.finish();
            return Ok(());
        }
        if scheduler.observe(runner.wait()?)? == Decision::Stop {
            break;
        }
    }
    scheduler.observe(runner.abandon()?).map(drop)
}

/// Plays a list of games, and returns those that ended. `should_stop` is asked many times a second,
/// with the games so far.
pub fn play_list(
    games: impl Iterator<Item = GameSpec>,
    jobs: usize,
    cancellation: &Cancellation,
    should_stop: impl FnMut(&[FinishedGame]) -> bool,
) -> Result<Vec<FinishedGame>, ProcessError> {
    let mut scheduler = ListScheduler { games, finished: Vec::new(), should_stop };
    play(&mut scheduler, jobs, cancellation)?;
    Ok(scheduler.finished)
}

struct ListScheduler<I, F> {
    games: I,
    finished: Vec<FinishedGame>,
    should_stop: F,
}

impl<I, F> Scheduler for ListScheduler<I, F>
where
    I: Iterator<Item = GameSpec>,
    F: FnMut(&[FinishedGame]) -> bool,
{
    type Error = ProcessError;

    fn next_game(&mut self) -> Option<GameSpec> {
        self.games.next()
    }

    fn observe(&mut self, finished: Vec<FinishedGame>) -> Result<Decision, ProcessError> {
        self.finished.extend(finished);
        Ok(if (self.should_stop)(&self.finished) { Decision::Stop } else { Decision::Continue })
    }
}
