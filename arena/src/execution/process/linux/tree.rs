//! Reads a tree of processes from `/proc`. One that ends meanwhile is left out.

use std::time::Duration;

use procfs::process::Process;
use rustix::process::Pid;

use crate::domain::tournament::Memory;
use crate::execution::process::messages::Family;
use crate::execution::process::usage::{Census, MAX_PROCESSES, MAX_THREADS};

/// The children of all of a process's threads.
pub fn children(parent: Pid) -> Vec<Pid> {
    let threads = Process::new(parent.as_raw_pid()).and_then(|process| process.tasks());
    let children = threads
        .into_iter()
        .flatten()
        .flatten()
        .flat_map(|thread| thread.children().unwrap_or_default());
    children.filter_map(|child| Pid::from_raw(child as i32)).collect()
}

/// Counts everything beneath a keeper. It stops counting once there is too much.
pub fn census(family: &Family, limit: Option<Memory>) -> Census {
    let mut census = Census::default();
    let (mut resident, mut members) = (0, Vec::new());
    let ours = [Some(family.keeper), family.init].into_iter().flatten().filter_map(Pid::from_raw);
    let mut unseen: Vec<i32> = ours.flat_map(children).map(Pid::as_raw_pid).collect();
    unseen.retain(|&pid| Some(pid) != family.init);
    while let Some(pid) = unseen.pop().filter(|_| census.processes.len() <= MAX_PROCESSES) {
        let Ok(process) = Process::new(pid) else { continue };
        let Ok(stat) = process.stat() else { continue };
        census.processes.insert(pid, cpu_time(pid).unwrap_or_default());
        let reaped_ticks = (stat.cutime + stat.cstime).unsigned_abs();
        census.reaped += Duration::from_millis(reaped_ticks * 1000 / procfs::ticks_per_second());
        census.strays.extend((stat.pgrp != family.program).then_some(pid));
        let mut status = None;
        for thread in process.tasks().into_iter().flatten().flatten().take(MAX_THREADS + 1) {
            let wanted =
                thread.schedstat().map_or(0, |times| times.sum_exec_runtime + times.run_delay);
            census.threads.insert(thread.tid, Duration::from_nanos(wanted));
            census.demoted |= is_demoted(thread.tid);
            unseen.extend(thread.children().into_iter().flatten().map(|child| child as i32));
            // Any living thread knows the memory; the first may have ended before the others.
            status =
                status.or_else(|| thread.status().ok().filter(|status| status.vmrss.is_some()));
        }
        let (now, peak) =
            status.map_or((0, 0), |status| (status.vmrss.unwrap_or(0), status.vmhwm.unwrap_or(0)));
        resident += 1024 * now;
        census.memory = census.memory.max(1024 * peak);
        members.push((process, 1024 * now));
    }
    if members.len() > 1 && limit.is_some_and(|limit| resident > limit.0) {
        resident = members
            .iter()
            .map(|(process, resident)| proportional_size(process).unwrap_or(*resident))
            .sum();
    }
    census.memory = census.memory.max(resident);
    census
}

/// Resident bytes, with each shared page divided among those who share it. It is slow to read.
fn proportional_size(process: &Process) -> Option<u64> {
    process.smaps_rollup().ok()?.memory_map_rollup.0.first()?.extension.map.get("Pss").copied()
}

#[allow(unsafe_code, reason = "rustix has no sched_getscheduler")]
fn is_demoted(thread: i32) -> bool {
    let standing = |thread: i32| {
        let niceness = rustix::process::getpriority_process(Pid::from_raw(thread)).ok()?;
        // SAFETY: the call takes a number and touches no memory.
        Some((niceness, unsafe { libc::syscall(libc::SYS_sched_getscheduler, thread) }))
    };
    let is_idle = |policy| policy == libc::c_long::from(libc::SCHED_IDLE);
    standing(thread)
        .zip(standing(0))
        .is_some_and(|(its, ours)| its.0 > ours.0 || is_idle(its.1) && !is_idle(ours.1))
}

/// The CPU time of all of a process's threads, living and dead.
#[allow(unsafe_code, reason = "rustix cannot read another process's clock")]
pub fn cpu_time(pid: i32) -> Option<Duration> {
    // Linux's name for that clock. `clock_getcpuclockid` would spend a system call on checking it.
    let clock = (!pid << 3) | 2;
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call writes only to the local that it is given.
    let read = unsafe { libc::clock_gettime(clock, &mut time) == 0 };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
