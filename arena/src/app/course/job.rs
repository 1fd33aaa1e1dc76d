//! The steps of a course from its downloads to its last game, which `run` and `autograde` share.

use std::path::{Path, PathBuf};

use super::estimate;
use super::intake::Intake;
use super::prepare::Workshop;
use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::event::Progress;
use crate::app::steps::{self, PreparedTournament, Purpose, ResultsFolder, solver};
use crate::domain::bad_input::BadInput;
use crate::domain::course::{Class, Course, Submission, schedule};
use crate::domain::games::Header;
use crate::domain::settings::BotOptions;
use crate::domain::text;
use crate::domain::tournament::{Bot, MAX_BOTS};
use crate::execution::threads::run_in_parallel;
use crate::report;
use crate::storage::course::download::Download;
use crate::storage::course::{GradeSheet, Roster, class_file};
use crate::storage::input::TextFile;
use crate::storage::journal;

/// The course's game, with the baselines as its bots and enough openings for the extra pairs.
pub fn baselines(
    course: &mut Course,
    earlier: &[Header],
    context: &Context,
) -> Result<PreparedTournament, Error> {
    course.settle()?;
    let mut settings = course.settings.clone();
    settings.pairs = Some(course.most_pairs().max(course.class_pairs));
    let mut prepared = steps::prepare(&settings, Purpose::Custom, earlier, context)?;
    let bots = &mut prepared.tournament.bots;
    for robot in bots.iter_mut().filter(|bot| bot.robot().is_some()) {
        robot.fresh = false;
    }
    course.check_thresholds(&bots.iter().map(|bot| bot.name.as_str()).collect::<Vec<_>>())?;
    Ok(prepared)
}

/// One run of a course in one results folder.
pub struct Job<'a> {
    pub folder: &'a Path,
    pub work: Option<&'a Path>,
    pub sources: &'a [PathBuf],
    pub context: &'a Context,
}

