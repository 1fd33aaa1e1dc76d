//! From flags and files to one validated [`Tournament`]. All that is wrong is found before any game.

mod bot_folder;
mod continuity;
mod entrants;
mod openings;
mod preflight;
mod settings;
mod sources;

use std::path::PathBuf;

use kalah::game::Setup;
use kalah::robots::Robot;

pub use settings::{BotEntry, BotOptions, MAX_JOBS, MAX_PAIRS, Settings};

use crate::files::FileError;
use crate::input::BadInput;
use crate::journal::Header;
use crate::process::{self, ProcessError, sandbox};
use crate::stats::Sprt;
use crate::text;
use crate::tournament::{Bot, Design, Tournament};

const DEFAULT_PAIRS: u32 = 50;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("the settings cannot be used")]
    Refused(#[from] BadInput),
    #[error(transparent)]
    Process(#[from] ProcessError),
    #[error(transparent)]
    File(#[from] FileError),
}

/// What the games are for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Tournament,
    Match(Option<Sprt>),
}

/// Resolves settings into a tournament that can go on from `earlier`, the headers of its journal.
/// It builds the bots that need it. `notify` hears of all that is not quite as the user asked.
pub fn resolve(
    settings: &Settings,
    purpose: Purpose,
    earlier: &[Header],
    notify: &mut dyn FnMut(String),
) -> Result<Tournament, ConfigError> {
    let latest = earlier.last().map(|header| &header.tournament);
    let setup = settings.setup();
    let rng_seed = rng_seed(settings, latest)?;
    let sprt = if let Purpose::Match(sprt) = purpose { sprt } else { None };
    sprt.map_or(Ok(()), Sprt::check).map_err(BadInput::new)?;
    let (openings, pairs) =
        openings::resolve(settings, setup, rng_seed, sprt.is_some(), latest, notify)?;
    let sandbox = settings.sandbox.unwrap_or(false).then(sandbox::probe).transpose()?;
    if !process::WATCHES_MEMORY {
        notify("Memory limits need Linux, and are not enforced here.".to_owned());
    }

    let mut entries = settings.bots.clone();
    let is_alone = entries.len() == 1;
    if entries.len() < 2 {
        let robots = Robot::LADDER.map(|robot| robot.to_string());
        let others = robots
            .iter()
            .filter(|&robot| entries.first().is_none_or(|entry| entry.command != *robot));
        entries.extend(others.map(|robot| BotEntry::from_argument(robot)).collect::<Vec<_>>());
    }
    let bots = entrants::resolve(&entries, settings, sandbox, notify)?;
    let design = match purpose {
        Purpose::Match(sprt) => Design::Match { sprt },
        Purpose::Tournament if !settings.gauntlet.is_empty() => gauntlet(settings, &bots)?,
        Purpose::Tournament if is_alone => Design::Gauntlet(vec![0]),
        Purpose::Tournament => Design::RoundRobin,
    };
    let (limits, shard) = (settings.defaults().limits(), settings.shard);
    let tournament =
        Tournament { setup, rng_seed, pairs, design, limits, sandbox, shard, bots, openings };
    tournament.check().map_err(|cause| settings.refuse("pairs", cause))?;
    continuity::check(&tournament, earlier).map_err(BadInput::new)?;
    Ok(tournament)
}

fn rng_seed(settings: &Settings, latest: Option<&Tournament>) -> Result<u64, ConfigError> {
    if settings.shard.is_some() && (settings.rng_seed.is_none() || settings.out.is_none()) {
        return Err(settings
            .refuse("shard", "a shard needs --rng-seed and --out, so that all shards agree")
            .into());
    }
    match settings.rng_seed.or(latest.map(|latest| latest.rng_seed)) {
        Some(rng_seed) => Ok(rng_seed),
        None => Ok(u64::from(
            getrandom::u32().map_err(|error| ProcessError::Keeper(error.to_string()))? >> 1,
        )),
    }
}

fn gauntlet(settings: &Settings, bots: &[Bot]) -> Result<Design, BadInput> {
    let names: Vec<&str> = bots.iter().map(|bot| bot.name.as_str()).collect();
    let find =
        |name: &String| find_bot(name, &names).map_err(|cause| settings.refuse("gauntlet", cause));
    let chosen = settings.gauntlet.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    if (0..bots.len()).all(|bot| chosen.contains(&bot)) {
        return Err(settings
            .refuse("gauntlet", "every bot is in the gauntlet, so none is left to play against"));
    }
    Ok(Design::Gauntlet(chosen))
}

/// The place of the bot called `name`, or a refusal that lists the names.
pub fn find_bot(name: &str, names: &[&str]) -> Result<usize, String> {
    names.iter().position(|&known| known == name).ok_or_else(|| {
        let hint = text::suggestion(name, names.iter().copied());
        format!(
            "no bot is called `{}`.{hint} The bots are {}.",
            text::excerpt(name, 64),
            text::list(names)
        )
    })
}

impl Settings {
    pub fn setup(&self) -> Setup {
        Setup::new(self.rules.unwrap_or_default(), self.board.unwrap_or_default())
            .with_pie(self.pie.unwrap_or(false))
    }

    pub fn jobs(&self) -> usize {
        self.jobs.map_or_else(
            || std::thread::available_parallelism().map_or(1, usize::from),
            |jobs| jobs as usize,
        )
    }

    /// What a sandbox hides besides the other bots: this run's results and the usual place for others.
    pub fn private_paths(&self) -> Vec<PathBuf> {
        self.out.iter().chain(&self.file).cloned().chain(["results".into()]).collect()
    }
}
