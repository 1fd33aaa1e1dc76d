//! The steps of a course from its downloads to its last game, which `run` and `autograde` share.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use kalah::solver::Watch;

use super::estimate;
use crate::app::config::{self, BotOptions, Purpose, Settings};
use crate::app::course::{Intake, Workshop};
use crate::cli::output::{self, Meter};
use crate::cli::session::{self, Session};
use crate::cli::solving;
use crate::domain::bad_input::BadInput;
use crate::domain::course::{Class, Course, Submission, schedule};
use crate::domain::games::Header;
use crate::domain::text;
use crate::domain::tournament::{Bot, MAX_BOTS, Tournament};
use crate::execution::runner::Interrupt;
use crate::report;
use crate::storage::course::download::Download;
use crate::storage::course::{GradeSheet, Roster};
use crate::storage::input::TextFile;
use crate::storage::journal::Journal;

pub const COURSE_FILE: &str = "course.toml";

pub fn read_course(path: Option<&Path>) -> Result<Course, BadInput> {
    let nearby = Some(Path::new(COURSE_FILE)).filter(|nearby| path.is_none() && nearby.is_file());
    Course::read(
        path.or(nearby.inspect(|nearby| output::tell(format!("Using {}.", nearby.display())))),
    )
}

/// The course's game, with the baselines as its bots and enough openings for the extra pairs.
pub fn baselines(course: &mut Course, earlier: &[Header]) -> anyhow::Result<Tournament> {
    course.settle()?;
    let mut settings: Settings = course.settings.clone();
    settings.pairs = Some(course.most_pairs().max(course.class_pairs));
    let mut field = config::resolve(&settings, Purpose::Field, earlier, &mut output::tell)?;
    field.bots.iter_mut().filter(|bot| bot.robot().is_some()).for_each(|robot| robot.fresh = false);
    course.check_thresholds(&field.bots.iter().map(|bot| bot.name.as_str()).collect::<Vec<_>>())?;
    Ok(field)
}

/// One run of a course in one results folder.
pub struct Job<'a> {
    pub folder: &'a Path,
    pub work: Option<&'a Path>,
    pub sources: &'a [PathBuf],
    pub interrupt: &'a Interrupt,
}

