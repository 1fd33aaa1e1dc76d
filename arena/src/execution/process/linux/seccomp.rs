//! The sandbox's layer for system calls: all that is not listed fails with `ENOSYS`, which is the
//! error that C libraries and runtimes know how to work around.
//!
//! Left out on purpose: sockets; leaving the process group; changing a file's mode, owner, times
//! or attributes, which Landlock does not guard; priorities and cores; memory that no process's
//! resident size would show; timers that could send a frozen program SIGCONT; and io_uring, ptrace,
//! keyrings, mounts and namespaces.

use std::collections::BTreeMap;

use libc::*;
use seccompiler::{BackendError, BpfProgram, SeccompAction, SeccompFilter, SeccompRule};
use seccompiler::{SeccompCmpArgLen::Dword, SeccompCmpOp, SeccompCondition};

use super::bisection::branch;
use super::landlock_rules::SCOPED;
use crate::execution::process::policy::SandboxPolicy;

#[rustfmt::skip]
const ALLOWED: &[c_long] = &[
    // Files that Landlock guards, and descriptors that are already open.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_close, SYS_close_range, SYS_lseek, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fstat, SYS_newfstatat,
    SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat, SYS_renameat2,
    SYS_linkat, SYS_symlinkat, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_flock, SYS_umask,
    // Memory.
    SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_membarrier,
    // Threads, children and signal handling.
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_prctl, SYS_sched_yield, SYS_rt_sigaction, SYS_rt_sigprocmask,
    SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait, SYS_rt_sigpending, SYS_sigaltstack,
    SYS_restart_syscall,
    // Waiting.
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    SYS_nanosleep, SYS_clock_nanosleep, SYS_setitimer, SYS_getitimer, SYS_timerfd_create,
    SYS_timerfd_settime,
    // Talking over a socket pair.
    SYS_sendto, SYS_recvfrom, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getsockopt,
    // Reading facts about the process and the system.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getpriority,
    SYS_getrusage, SYS_times, SYS_uname, SYS_sysinfo, SYS_getrandom, SYS_getcpu, SYS_clock_gettime,
    SYS_clock_getres, SYS_gettimeofday, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_max, SYS_sched_get_priority_min,
];

/// Older forms of the same calls, which newer architectures never had.
#[rustfmt::skip]
const LEGACY: &[c_long] = {
    #[cfg(target_arch = "x86_64")]
    { &[
        SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir, SYS_rmdir, SYS_unlink,
        SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_creat, SYS_dup2, SYS_pipe, SYS_poll,
        SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_pause, SYS_alarm, SYS_fork, SYS_vfork,
        SYS_arch_prctl, SYS_getpgrp, SYS_getrlimit, SYS_time,
    ] }
    #[cfg(not(target_arch = "x86_64"))]
    { &[] }
};

/// Calls that compilers cannot do without. For a build they do nothing, and report success.
const FAKED: &[c_long] = &[
    SYS_fchmod,
    SYS_fchmodat,
    SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    SYS_chmod,
];

const SIGNALS: &[c_long] = &[SYS_kill, SYS_tgkill, SYS_tkill];
const REFUSE: SeccompAction = SeccompAction::Errno(ENOSYS as u32);

/// For each call, the patterns of arguments that match. An empty list matches all arguments.
type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// The filters of one sandbox. A call must pass them all.
pub(super) struct Filters {
    compiled: Vec<BpfProgram>,
    /// Whether no other layer keeps the program's signals to itself.
    guards_signals: bool,
}

