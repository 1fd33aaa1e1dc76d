//! `arena run`

use std::path::PathBuf;

use clap::Args;

use super::flags::TournamentFlags;
use super::{session, slurm};
use crate::app::config::{BotEntry, Purpose, Settings};
use crate::domain::bad_input::BadInput;

/// Play a tournament
///
/// Every two bots play the same openings from both seats. With no bots named, the built-in robots
/// play; one bot alone plays against them.
#[derive(Args)]
#[command(after_help = "\
Examples:
  arena run
  arena run --bot \"python3 bot.py\" --bot hard --move-time 100ms
  arena run --bot mine=my-bot/ --bot easy --bot normal --gauntlet mine
  arena run league.toml --sandbox --out results/league")]
pub struct Run {
    /// A tournament file. Flags override its keys, and --bot adds to its bots
    #[arg(value_name = "FILE.toml")]
    file: Option<PathBuf>,
    /// An entrant: a robot, a command in quotes or a bot's folder, perhaps after NAME=. Repeat it
    #[arg(long = "bot", value_name = "BOT")]
    bots: Vec<String>,
    /// Let only this bot play the rest. Repeat it for several
    #[arg(long, value_name = "NAME")]
    gauntlet: Vec<String>,
    #[command(flatten)]
    flags: TournamentFlags,
}

impl Run {
    /// The tournament file, with the flags applied.
    pub fn settings(self) -> Result<Settings, BadInput> {
        let mut settings =
            self.file.as_deref().map(Settings::read).transpose()?.unwrap_or_default();
        settings.bots.extend(self.bots.iter().map(|bot| BotEntry::from_argument(bot)));
        if !self.gauntlet.is_empty() {
            settings.gauntlet = self.gauntlet;
            settings.locations.remove("gauntlet");
        }
        self.flags.apply(&mut settings);
        Ok(settings)
    }

    pub fn run(self) -> anyhow::Result<()> {
        let mut settings = self.settings()?;
        slurm::take_shard(&mut settings)?;
        session::conduct(&settings, Purpose::Tournament, false)
    }
}
