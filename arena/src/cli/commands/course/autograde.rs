//! `arena course autograde`

use std::path::PathBuf;

use clap::Args;

use super::course_flag::read_course;
use crate::app::course::{self, AutogradeRequest};
use crate::cli::flags::TournamentFlags;
use crate::cli::terminal::{Terminal, print};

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
        let course = read_course(self.course.as_deref(), self.flags)?;
        let terminal = Terminal::new(course.settings.jobs, course.settings.cache.clone())
            .catching_signals()?;
        let request =
            AutogradeRequest { course, submission: self.submission, results: self.results.clone() };
        let (mark, maximum) = terminal.call(|context| course::autograde(request, context))?;
        print(format!("{mark} of {maximum} marks, written to {}.\n", self.results.display()))
    }
}
