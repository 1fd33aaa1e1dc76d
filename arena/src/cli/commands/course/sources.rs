//! `arena course sources`

use std::path::PathBuf;

use clap::Args;

use crate::app::course;
use crate::cli::terminal::{Terminal, print};
use crate::domain::text;

/// Export the students' source code, as JPlag and MOSS take it
#[derive(Args)]
#[command(after_help = "Example:\n  arena course sources marking --out sources")]
pub struct Sources {
    /// The course's results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// A new folder for the sources
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Sources {
    pub fn run(self) -> anyhow::Result<()> {
        let count = Terminal::new(None, None)
            .call(|context| course::export_sources(&self.folder, &self.out, context))?;
        print(format!(
            "Wrote the sources of {} to {}, and the starters to {}.\n",
            text::count(count, "submission"),
            self.out.join("submissions").display(),
            self.out.join("base").display()
        ))
    }
}
