//! What a program's whole tree of processes uses, and the limits on it.

use std::fmt;
use std::time::Duration;

use bytesize::ByteSize;
use rustc_hash::FxHashMap;

use super::messages::Family;
use super::{scratch, system};
use crate::domain::tournament::Memory;

pub(super) const MAX_PROCESSES: usize = 64;
pub(super) const MAX_THREADS: usize = 512;

/// One look at a tree of processes.
#[derive(Clone, Debug, Default)]
pub struct Census {
    /// Each process's CPU time.
    pub(super) processes: FxHashMap<i32, Duration>,
    /// The CPU time of the children that these processes have reaped.
    pub(super) reaped: Duration,
    /// Each thread's time on a core or in the queue for one.
    pub(super) threads: FxHashMap<i32, Duration>,
    /// The processes that have left the program's group.
    pub(super) strays: Vec<i32>,
    /// Resident bytes: of all together now, or of one at its peak if that is more.
    pub(super) memory: u64,
    /// Whether any thread has lowered its own priority.
    pub(super) demoted: bool,
}

/// A limit that a program has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Excess {
    Memory { used: u64, limit: Memory },
    Scratch,
    Processes,
}

/// The running account of one program.
pub struct Usage {
    pub(super) family: Family,
    limit: Option<Memory>,
    pub(super) latest: Census,
    /// The CPU time of the processes that were seen and have since ended.
    departed: Duration,
    /// The most resident bytes seen.
    pub peak_memory: u64,
}

impl Usage {
    pub(super) fn new(family: Family, limit: Option<Memory>) -> Self {
        let processes = [(family.program, Duration::ZERO)].into_iter().collect();
        let latest = Census { processes, ..Census::default() };
        Self { family, limit, latest, departed: Duration::ZERO, peak_memory: 0 }
    }

    /// Looks at the whole tree, which takes about a tenth of a millisecond for each process.
    pub fn inspect(&mut self) -> Result<(), Excess> {
        let census = system::census(&self.family, self.limit);
        let gone =
            self.latest.processes.iter().filter(|(pid, _)| !census.processes.contains_key(pid));
        self.departed += gone.map(|(_, &cpu)| cpu).sum();
        self.peak_memory = self.peak_memory.max(census.memory);
        self.latest = census;
        let Census { processes, threads, memory: used, .. } = &self.latest;
        match self.limit {
            _ if processes.len() > MAX_PROCESSES || threads.len() > MAX_THREADS => {
                Err(Excess::Processes)
            }
            Some(limit) if *used > limit.0 => Err(Excess::Memory { used: *used, limit }),
            _ if self.family.scratch.as_deref().is_some_and(scratch::is_overfull) => {
                Err(Excess::Scratch)
            }
            _ => Ok(()),
        }
    }

    /// The tree's CPU time as of the last look.
    pub(super) fn cpu(&self) -> Duration {
        self.latest.processes.values().sum::<Duration>() + self.departed.max(self.latest.reaped)
    }

    /// The tree's CPU time now, asking only the processes that are already known.
    pub fn cpu_now(&mut self) -> Duration {
        for (&pid, cpu) in &mut self.latest.processes {
            *cpu = system::cpu_time(pid).unwrap_or(*cpu);
        }
        self.cpu()
    }
}

impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = |bytes| ByteSize(bytes).display().si();
        match *self {
            Self::Memory { used, limit } => {
                write!(f, "It used {} of memory, and the limit is {limit}.", size(used))
            }
            Self::Scratch => {
                let (bytes, files) = (size(scratch::MAX_BYTES), scratch::MAX_FILES);
                write!(f, "Its scratch folder passed the limit of {bytes} or {files} files.")
            }
            Self::Processes => {
                write!(f, "It ran more than {MAX_PROCESSES} processes or {MAX_THREADS} threads.")
            }
        }
    }
}