impl Filters {
    pub fn new(policy: &SandboxPolicy) -> Result<Self, BackendError> {
        let mut always = [ALLOWED, LEGACY, SIGNALS].concat();
        let mut sometimes = conditional()?;
        if policy.loopback {
            sometimes.insert(SYS_socket, one_of(0, &[AF_INET])?);
            always.extend([SYS_connect, SYS_setsockopt, SYS_getpeername, SYS_sendmsg]);
        }
        let mut compiled = Vec::new();
        if !policy.writable.is_empty() {
            let faked = FAKED.iter().map(|&call| (call, Vec::new())).collect();
            compiled.push(compile(faked, SeccompAction::Allow, SeccompAction::Errno(0))?);
            always.extend(FAKED);
        }
        compiled.push(branch(always, allow_all()?, allow_only(sometimes)?));
        let guards_signals = !policy.layers.namespaces && policy.layers.landlock < SCOPED;
        Ok(Self { compiled, guards_signals })
    }

    /// Applies the filters to the calling process.
    pub fn enforce(&self) -> Result<(), seccompiler::Error> {
        if self.guards_signals {
            seccompiler::apply_filter(&own_signals_only()?)?;
        }
        for filter in &self.compiled {
            seccompiler::apply_filter(filter)?;
        }
        Ok(())
    }
}

/// A filter that lets the calling process signal only itself and its group.
fn own_signals_only() -> Result<BpfProgram, BackendError> {
    let own = rustix::process::getpid().as_raw_pid();
    let rules = [(SYS_kill, one_of(0, &[0, own, -own])?), (SYS_tgkill, one_of(0, &[own])?)];
    Ok(branch(SIGNALS.to_vec(), allow_only(rules.into())?, allow_all()?))
}

/// The calls that are safe with some arguments.
fn conditional() -> Result<Rules, BackendError> {
    let new_spaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET | CLONE_PARENT;
    let fcntls =
        [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETLK, F_SETLK, F_SETLKW];
    let ioctls =
        [TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int);
    // Before its third version, Landlock lets a file be truncated by opening it to read.
    let opening =
        |flags| any_of(flags, &[(O_TRUNC, 0), (O_ACCMODE, O_WRONLY), (O_ACCMODE, O_RDWR)]);
    Ok(Rules::from([
        (SYS_openat, opening(2)?),
        #[cfg(target_arch = "x86_64")]
        (SYS_open, opening(1)?),
        (SYS_mmap, any_of(3, &[(MAP_SHARED, 0), (MAP_ANONYMOUS, 0)])?),
        (SYS_clone, any_of(0, &[(new_spaces, 0)])?),
        (SYS_prlimit64, one_of(0, &[0])?),
        (SYS_fcntl, one_of(1, &fcntls)?),
        (SYS_ioctl, one_of(1, &ioctls)?),
        // A datagram socket could write to any socket in the file system.
        (SYS_socketpair, any_of(1, &[(0xf, SOCK_STREAM), (0xf, SOCK_SEQPACKET)])?),
    ]))
}

/// Allows a call if an argument has one of these values.
fn one_of(argument: u8, values: &[c_int]) -> Result<Vec<SeccompRule>, BackendError> {
    any_of(argument, &values.iter().map(|&value| (-1, value)).collect::<Vec<_>>())
}

/// Allows a call if, for any mask and value, the masked argument has that value.
fn any_of(argument: u8, patterns: &[(c_int, c_int)]) -> Result<Vec<SeccompRule>, BackendError> {
    let bits = |number: c_int| u64::from(number as u32);
    let rule = |&(mask, value): &(c_int, c_int)| {
        let condition = SeccompCondition::new(
            argument,
            Dword,
            SeccompCmpOp::MaskedEq(bits(mask)),
            bits(value),
        )?;
        SeccompRule::new(vec![condition])
    };
    patterns.iter().map(rule).collect()
}

fn allow_all() -> Result<BpfProgram, BackendError> {
    compile(Rules::new(), SeccompAction::Allow, REFUSE)
}

fn allow_only(rules: Rules) -> Result<BpfProgram, BackendError> {
    compile(rules, REFUSE, SeccompAction::Allow)
}

/// A whole filter, which also kills a program that calls as another architecture does.
fn compile(
    rules: Rules,
    otherwise: SeccompAction,
    on_match: SeccompAction,
) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, otherwise, on_match, std::env::consts::ARCH.try_into()?)?.try_into()
}
