//! Runs one function on several threads at once.
//!
//! No thread pool is needed. The threads of a search all walk the same tree, so there are no tasks
//! to hand out, and each question says how many threads it may use.

use std::thread;

/// Calls `work` on `count` threads, of which the caller's is one, and waits for them all.
pub(super) fn run(count: usize, work: &(dyn Fn() + Sync)) {
    thread::scope(|scope| {
        for _ in 1..count {
            scope.spawn(work);
        }
        work();
    });
}
