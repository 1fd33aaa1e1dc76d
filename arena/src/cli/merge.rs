//! `arena merge`

use std::path::PathBuf;

use clap::Args;

use super::output;
use crate::app::config;
use crate::app::merge;
use crate::domain::bad_input::BadInput;
use crate::domain::course::Class;
use crate::domain::text;
use crate::storage::journal::Journal;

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
        let shards = self
            .shards
            .iter()
            .map(|folder| crate::storage::journal::load(folder))
            .collect::<Result<Vec<_>, _>>()?;
        let mut header = merge::whole(&shards, &self.shards)?;
        let mut journal = Journal::open(&self.out)?;
        header.tournament = config::go_on_from(&journal.headers, header.tournament)?;
        journal.begin(header)?;
        let repeats = merge::join(&shards, &self.shards, &mut journal, &self.out)?;
        if repeats > 0 {
            output::tell(format!("Ignored {} that came twice.", text::count(repeats, "game")));
        }
        if let Some(class) = Class::read(&self.shards[0])? {
            class.going_on_from(Class::read(&self.out)?).write(&self.out)?;
        }
        let count = shards[0].tournament().shard.map(|shard| shard.count);
        drop(shards);
        super::report::write_and_print(&self.out, false)?;
        merge::missing(&crate::storage::journal::load(&self.out)?, count)
            .map_or(Ok(()), |missing| Err(BadInput::new(missing).into()))
    }
}