impl Job<'_> {
    /// Everything up to the last game.
    pub fn play(
        &self,
        course: &mut Course,
        downloads: Vec<Download>,
        is_dry: bool,
    ) -> anyhow::Result<()> {
        let earlier = Class::read(self.folder)?;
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
        let out = std::path::absolute(self.folder)?;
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
        let journal = Journal::open(self.folder)?;
        if earlier.is_none() && !journal.headers.is_empty() {
            return Err(BadInput::in_file(
                self.folder,
                "holds a tournament that is not a course. Choose another --out.",
            )
            .into());
        }
        let field = baselines(course, &journal.headers)?;
        config::check_continuity(&field, &journal.headers)?;
        if field.sandbox.is_none() {
            output::tell(
                "Warning: without the sandbox, every submission and its build run with all of your own rights.",
            );
        }
        let work = self.work.map_or_else(|| self.folder.join("work"), Path::to_owned);
        std::fs::create_dir_all(&work).map_err(|error| BadInput::in_file(&work, error))?;
        let mut venue = course.settings.venue();
        venue.private.extend(
            [self.folder, &work]
                .map(Path::to_owned)
                .into_iter()
                .chain(self.sources.iter().chain(&course.roster).chain(&course.sheet).cloned()),
        );
        session::prepare_perfect(&field, &venue, self.interrupt)?;
        let options = BotOptions { protocol: course.protocol, ..course.settings.defaults() };
        let workshop = Workshop {
            folder: work.canonicalize()?,
            field: &field,
            options,
            venue: &venue,
            interrupt: self.interrupt,
        };

        let submissions = self.gather(&workshop, downloads, earlier.as_ref(), course)?;
        let mut class =
            Class::of(course, field.bots.len(), Roster::join(roster, &submissions), submissions)?
                .going_on_from(earlier);
        output::tell(report::course::notices(&class).trim_end());
        let latest = journal.headers.last().map(|header| &header.tournament);
        let tournament = schedule::tournament(&field, course, &class.submissions, latest);
        if tournament.bots.len() == field.bots.len() {
            return if is_dry { Ok(()) } else { Ok(class.write(self.folder)?) };
        }
        let tournament = config::go_on_from(&journal.headers, tournament)?;
        let estimate = estimate::line(self.folder, &workshop, &tournament, &class, course)?;
        if is_dry {
            return output::print(estimate + "\n");
        }
        output::tell(estimate);
        class.write(self.folder)?;
        let mut session = Session::in_journal(self.folder, journal, tournament)?;
        session.play(&venue, self.interrupt)?;
        self.interrupt.check()?;
        let extended = schedule::with_extra_pairs(
            &crate::storage::journal::load(self.folder)?,
            &field,
            course,
        );
        if extended != *session.tournament() {
            output::tell("Playing more games for those whose interval straddles a threshold.");
            session.extend(extended)?;
            session.play(&venue, self.interrupt)?;
        }
        Ok(())
    }

    /// Every submission, built and screened, in order of id. One that only an earlier run had stays.
    fn gather(
        &self,
        workshop: &Workshop<'_>,
        downloads: Vec<Download>,
        earlier: Option<&Class>,
        course: &Course,
    ) -> anyhow::Result<Vec<Submission>> {
        for download in downloads.iter().filter(|download| !download.strays.is_empty()) {
            let strays = text::list(&download.strays);
            output::tell(format!("Ignored, being nobody's submission: {strays}."));
        }
        let earlier = earlier.map_or(&[][..], |class| &class.submissions);
        let mut intake = Intake::new(downloads, earlier, &course.exclude, self.interrupt)?;
        let kept = std::mem::take(&mut intake.kept);
        if intake.waiting().len() + kept.len() + workshop.field.bots.len() > MAX_BOTS {
            let most = text::count(MAX_BOTS, "bot");
            let cause = format!("a course takes at most {most}, the baselines included");
            return Err(BadInput::new(cause).into());
        }
        let is_baseline = |id: &&String| workshop.field.bots.iter().any(|bot| bot.name == **id);
        if let Some(name) = intake.waiting().find(is_baseline) {
            let cause = format!(
                "a submission and a baseline are both called `{name}`. Rename the baseline, as in \"staff-{name}={name}\"."
            );
            return Err(BadInput::new(cause).into());
        }
        if !kept.is_empty() {
            let ids = text::list(kept.iter().map(|old| &old.id));
            output::tell(format!("Kept from an earlier run, since nothing newer came: {ids}."));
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
fn prepare_all(workshop: &Workshop<'_>, intake: Intake) -> anyhow::Result<Vec<Submission>> {
    let (total, watch) = (intake.waiting().len() as u64, Watch::default());
    let intake = Mutex::new(intake);
    let next = || intake.lock().ok().filter(|_| !watch.is_stopped())?.take();
    let job = |done: &std::sync::mpsc::Sender<_>| {
        let work = || {
            std::iter::from_fn(next).try_for_each(|(sent, files)| {
                done.send(workshop.prepare(sent, files)).map_err(drop)
            })
        };
        std::thread::scope(|scope| (0..workshop.venue.jobs).for_each(|_| drop(scope.spawn(work))));
    };
    let (mut meter, mut submissions) = (Meter::new("submission"), Vec::new());
    solving::beside(&watch, workshop.interrupt, job, |prepared| {
        submissions.extend(prepared.transpose()?);
        meter.show(submissions.len() as u64, total, || ", building and screening".to_owned());
        anyhow::Ok(())
    })?;
    workshop.interrupt.check()?;
    Ok(submissions)
}
