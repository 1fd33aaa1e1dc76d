//! `arena course autograde`

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

use super::job::{Job, read_course};
use crate::cli::flags::TournamentFlags;
use crate::cli::output;
use crate::domain::course::Class;
use crate::execution::runner::Interrupt;
use crate::report::{self, terminal};
use crate::storage::course::download::Download;
use crate::storage::files;

/// Mark one submission against the baselines, for Gradescope's autograder
#[derive(Args)]
#[command(after_help = "\
Example:
  arena course autograde /autograder/submission --results /autograder/results/results.json")]
pub struct Autograde {
    /// The folder or zip that one student sent
    submission: PathBuf,
    /// The file to write
    #[arg(long, value_name = "FILE", default_value = "results.json")]
    results: PathBuf,
    /// The course file [default: course.toml, if there is one here]
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    #[command(flatten)]
    flags: TournamentFlags,
}

impl Autograde {
    pub fn run(self) -> anyhow::Result<()> {
        let mut course = read_course(self.course.as_deref())?;
        self.flags.apply(&mut course.settings);
        course.protocol = course.settings.protocol.take().or(course.protocol);
        (course.roster, course.sheet, course.settings.shard) = (None, None, None);
        course.scheme.bonuses.clear();
        course.scheme.overrides.clear();
        // Sending the same work again must not be a way to draw luckier openings.
        course.settings.rng_seed.get_or_insert(0);

        let scratch = tempfile::tempdir().context("cannot make a temporary folder")?;
        let folder = course.settings.out.clone().unwrap_or(scratch.path().to_owned());
        let (download, interrupt) =
            (Download::of_one(&self.submission, "submission")?, Interrupt::listen()?);
        Job { folder: &folder, work: None, sources: &[self.submission], interrupt: &interrupt }
            .play(&mut course, vec![download], false)?;
        interrupt.check()?;

        let class = Class::read(&folder)?.context("the course's record is gone")?;
        let results = crate::storage::journal::load_if_begun(&folder)?;
        let report = results.map(|results| crate::cli::report::of(results, &folder)).transpose()?;
        let forfeits = |report| terminal::forfeits(report, class.baselines);
        let forfeits = report.as_ref().map(forfeits).transpose()?.unwrap_or_default();
        let results = report.map(|report| report.results);
        let (mark, most) = (&class.marks(results.as_ref(), &[])[0], class.scheme.most());
        files::replace(&self.results, report::course::autograder_json(mark, most, &forfeits))?;
        output::print(format!(
            "{} of {most} marks, written to {}.\n",
            mark.total(),
            self.results.display()
        ))
    }
}
