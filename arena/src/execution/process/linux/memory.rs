//! How much memory the machine has to give.

use std::fs;

use super::proc_files;

/// Whether memory limits are enforced on this system.
pub const WATCHES_MEMORY: bool = true;

/// Where a container's limit is, with version 2 and version 1 of cgroups.
const CGROUP_LIMITS: [&str; 2] =
    ["/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"];
/// What is assumed if nothing can be read.
const LOW_ESTIMATE: u64 = 4_000_000_000;

/// The bytes that are available, or the limit of this process's container if that is less.
pub fn free_memory() -> u64 {
    let available = proc_files::available_memory();
    let limits = CGROUP_LIMITS.into_iter().filter_map(read_number);
    limits.chain(available).min().unwrap_or(LOW_ESTIMATE)
}

fn read_number(path: &str) -> Option<u64> {
    fs::read_to_string(path).ok()?.trim().parse().ok()
}
