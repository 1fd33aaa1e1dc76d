//! `arena report`, with which every run ends too.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output;
use crate::journal::Results;
use crate::report::{Report, terminal};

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
        write_and_print(&self.folder, false)
    }
}

pub fn write_and_print(folder: &Path, json: bool) -> anyhow::Result<()> {
    let results = Results::load(folder)?;
    let report = Report::new(&results);
    output::print(if json { report.summary.json() } else { terminal::whole(&report)? })?;
    report.write()?;
    let place = format!(
        "\nTables and charts are in {}. Open {}",
        folder.display(),
        folder.join("report.html").display()
    );
    if json {
        output::tell(place);
        return Ok(());
    }
    output::print(place + "\n")
}
