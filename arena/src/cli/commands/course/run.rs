//! `arena course run`

use std::path::PathBuf;

use clap::Args;

use super::course_flag::read_course;
use crate::app::course::{self, RunOutcome, RunRequest};
use crate::cli::flags::TournamentFlags;
use crate::cli::slurm_array;
use crate::cli::terminal::{Terminal, print};
use crate::domain::bad_input::BadInput;
use crate::domain::course::Course;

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

impl Run {
    /// Returns the course file, with the flags applied.
    pub fn course(&self) -> Result<Course, BadInput> {
        let mut course = read_course(self.course.as_deref(), self.flags.clone())?;
        course.roster = self.roster.clone().or(course.roster);
        course.sheet = self.sheet.clone().or(course.sheet);
        course.sheet_column = self.sheet_column.clone().or(course.sheet_column);
        course.opponents = self.opponents.or(course.opponents);
        Ok(course)
    }

    pub fn run(self) -> anyhow::Result<()> {
        let mut course = self.course()?;
        slurm_array::apply(&mut course.settings)?;
        let out = course.settings.out.clone();
        let terminal = Terminal::new(course.settings.jobs, course.settings.cache.clone())
            .catching_signals()?;
        let request = RunRequest {
            course,
            downloads: self.downloads,
            work: self.work,
            is_dry_run: self.dry_run,
            analyzes: self.analyze,
        };
        let finished = terminal.call(|context| course::run(request, context))?;
        match finished.outcome {
            RunOutcome::Estimated(Some(estimate)) => print(estimate + "\n")?,
            RunOutcome::Marked(marking) => print(marking.summary)?,
            RunOutcome::Estimated(None) | RunOutcome::Cancelled => {}
        }
        terminal.check_interrupt_of_run(&finished.folder, out.as_deref())
    }
}
