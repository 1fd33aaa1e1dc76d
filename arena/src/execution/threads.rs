//! The one way in which a list of jobs is shared among threads, apart from games.
//!
//! It is not rayon, because these jobs must begin in their given order, block on other processes,
//! and report to the calling thread as they end.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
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
    let has_failed = AtomicBool::new(false);
    let next_job = || {
        if has_failed.load(Ordering::Relaxed) { None } else { jobs.lock().ok()?.next() }
    };
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for _ in 0..threads {
            let (sender, next_job, work) = (sender.clone(), &next_job, &work);
            scope.spawn(move || {
                while let Some(job) = next_job() {
                    sender.send(work(job)).ok();
                }
            });
        }
        drop(sender);
        loop {
            let result = match results.recv_timeout(HEARTBEAT) {
                Err(mpsc::RecvTimeoutError::Disconnected) => return Ok(()),
                received => received.ok(),
            };
            if let Err(error) = receive(result) {
                has_failed.store(true, Ordering::Relaxed);
                return Err(error);
            }
        }
    })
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
