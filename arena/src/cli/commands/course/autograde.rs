//! `arena course autograde`

use std::path::PathBuf;

use clap::Args;

use super::course_flag::read_course;
use crate::app::course::{self, AutogradeRequest};
use crate::cli::flags::TournamentFlags;
use crate::cli::terminal::{Terminal, print};
use crate::domain::bad_input::BadInput;
use crate::domain::tournament::Time;

/// Mark one submission against the baselines, for Gradescope's autograder
///
/// The results are written whatever happens, and no course's folder is ever changed.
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
    /// Stop after this long, and mark by the games so far. Gradescope's own limit is 10m by default
    #[arg(long, value_name = "TIME", default_value = "8m")]
    time_budget: Time,
    #[command(flatten)]
    flags: TournamentFlags,
}

impl Autograde {
    pub fn run(self) -> anyhow::Result<()> {
        let results = self.results.clone();
        // This stays if the container is killed outright.
        course::write_autograder_failure(&results, "It was stopped before its end.")?;
        let terminal =
            Terminal::new(self.flags.run.jobs, self.flags.run.cache.clone()).catching_signals()?;
        let graded = terminal.call(|context| course::autograde(self.request()?, context));
        if let Err(error) = &graded {
            course::write_autograder_failure(&results, &format!("{error:#}"))?;
        }
        let graded = graded?;
        print(format!(
            "{} of {} marks, written to {}.\n",
            graded.mark,
            graded.maximum,
            results.display()
        ))?;
        terminal.check_interrupt()
    }

    fn request(self) -> Result<AutogradeRequest, BadInput> {
        Ok(AutogradeRequest {
            course: read_course(self.course.as_deref(), self.flags)?,
            submission: self.submission,
            results: self.results,
            time_budget: self.time_budget.0,
        })
    }
}
