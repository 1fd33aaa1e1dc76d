//! From flags and files to one validated [`Tournament`]. All that is wrong is found before any game.

mod bot_folder;
mod continuity;
mod entrants;
pub(crate) mod openings;
mod preflight;
mod settings;
mod sources;

use kalah::game::{Rules, Setup};
use kalah::robots::{Perfect, Robot};

pub use bot_folder::{BotFolder, MANIFEST};
pub use continuity::differences;
pub use entrants::{make_bot, robot_bot};
pub use openings::first_turns;
pub use settings::{BotEntry, BotOptions, MAX_JOBS, MAX_PAIRS, Settings};

use crate::app::venue::Venue;
use crate::domain::adapters;
use crate::domain::bad_input::BadInput;
use crate::domain::games::Header;
use crate::domain::stats::Sprt;
use crate::domain::text;
use crate::domain::tournament::{Bot, Design, Tournament};
use crate::execution::process::{self, ProcessError, sandbox};
use crate::storage::files::FileError;

pub const DEFAULT_PAIRS: u32 = 50;

#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("the settings cannot be used")]
    Refused(#[from] BadInput),
    /// A bot's build has failed.
    #[error("a bot cannot be run")]
    Unbuilt(#[source] BadInput),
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
    /// Just the bots that are named, for the caller to add to and to check with [`go_on_from`].
    Field,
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
    let (openings, pairs) = openings::resolve(settings, purpose, rng_seed, latest, notify)?;
    let sandbox = settings.sandbox.unwrap_or(false).then(sandbox::probe).transpose()?;
    if !process::WATCHES_MEMORY {
        notify("Memory limits need Linux, and are not enforced here.".to_owned());
    }

    let mut entries = settings.bots.clone();
    let is_alone = entries.len() == 1;
    if entries.len() < 2 && purpose != Purpose::Field {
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
        Purpose::Tournament | Purpose::Field => Design::RoundRobin,
    };
    let (limits, shard) = (settings.defaults().limits(), settings.shard);
    let tournament =
        Tournament { setup, rng_seed, pairs, design, limits, sandbox, shard, bots, openings };
    if purpose == Purpose::Field {
        return Ok(tournament);
    }
    if sprt.is_some() && shard.is_some() {
        return Err(BadInput::new(
            "a sequential test takes its pairs in order, so it cannot be cut into shards",
        )
        .into());
    }
    tournament.check().map_err(|cause| settings.refuse("pairs", cause))?;
    Ok(go_on_from(earlier, tournament)?)
}

/// Checks that a tournament's bots can play it, and that its games can join those of `earlier`.
pub fn go_on_from(earlier: &[Header], tournament: Tournament) -> Result<Tournament, BadInput> {
    let has_perfect = tournament.bots.iter().any(|bot| bot.robot() == Some(Robot::Perfect));
    let checks = [
        tournament.check(),
        if has_perfect { Perfect::check(tournament.setup) } else { Ok(()) },
        adapters::check(&tournament),
    ];
    checks.into_iter().collect::<Result<(), _>>().map_err(BadInput::new)?;
    check_continuity(&tournament, earlier).map(|()| tournament)
}

pub fn check_continuity(tournament: &Tournament, earlier: &[Header]) -> Result<(), BadInput> {
    continuity::check(tournament, earlier).map_err(BadInput::new)
}

fn rng_seed(settings: &Settings, latest: Option<&Tournament>) -> Result<u64, ConfigError> {
    if settings.shard.is_some() && (settings.rng_seed.is_none() || settings.out.is_none()) {
        return Err(settings
            .refuse("shard", "a shard needs --rng-seed and --out, so that all shards agree")
            .into());
    }
    settings.rng_seed.or(latest.map(|latest| latest.rng_seed)).map_or_else(draw_rng_seed, Ok)
}

pub fn draw_rng_seed() -> Result<u64, ConfigError> {
    let drawn = getrandom::u32().map_err(|error| ProcessError::Keeper(error.to_string()))?;
    Ok(u64::from(drawn >> 1))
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
    /// The `manchester` rules bring their own board and the pie, unless those are given.
    pub fn setup(&self) -> Setup {
        let rules = self.rules.unwrap_or_default();
        let usual = if rules == Rules::Manchester {
            adapters::manchester_setup()
        } else {
            Setup::default()
        };
        Setup::new(rules, self.board.unwrap_or(usual.board)).with_pie(self.pie.unwrap_or(usual.pie))
    }

    /// A sandbox hides this run's results and tournament file, and the usual place for other results.
    pub fn venue(&self) -> Venue {
        let private =
            self.out.iter().chain(&self.file).cloned().chain(["results".into()]).collect();
        Venue { private, ..Venue::new(self.jobs, self.cache.clone()) }
    }
}
