//! Marks one submission against the baselines, for Gradescope's autograder.

use std::path::PathBuf;

use super::job::Job;
use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::steps::derived_files;
use crate::domain::course::Course;
use crate::report::{self, terminal};
use crate::storage::course::class_file;
use crate::storage::course::download::Download;
use crate::storage::{files, journal};

pub struct AutogradeRequest {
    pub course: Course,
    pub submission: PathBuf,
    /// The file to write.
    pub results: PathBuf,
}

/// Returns the mark and the maximum mark.
pub fn autograde(request: AutogradeRequest, context: &Context) -> Result<(f64, f64), Error> {
    let mut course = request.course;
    (course.roster, course.sheet, course.settings.shard) = (None, None, None);
    course.scheme.bonuses.clear();
    course.scheme.overrides.clear();
    // Sending the same work again must not be a way to draw luckier openings.
    course.settings.rng_seed.get_or_insert(0);

    let scratch = tempfile::tempdir().map_err(Error::cannot("make a temporary folder"))?;
    let folder = course.settings.out.clone().unwrap_or(scratch.path().to_owned());
    let download = Download::of_one(&request.submission, "submission")?;
    let job = Job { folder: &folder, work: None, sources: &[request.submission], context };
    job.play(&mut course, vec![download], false)?;
    context.cancellation.check()?;

    let class = class_file::read(&folder)?.expect("the job has written the class");
    let games = journal::load_if_begun(&folder)?;
    let report = games.map(|games| derived_files::report_on(games, &folder)).transpose()?;
    let forfeits = report.as_ref().map(|report| terminal::forfeits(report, class.baselines));
    let forfeits = forfeits.transpose()?.unwrap_or_default();
    let mark = &class.marks(report.as_ref().map(|report| &report.results), &[])[0];
    let maximum = class.scheme.most();
    files::replace(&request.results, report::course::autograder_json(mark, maximum, &forfeits))?;
    Ok((mark.total(), maximum))
}
