//! All that needs Linux. `plain_unix` offers the same functions.

mod cores;
mod landlock_rules;
mod namespaces;
mod seccomp;
mod tree;

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use rustix::process::{self, Resource, Rlimit, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets};

pub use cores::{cores_for, pin_to};
pub use landlock_rules::landlock_version;
pub use namespaces::unmount;
pub use tree::{census, children, cpu_time};

use super::sandbox::{Confinement, SCRATCH_BYTES};
use super::usage::MAX_THREADS;

/// Whether memory limits are enforced on this system.
pub const WATCHES_MEMORY: bool = true;

const MAX_OPEN_FILES: u64 = 256;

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

/// The keeper's part of a sandbox. Returns the id of the namespace's process 1, if there is one.
pub fn prepare_sandbox(confinement: &Confinement, scratch: &Path) -> io::Result<Option<i32>> {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(scratch);
    made.map_err(in_layer("the scratch folder"))?;
    confinement
        .layers
        .namespaces
        .then(|| namespaces::create(scratch, confinement.loopback).map_err(in_layer("namespaces")))
        .transpose()
}

/// The program's part of a sandbox, done between fork and exec. Nothing can undo it.
pub fn enter_sandbox(confinement: &Confinement, scratch: &Path) -> io::Result<()> {
    let limit = |resource, most: u64| {
        let most =
            Some(process::getrlimit(resource).maximum.map_or(most, |allowed| allowed.min(most)));
        process::setrlimit(resource, Rlimit { current: most, maximum: most })
    };
    if confinement.layers.namespaces {
        namespaces::mount_own(scratch).map_err(in_layer("namespaces"))?;
        // Outside a user namespace, this would count all of the user's processes.
        limit(Resource::Nproc, 2 * MAX_THREADS as u64)?;
    }
    limit(Resource::Fsize, SCRATCH_BYTES)?;
    let none = CapabilitySet::empty();
    rustix::thread::set_no_new_privs(true)?;
    landlock_rules::enforce(confinement, scratch).map_err(in_layer("Landlock"))?;
    limit(Resource::Nofile, MAX_OPEN_FILES)?;
    rustix::thread::set_capabilities(
        None,
        CapabilitySets { effective: none, permitted: none, inheritable: none },
    )?;
    seccomp::enforce(confinement).map_err(in_layer("seccomp"))
}

fn in_layer<E: std::fmt::Display>(layer: &str) -> impl Fn(E) -> io::Error {
    move |error| io::Error::other(format!("{layer} failed: {error}"))
}
