//! `arena course release`

use std::path::PathBuf;

use clap::Args;

use crate::app::course;
use crate::cli::terminal::{Terminal, print};

/// Freeze the marks, once you give them out
///
/// From then on nobody's mark changes because of another's work. Late work is ranked against the
/// class as it is now.
#[derive(Args)]
#[command(after_help = "Example:\n  arena course release marking")]
pub struct Release {
    /// The course's results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Release {
    pub fn run(self) -> anyhow::Result<()> {
        let marking =
            Terminal::new(None, None).call(|context| course::release(&self.folder, context))?;
        print(marking.summary)
    }
}
