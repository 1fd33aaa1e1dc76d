//! Grades every move in a results folder against perfect play.

use std::path::PathBuf;
use std::time::Duration;

use super::context::Context;
use super::error::Error;
use super::report::{self, FolderReport};
use super::steps::analysis;
use crate::storage::journal;

pub struct Request {
    pub folder: PathBuf,
    /// The time allowed for one position.
    pub budget: Option<Duration>,
    /// The most bytes that the solver may use.
    pub memory: Option<u64>,
}

/// Solves what is not solved yet, and writes the folder's report again, also after a cancellation.
pub fn analyze(request: &Request, context: &Context) -> Result<FolderReport, Error> {
    let games = journal::load(&request.folder)?;
    let budget = request.budget.unwrap_or(analysis::DEFAULT_BUDGET);
    let resources = context.solver_resources(request.memory);
    analysis::solve_missing(&request.folder, &games, |_| true, budget, &resources, context)?;
    drop(games);
    report::write(&request.folder, context)
}
