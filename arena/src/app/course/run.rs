//! Imports, builds, screens, plays and marks a class.

use std::path::{Path, PathBuf};

use super::job::Job;
use super::marking::{Marking, write_marks};
use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::steps::{analysis, new_dated_folder};
use crate::domain::course::Course;
use crate::domain::games::Played;
use crate::storage::course::class_file;
use crate::storage::course::download::Download;
use crate::storage::journal;

/// How many pairs against each baseline are graded for the feedback. `arena analyze` grades all.
const ANALYSED_PAIRS: u32 = 2;

pub struct RunRequest {
    pub course: Course,
    pub downloads: Vec<PathBuf>,
    /// Where submissions are built.
    pub work: Option<PathBuf>,
    pub is_dry_run: bool,
    pub analyzes: bool,
}

pub struct Finished {
    pub folder: PathBuf,
    pub outcome: RunOutcome,
}

pub enum RunOutcome {
    /// A dry run, with the time that the games would take if there are any.
    Estimated(Option<String>),
    Marked(Marking),
    Cancelled,
}

pub fn run(request: RunRequest, context: &Context) -> Result<Finished, Error> {
    let mut course = request.course;
    let downloads =
        request.downloads.iter().map(|path| Download::open(path)).collect::<Result<Vec<_>, _>>()?;
    let folder = match &course.settings.out {
        Some(out) => out.clone(),
        None => new_dated_folder()?,
    };
    let job = Job {
        folder: &folder,
        work: request.work.as_deref(),
        sources: &request.downloads,
        context,
    };
    let played = job.play(&mut course, downloads, request.is_dry_run);
    if context.cancellation.is_cancelled() {
        return Ok(Finished { folder, outcome: RunOutcome::Cancelled });
    }
    let estimate = played?;
    if request.is_dry_run {
        return Ok(Finished { folder, outcome: RunOutcome::Estimated(estimate) });
    }
    if request.analyzes {
        analyze_first_games(&folder, course.settings.bots.len(), context)?;
    }
    let class = class_file::read(&folder)?.expect("the job has written the class");
    let outcome = RunOutcome::Marked(write_marks(class, &folder, context)?);
    Ok(Finished { folder, outcome })
}

fn analyze_first_games(folder: &Path, baselines: usize, context: &Context) -> Result<(), Error> {
    let Some(games) = journal::load_if_begun(folder)? else { return Ok(()) };
    let is_chosen = |game: &Played| {
        game.scheduled.round < ANALYSED_PAIRS && game.scheduled.pairing()[1] < baselines
    };
    let resources = context.solver_resources(None);
    analysis::solve_missing(
        folder,
        &games,
        is_chosen,
        analysis::DEFAULT_BUDGET,
        &resources,
        context,
    )
}