impl Job<'_> {
    /// Everything up to the last game. A dry run stops before the first, and returns the estimate.
    pub fn play(
        &self,
        course: &mut Course,
        downloads: Vec<Download>,
        is_dry: bool,
    ) -> Result<Option<String>, Error> {
        let earlier = class_file::read(self.folder)?;
        earlier.iter().for_each(|class| class.remind(course));
        let roster = course
            .roster
            .as_deref()
            .map(|path| Roster::parse(&TextFile::read(path)?))
            .transpose()?;
        course
            .sheet
            .as_deref()
            .map(|path| GradeSheet::read(path, course.sheet_column.as_deref()))
            .transpose()?;
        let out =
            std::path::absolute(self.folder).map_err(Error::cannot("find the current folder"))?;
        if let Some(source) = self
            .sources
            .iter()
            .find(|source| source.canonicalize().is_ok_and(|source| out.starts_with(source)))
        {
            return Err(BadInput::in_file(
                source,
                "holds the results folder. Choose an --out beside the submissions, not among them.",
            )
            .into());
        }
        let mut results = ResultsFolder::open(self.folder)?;
        if earlier.is_none() && !results.headers().is_empty() {
            return Err(BadInput::in_file(
                self.folder,
                "holds a tournament that is not a course. Choose another --out.",
            )
            .into());
        }
        let mut baselines = baselines(course, results.headers(), self.context)?;
        if baselines.tournament.sandbox.is_none() {
            self.context.notify(
                "Warning: without the sandbox, every submission and its build run with all of your own rights.",
            );
        }
        let work = self.work.map_or_else(|| self.folder.join("work"), Path::to_owned);
        std::fs::create_dir_all(&work).map_err(|error| BadInput::in_file(&work, error))?;
        baselines.private_paths.extend([self.folder.to_owned(), work.clone()]);
        baselines
            .private_paths
            .extend(self.sources.iter().chain(&course.roster).chain(&course.sheet).cloned());
        solver::prepare_perfect(&baselines, self.context)?;
        let field = &baselines.tournament;
        let workshop = Workshop {
            folder: work.canonicalize().map_err(|error| BadInput::in_file(&work, error))?,
            baselines: &baselines,
            options: BotOptions { protocol: course.protocol, ..course.settings.bot_options },
            context: self.context,
        };

        let submissions = self.gather(&workshop, downloads, earlier.as_ref(), course)?;
        let mut class =
            Class::of(course, field.bots.len(), Roster::join(roster, &submissions), submissions)?
                .going_on_from(earlier);
        self.context.notify(report::course::notices(&class).trim_end());
        let latest = results.headers().last().map(|header| &header.tournament);
        let tournament = schedule::tournament(field, course, &class.submissions, latest);
        if tournament.bots.len() == field.bots.len() {
            if !is_dry {
                class_file::write(&mut class, self.folder)?;
            }
            return Ok(None);
        }
        let mut prepared = baselines.with(tournament);
        prepared.check()?;
        prepared.resume_from(results.headers())?;
        let estimate =
            estimate::line(self.folder, &workshop, &prepared.tournament, &class, course)?;
        if is_dry {
            return Ok(Some(estimate));
        }
        self.context.notify(estimate);
        class_file::write(&mut class, self.folder)?;
        results.play(&prepared, self.context)?;
        self.context.cancellation.check()?;
        let extended = schedule::with_extra_pairs(&journal::load(self.folder)?, field, course);
        if extended != prepared.tournament {
            self.context
                .notify("Playing more games for those whose interval straddles a threshold.");
            results.play(&baselines.with(extended), self.context)?;
        }
        Ok(None)
    }

    /// Every submission, built and screened, in order of id. One that only an earlier run had stays.
    fn gather(
        &self,
        workshop: &Workshop<'_>,
        downloads: Vec<Download>,
        earlier: Option<&Class>,
        course: &Course,
    ) -> Result<Vec<Submission>, Error> {
        for download in downloads.iter().filter(|download| !download.strays.is_empty()) {
            let strays = text::list(&download.strays);
            self.context.notify(format!("Ignored, being nobody's submission: {strays}."));
        }
        let earlier = earlier.map_or(&[][..], |class| &class.submissions);
        let mut intake =
            Intake::new(downloads, earlier, &course.exclude, &self.context.cancellation)?;
        let kept = std::mem::take(&mut intake.kept);
        if intake.waiting().len() + kept.len() + workshop.baselines.tournament.bots.len() > MAX_BOTS
        {
            let most = text::count(MAX_BOTS, "bot");
            let cause = format!("a course takes at most {most}, the baselines included");
            return Err(BadInput::new(cause).into());
        }
        let is_baseline =
            |id: &&String| workshop.baselines.tournament.bots.iter().any(|bot| bot.name == **id);
        if let Some(name) = intake.waiting().find(is_baseline) {
            let cause = format!(
                "a submission and a baseline are both called `{name}`. Rename the baseline, as in \"staff-{name}={name}\"."
            );
            return Err(BadInput::new(cause).into());
        }
        if !kept.is_empty() {
            let ids = text::list(kept.iter().map(|old| &old.id));
            self.context
                .notify(format!("Kept from an earlier run, since nothing newer came: {ids}."));
        }
        let is_gone = |old: &&Submission| {
            old.bot.iter().filter_map(Bot::command).any(|command| !command.folder.is_dir())
        };
        if let Some(old) = kept.iter().find(is_gone) {
            return Err(BadInput::new(format!(
                "the build of `{}` is gone or has moved. Name its download too.",
                old.id
            ))
            .into());
        }
        let mut submissions = prepare_all(workshop, intake)?;
        submissions.extend(kept);
        submissions.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(submissions)
    }
}

/// Builds and screens the new submissions, as many at once as there are jobs.
fn prepare_all(workshop: &Workshop<'_>, mut intake: Intake) -> Result<Vec<Submission>, Error> {
    let context = workshop.context;
    let total = intake.waiting().len() as u64;
    let waiting =
        std::iter::from_fn(|| intake.take()).take_while(|_| !context.cancellation.is_cancelled());
    let step = context.begin_step();
    let mut submissions = Vec::new();
    run_in_parallel(
        waiting,
        context.jobs,
        |(sent, files)| workshop.prepare(sent, files),
        |prepared| {
            submissions.extend(prepared.transpose()?);
            step.report(Progress::Submissions { done: submissions.len() as u64, total });
            Ok::<(), Error>(())
        },
    )?;
    context.cancellation.check()?;
    Ok(submissions)
}
