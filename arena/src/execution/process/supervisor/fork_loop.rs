//! The launcher process, which forks a supervisor for each program.

use std::io;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::descendants;
use super::supervise::supervise;
use crate::execution::process::events::SupervisorEvent;
use crate::execution::process::{descriptors, scratch, system};

/// Forks a supervisor for each socket that arrives on stdin. When the arena closes stdin or dies,
/// this kills every process and deletes every scratch folder.
pub fn run_launcher() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        // Unlike ignoring a signal, a handler that does nothing is not inherited by the bots.
        signal_hook::flag::register(signal, Arc::default())?;
    }
    system::adopt_orphans()?;
    let scratch_root = scratch_root();
    for number in 0u64.. {
        let Ok(Some([socket])) = descriptors::receive(io::stdin()) else { break };
        descendants::reap_ended();
        fork_supervisor(&UnixStream::from(socket), &scratch_root.join(number.to_string()));
    }
    descendants::kill_and_reap();
    scratch::remove(&scratch_root);
    Ok(())
}

/// A folder whose name nobody can guess. It is made only if a sandbox needs it.
fn scratch_root() -> PathBuf {
    let launcher = rustix::process::getpid();
    let secret = getrandom::u64().unwrap_or_default();
    std::env::temp_dir().join(format!("arena-scratch-{launcher}-{secret:x}"))
}

#[allow(unsafe_code, reason = "fork has no safe form")]
fn fork_supervisor(socket: &UnixStream, scratch: &Path) {
    // SAFETY: the launcher has one thread.
    match unsafe { libc::fork() } {
        -1 => SupervisorEvent::Failed(io::Error::last_os_error().to_string()).send(socket),
        0 => {
            supervise(socket, scratch);
            // SAFETY: a supervisor has nothing left to flush or drop.
            unsafe { libc::_exit(0) }
        }
        _ => {}
    }
}
