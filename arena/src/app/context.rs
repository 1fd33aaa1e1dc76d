//! What every use case is given besides its request. None of it changes a game or a value.

use std::path::PathBuf;

use kalah::solver::Resources;

use super::event::{Event, Progress};
use crate::execution::{Cancellation, process};
use crate::storage::files;

/// Where and how fast a use case runs, who hears from it, and whether it should stop.
pub struct Context {
    pub cancellation: Cancellation,
    /// How many games, builds or threads of the solver run at once.
    pub jobs: usize,
    /// Where builds and endgame tables are kept.
    pub cache: PathBuf,
    /// The command line that results record as their origin.
    pub command: Vec<String>,
    /// Files that the front end writes, which are no part of a bot whose folder they are in.
    pub output_files: Vec<PathBuf>,
    events: Box<dyn Fn(Event) + Send + Sync>,
}

impl Context {
    /// By default there is a job for each core, and the cache is the user's.
    pub fn new(
        jobs: Option<u32>,
        cache: Option<PathBuf>,
        events: impl Fn(Event) + Send + Sync + 'static,
    ) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            cancellation: Cancellation::default(),
            jobs: jobs.map_or_else(cores, |jobs| jobs as usize),
            cache: cache.unwrap_or_else(files::default_cache),
            command: Vec::new(),
            output_files: Vec::new(),
            events: Box::new(events),
        }
    }

    pub(super) fn send(&self, event: Event) {
        (self.events)(event);
    }

    /// Sends an [`Event::Notice`].
    pub(super) fn notify(&self, notice: impl Into<String>) {
        self.send(Event::Notice(notice.into()));
    }

    /// Begins a long step, which ends when the returned value is dropped.
    pub(super) fn begin_step(&self) -> Step<'_> {
        Step(self)
    }

    /// Returns what the solver may use: `memory`, or else three quarters of what is free.
    pub(super) fn solver_resources(&self, memory: Option<u64>) -> Resources {
        let memory = memory.unwrap_or_else(|| process::free_memory() / 4 * 3);
        Resources { cache: Some(self.cache.clone()), memory, threads: self.jobs, budget: None }
    }
}

/// A long step whose progress is being sent.
pub(super) struct Step<'a>(&'a Context);

impl Step<'_> {
    pub fn report(&self, progress: Progress) {
        self.0.send(Event::Progress(progress));
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        self.0.send(Event::ProgressEnded);
    }
}
