//! `arena merge`

use std::path::PathBuf;

use clap::Args;

use crate::app::merge::{self, Request};
use crate::cli::show;
use crate::cli::terminal::{Terminal, print};

/// Join the shards of a tournament or a course
///
/// If games are missing it names them, keeps what it has, and exits with status 2.
#[derive(Args)]
#[command(after_help = "Example:\n  arena merge shards/* --out results/league")]
pub struct Merge {
    /// The shards' results folders
    #[arg(value_name = "DIR", required = true)]
    shards: Vec<PathBuf>,
    /// The folder for the whole. Games that it already holds are kept
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Merge {
    pub fn run(self) -> anyhow::Result<()> {
        let request = Request { shards: self.shards, out: self.out };
        let merged = Terminal::new(None, None).call(|context| merge::merge(&request, context))?;
        print(show::folder::report(&merged.report, &request.out)?)?;
        match merged.missing {
            Some(missing) => Err(missing.into()),
            None => Ok(()),
        }
    }
}
