//! How a long job is followed, limited and stopped from outside.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::bounds::Bounds;

/// The job was stopped, or its budget is spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stopped;

/// What a job is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Stage {
    /// Nothing to report yet.
    #[default]
    Starting,
    /// Another process is building the table.
    Waiting,
    /// The endgame table has reached the first number of seeds, of the second.
    Building(u8, u8),
    /// This much is proved of the value that was asked for.
    Searching(Bounds),
}

/// How far a job has got, and whether it must stop. The job and whoever waits for it share this.
#[derive(Debug, Default)]
pub struct Monitor {
    deadline: Option<Instant>,
    stopped: Arc<AtomicBool>,
    nodes: AtomicU64,
    stage: Mutex<Stage>,
}

impl Monitor {
    /// A job that stops by itself after `budget`, if there is one.
    pub fn new(budget: Option<Duration>) -> Self {
        Self { deadline: budget.map(|budget| Instant::now() + budget), ..Self::default() }
    }

    /// A part of this job, with a budget of its own. Stopping either stops both.
    pub fn part(&self, budget: Duration) -> Self {
        Self { stopped: self.stopped.clone(), ..Self::new(Some(budget)) }
    }

    /// Whether the job has been asked to stop.
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Relaxed)
    }

    /// Asks the job to stop.
    pub fn stop(&self) {
        self.stopped.store(true, Relaxed);
    }

    /// How many positions have been searched.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    /// What the job is doing.
    pub fn stage(&self) -> Stage {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn set_stage(&self, stage: Stage) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
    }

    pub(super) fn add_nodes(&self, nodes: u64) {
        self.nodes.fetch_add(nodes, Relaxed);
    }

    /// Whether the job has neither been stopped nor spent its budget.
    pub(super) fn may_continue(&self) -> bool {
        !self.is_stopped() && self.deadline.is_none_or(|end| Instant::now() < end)
    }
}
