//! Ends all the processes beneath this one, which has adopted their orphans.

use rustix::io::retry_on_intr;
use rustix::process::{self, Signal, WaitOptions};

use super::system;

pub(super) fn kill() {
    let mut doomed = system::children(process::getpid());
    while let Some(pid) = doomed.pop() {
        doomed.extend(system::children(pid));
        // The group too, if it leads one: that signal cannot be outrun by forking.
        process::kill_process_group(pid, Signal::KILL).ok();
        process::kill_process(pid, Signal::KILL).ok();
    }
}

/// Kills and reaps until no child is left. One that forks meanwhile is adopted, and dies next.
pub(super) fn end() {
    loop {
        kill();
        if retry_on_intr(|| process::wait(WaitOptions::empty())).is_err() {
            return;
        }
        while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
    }
}
