//! Where and how fast a job runs. None of this changes a game or a value.

use std::path::PathBuf;

use kalah::solver::Resources;

use crate::execution::process;
use crate::storage::files;

#[derive(Clone, Debug)]
pub struct Venue {
    /// How many games, or threads of the solver, run at once.
    pub jobs: usize,
    /// Where endgame tables are kept.
    pub cache: PathBuf,
    /// What a sandbox hides besides the other bots and the cache.
    pub private: Vec<PathBuf>,
}

impl Venue {
    pub fn new(jobs: Option<u32>, cache: Option<PathBuf>) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            jobs: jobs.map_or_else(cores, |jobs| jobs as usize),
            cache: cache.unwrap_or_else(files::default_cache),
            private: Vec::new(),
        }
    }

    /// All that no sandboxed bot may read, apart from other bots.
    pub fn hidden(&self) -> impl Iterator<Item = PathBuf> {
        self.private.iter().chain([&self.cache]).cloned()
    }

    /// What the solver may use: `memory`, or else three quarters of what is free.
    pub fn resources(&self, memory: Option<u64>) -> Resources {
        let memory = memory.unwrap_or_else(|| process::free_memory() / 4 * 3);
        Resources { cache: Some(self.cache.clone()), memory, threads: self.jobs, budget: None }
    }
}
