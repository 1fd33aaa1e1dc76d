//! Gives each submission of a class its verdict.

use std::collections::HashMap;

use super::builder::{BuildJob, SubmissionBuilder};
use crate::app::error::Error;
use crate::app::event::Progress;
use crate::domain::course::{Class, Repair, Status, Submission, Verdict};
use crate::execution::threads::run_in_parallel;

/// Builds and screens every submission that is to play, as many at once as there are jobs.
/// `earlier` are the submissions of the folder's last run.
pub(super) fn decide(
    class: &mut Class,
    earlier: &[Submission],
    builder: &SubmissionBuilder<'_>,
) -> Result<(), Error> {
    let jobs = jobs(class, earlier);
    let context = builder.context;
    let total = jobs.len() as u64;
    let mut verdicts = Vec::<(usize, Verdict)>::new();
    let step = context.begin_step();
    let build = |(index, job)| (index, builder.verdict(job));
    run_in_parallel(jobs.into_iter(), context.jobs, build, |finished| {
        context.cancellation.check()?;
        if let Some((index, verdict)) = finished {
            verdicts.push((index, verdict?));
        }
        step.report(Progress::Submissions { done: verdicts.len() as u64, total });
        Ok::<(), Error>(())
    })?;
    for (index, verdict) in verdicts {
        class.submissions[index].verdict = verdict;
    }
    Ok(())
}

/// Returns each job with its submission's index. One that could not be unpacked has its verdict.
fn jobs<'a>(class: &'a Class, earlier: &'a [Submission]) -> Vec<(usize, BuildJob<'a>)> {
    let earlier: HashMap<&str, &Submission> =
        earlier.iter().map(|it| (it.id.as_str(), it)).collect();
    let authors = class.students_by_submission();
    let mut jobs = Vec::new();
    for (index, submission) in class.submissions.iter().enumerate() {
        if submission.is_excluded || submission.hash.is_empty() {
            continue;
        }
        let id = submission.id.as_str();
        let repair = authors[id].iter().find_map(|author| author.decisions.repair.as_ref());
        let same = earlier.get(id).filter(|old| {
            old.hash == submission.hash
                && old.verdict.status != Status::Missing
                && old.verdict.repair.as_ref().map(Repair::changes) == repair.map(Repair::changes)
        });
        jobs.push((
            index,
            BuildJob { earlier: same.map(|old| &old.verdict), ..BuildJob::new(submission, repair) },
        ));
    }
    jobs
}
