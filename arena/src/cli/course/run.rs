//! `arena course run`

use std::path::PathBuf;

use clap::Args;

use super::job::{Job, read_course};
use crate::cli::flags::TournamentFlags;
use crate::cli::{analyze, session, slurm};
use crate::domain::bad_input::BadInput;
use crate::domain::course::Course;
use crate::execution::runner::Interrupt;
use crate::storage::course::download::Download;

/// Import, build, screen, play and mark a class
///
/// Running it again with the same --out plays only what is new, and shows which marks changed.
#[derive(Args)]
#[command(after_help = "\
Without a course file: 50 pairs against each of easy, normal and hard, one pair against each
classmate, 100ms a move, in the sandbox.

Examples:
  arena course run submissions.zip --out marking --dry-run
  arena course run submissions.zip --out marking --roster roster.csv --sheet grades.csv
  arena course run submissions.zip late/ --out marking")]
pub struct Run {
    /// A folder or zip with an entry for each student, or a download from Moodle, Canvas or
    /// Gradescope. A later one replaces a student's earlier work
    #[arg(value_name = "SUBMISSIONS", required = true)]
    downloads: Vec<PathBuf>,
    /// The course file [default: course.toml, if there is one here]
    #[arg(long, value_name = "FILE")]
    course: Option<PathBuf>,
    /// The students: a CSV file with a column id, and perhaps name and group
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// A sheet from Moodle or Canvas, to be filled in as upload.csv
    #[arg(long, value_name = "FILE")]
    sheet: Option<PathBuf>,
    /// How the title of the sheet's column for the mark begins
    #[arg(long, value_name = "TITLE")]
    sheet_column: Option<String>,
    /// Let each student meet this many classmates, an even number, and not all
    #[arg(long, value_name = "N")]
    opponents: Option<u32>,
    /// Stop after building, screening and estimating the time
    #[arg(long)]
    dry_run: bool,
    /// Grade each student's first games against perfect play, for their feedback
    #[arg(long)]
    analyze: bool,
    /// Where submissions are built. Shards may share it [default: work, in the results folder]
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    #[command(flatten)]
    flags: TournamentFlags,
}

/// How many pairs against each baseline `--analyze` grades. `arena analyze` grades all.
const ANALYSED_PAIRS: u32 = 2;

impl Run {
    /// The course file, with the flags applied.
    pub fn course(&self) -> Result<Course, BadInput> {
        let mut course = read_course(self.course.as_deref())?;
        self.flags.clone().apply(&mut course.settings);
        course.protocol = course.settings.protocol.take().or(course.protocol);
        course.roster = self.roster.clone().or(course.roster);
        course.sheet = self.sheet.clone().or(course.sheet);
        course.sheet_column = self.sheet_column.clone().or(course.sheet_column);
        course.opponents = self.opponents.or(course.opponents);
        Ok(course)
    }

    pub fn run(self) -> anyhow::Result<()> {
        let mut course = self.course()?;
        slurm::take_shard(&mut course.settings)?;
        let downloads = self
            .downloads
            .iter()
            .map(|path| Download::open(path))
            .collect::<Result<Vec<_>, _>>()?;
        let folder = course.settings.out.clone().map_or_else(session::dated_folder, Ok)?;
        let interrupt = Interrupt::listen()?;
        let job = Job {
            folder: &folder,
            work: self.work.as_deref(),
            sources: &self.downloads,
            interrupt: &interrupt,
        };
        let played = job.play(&mut course, downloads, self.dry_run);
        session::stop_if_interrupted(&interrupt, &course.settings, &folder)?;
        played?;
        if self.dry_run {
            return Ok(());
        }
        if let Some(results) = self
            .analyze
            .then(|| crate::storage::journal::load_if_begun(&folder))
            .transpose()?
            .flatten()
        {
            let baselines = course.settings.bots.len();
            let is_chosen = |game: &crate::domain::games::Played| {
                game.scheduled.round < ANALYSED_PAIRS && game.scheduled.pairing()[1] < baselines
            };
            analyze::solve_missing(
                &folder,
                &results,
                is_chosen,
                analyze::usual_budget(),
                &course.settings.venue().resources(None),
                &interrupt,
            )?;
        }
        crate::cli::report::write_and_print(&folder, false)?;
        session::stop_if_interrupted(&interrupt, &course.settings, &folder)
    }
}
