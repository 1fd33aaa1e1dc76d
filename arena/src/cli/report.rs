//! `arena report`, with which every run ends too.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output;
use crate::advantage::Study;
use crate::analysis::Analysis;
use crate::course::Class;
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
        match Study::read(&self.folder)? {
            Some(study) => super::advantage::write_and_print(&study, &self.folder, false),
            None => write_and_print(&self.folder, false),
        }
    }
}

pub fn write_and_print(folder: &Path, json: bool) -> anyhow::Result<()> {
    if let Some(class) = Class::read(folder)? {
        return super::course::write_and_print(class, folder);
    }
    let results = Results::load(folder)?;
    let analysis = Analysis::load(&results)?;
    let report = Report::new(&results, &analysis);
    output::print(if json { report.summary.json() } else { terminal::whole(&report)? })?;
    report.write()?;
    show_place(folder, json)
}

/// Says where the files are, without spoiling JSON on stdout.
pub fn show_place(folder: &Path, json: bool) -> anyhow::Result<()> {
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
