//! All that needs Linux. `plain_unix` offers the same functions.

mod bisection;
mod cores;
mod enclosure;
mod landlock_rules;
mod namespaces;
mod seccomp;
mod tree;

use std::io;
use std::path::PathBuf;

use rustix::process::{self, Signal};

pub use cores::{cores_for, pin_to};
pub use enclosure::Enclosure;
pub use landlock_rules::landlock_version;
pub use namespaces::unmount;
pub use tree::{census, children, cpu_time};

/// Whether memory limits are enforced on this system.
pub const WATCHES_MEMORY: bool = true;

/// This very binary, even if a build has replaced the file since it started.
pub fn own_program() -> PathBuf {
    "/proc/self/exe".into()
}

/// The memory that is available, or the limit of this process's container if that is less.
pub fn free_memory() -> u64 {
    use procfs::Current;
    let available = procfs::Meminfo::current().ok().and_then(|memory| memory.mem_available);
    let limits = ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
    let limits =
        limits.iter().filter_map(|path| std::fs::read_to_string(path).ok()?.trim().parse().ok());
    limits.chain(available).min().unwrap_or(4_000_000_000)
}

/// Makes this process the parent of every descendant whose own parent dies.
pub fn adopt_orphans() -> io::Result<()> {
    Ok(process::set_child_subreaper(Some(process::getpid()))?)
}

pub fn die_with_parent() -> io::Result<()> {
    Ok(process::set_parent_process_death_signal(Some(Signal::KILL))?)
}
