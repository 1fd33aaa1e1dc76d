//! Ends all the processes beneath this one, which has adopted their orphans.

use rustix::io::retry_on_intr;
use rustix::process::{self, Signal, WaitOptions};

use crate::execution::process::system;

/// Sends SIGKILL to every descendant that exists now.
pub(super) fn kill() {
    let mut to_kill = system::children(process::getpid());
    while let Some(pid) = to_kill.pop() {
        to_kill.extend(system::children(pid));
        // The group too, if it leads one: that signal also reaches a process that is being forked.
        process::kill_process_group(pid, Signal::KILL).ok();
        process::kill_process(pid, Signal::KILL).ok();
    }
}

/// Kills and reaps until no child is left. One that is forked meanwhile is adopted, and dies next.
pub(super) fn kill_and_reap() {
    loop {
        kill();
        if retry_on_intr(|| process::wait(WaitOptions::empty())).is_err() {
            return;
        }
        reap_ended();
    }
}

/// Reaps the children that have ended. It never waits.
pub(super) fn reap_ended() {
    while let Ok(Some(_)) = process::wait(WaitOptions::NOHANG) {}
}
