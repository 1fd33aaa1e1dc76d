//! A core of its own for each game, so that bots share theirs with no other game.

use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// One core for each job, or none if there are too few. Whole cores are used before their second
/// hardware threads. The list starts from the caller's core, which the kernel chose as a quiet
/// one, so that two arenas seldom pick the same.
pub fn cores_for(jobs: usize) -> Vec<usize> {
    let Ok(allowed) = sched_getaffinity(None) else { return Vec::new() };
    let mut cores: Vec<usize> = (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect();
    let here = sched_getcpu();
    cores.sort_by_cached_key(|&core| (is_second_thread(core), core < here, core));
    cores.get(..jobs).unwrap_or_default().to_vec()
}

/// Whether a lower-numbered CPU is another hardware thread of the same core.
fn is_second_thread(core: usize) -> bool {
    let path = format!("/sys/devices/system/cpu/cpu{core}/topology/thread_siblings_list");
    let Ok(siblings) = std::fs::read_to_string(path) else { return false };
    let first = siblings.trim().split([',', '-']).next();
    first != Some(&core.to_string())
}

/// Keeps the calling thread, and every process that it starts, on one core. If the core has been
/// taken away meanwhile, the thread stays free to move.
pub fn pin_to(core: usize) {
    let mut only = CpuSet::new();
    only.set(core);
    sched_setaffinity(None, &only).ok();
}
