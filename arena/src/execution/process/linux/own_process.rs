//! The calling process: its program, its parent and its orphans.

use std::io;
use std::path::PathBuf;

use rustix::process::{self, Signal};

/// This very binary, even if a build has replaced the file since it started.
pub fn own_program() -> PathBuf {
    "/proc/self/exe".into()
}

/// Makes this process the parent of every descendant whose own parent dies.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

/// Has the kernel kill this process when its parent dies.
pub fn die_with_parent() -> io::Result<()> {
    Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
}
