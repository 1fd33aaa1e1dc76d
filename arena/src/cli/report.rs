//! `arena report`, with which every run ends too.

use std::path::{Path, PathBuf};

use clap::Args;

use super::output;
use crate::domain::course::Class;
use crate::domain::games::Games;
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
        match crate::storage::study_file::read(&self.folder)? {
            Some(study) => super::advantage::write_and_print(&study, &self.folder, false),
            None => write_and_print(&self.folder, false),
        }
    }
}

pub fn write_and_print(folder: &Path, json: bool) -> anyhow::Result<()> {
    if let Some(class) = Class::read(folder)? {
        return super::course::write_and_print(class, folder);
    }
    let results = crate::storage::journal::load(folder)?;
    let report = of(results, folder)?;
    output::print(if json { report.summary.json() } else { terminal::whole(&report)? })?;
    report.write(folder)?;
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

pub fn of(results: Games, folder: &Path) -> anyhow::Result<Report> {
    let analysis = crate::storage::analysis_cache::load(folder, results.tournament().setup)?;
    Ok(Report::new(results, analysis))
}
