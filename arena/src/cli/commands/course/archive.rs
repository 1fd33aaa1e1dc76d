//! `arena course archive`

use std::path::PathBuf;

use clap::Args;

use crate::app::course;
use crate::cli::terminal::{Terminal, print};
use crate::domain::text;

/// Pack the marks, submissions, inputs and games into one zip, for an examiner
#[derive(Args)]
#[command(after_help = "Example:\n  arena course archive marking --out kalah-2026.zip")]
pub struct Archive {
    /// The course's results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The zip to write
    #[arg(long, value_name = "FILE.zip")]
    out: PathBuf,
}

impl Archive {
    pub fn run(self) -> anyhow::Result<()> {
        let files = Terminal::new(None, None)
            .call(|context| course::archive(&self.folder, &self.out, context))?;
        let files = text::count(files, "file");
        print(format!("Packed {files} into {}. It holds real names.\n", self.out.display()))
    }
}
