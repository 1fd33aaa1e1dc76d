//! The one way in which a list of jobs is shared among threads, apart from games.
//!
//! It is not rayon, because these jobs must begin in their given order, block on other processes,
//! and report to the calling thread as they end.

use std::sync::{Mutex, MutexGuard, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

/// How often the calling thread is woken while no job ends.
const HEARTBEAT: Duration = Duration::from_millis(50);

/// Runs `work` on each job, on up to `threads` threads.
///
/// `receive` is called on this thread with each result, and with `None` at every heartbeat. Once it
/// fails, no more jobs are begun, and its error is returned when the running ones have ended.
pub fn run_in_parallel<J, R: Send, E>(
    jobs: impl Iterator<Item = J> + Send,
    threads: usize,
    work: impl Fn(J) -> R + Sync,
    mut receive: impl FnMut(Option<R>) -> Result<(), E>,
) -> Result<(), E> {
    let jobs = Mutex::new(jobs);
    let results = Mutex::new(Vec::new());
    let do_next_job = || {
        let Some(job) = lock(&jobs).next() else { return false };
        let result = work(job);
        lock(&results).push(result);
        true
    };
    let mut outcome = Ok(());
    run_workers(threads, &do_next_job, &mut || {
        let ended = std::mem::take(&mut *lock(&results));
        outcome = if ended.is_empty() {
            receive(None)
        } else {
            ended.into_iter().try_for_each(|result| receive(Some(result)))
        };
        outcome.is_ok()
    });
    outcome
}

/// Calls `do_next_job` on each thread, and `receive` on this one, until either returns false.
/// It is not generic, so that the code for threads is compiled only once.
fn run_workers(
    threads: usize,
    do_next_job: &(dyn Fn() -> bool + Sync),
    receive: &mut dyn FnMut() -> bool,
) {
    thread::scope(|scope| {
        let (job_ended, wake_ups) = mpsc::channel();
        for _ in 0..threads {
            let job_ended = job_ended.clone();
            // Sending fails once the receiver is dropped, which is how a failure stops the threads.
            scope.spawn(move || while do_next_job() && job_ended.send(()).is_ok() {});
        }
        drop(job_ended);
        while wake_ups.recv_timeout(HEARTBEAT) != Err(mpsc::RecvTimeoutError::Disconnected) {
            if !receive() {
                break;
            }
        }
    });
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_job_is_done_once_and_an_error_ends_an_endless_list() {
        let mut squares = Vec::new();
        let collect = |square: Option<u32>| {
            squares.extend(square);
            Ok::<(), ()>(())
        };
        run_in_parallel(1..=4, 3, |number| number * number, collect).unwrap();
        squares.sort_unstable();
        assert_eq!(squares, [1, 4, 9, 16]);

        let refuse = |_: Option<()>| Err("enough");
        assert_eq!(run_in_parallel(std::iter::repeat(()), 2, |()| (), refuse), Err("enough"));
    }
}
