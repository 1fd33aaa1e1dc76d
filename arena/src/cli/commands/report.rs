//! `arena report`

use std::path::PathBuf;

use clap::Args;

use crate::app;
use crate::cli::show;
use crate::cli::terminal::{Terminal, print};

/// Rebuild every table, chart and page of a results folder from its journal
#[derive(Args)]
#[command(after_help = "Example:\n  arena report results/league")]
pub struct ReportCommand {
    /// A results folder, finished or not
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl ReportCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let report =
            Terminal::new(None, None).call(|context| app::report::write(&self.folder, context))?;
        print(show::folder::report(&report, &self.folder)?)
    }
}
