//! Settings as the user gave them, in a tournament file or by flags. Nothing is resolved yet.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use kalah::game::{Board, Rules};
use serde::Deserialize;
use serde::de::{self, Deserializer, MapAccess, Visitor};
use serde_with::{DisplayFromStr, serde_as};
use toml::Spanned;

use crate::domain::bad_input::{BadInput, Location};
use crate::domain::text;
use crate::domain::tournament::{Clock, Limits, Memory, OpeningSource, Protocol, Shard, Time};
use crate::storage::files;
use crate::storage::input::TextFile;

pub const MAX_PAIRS: u32 = 10_000_000;
pub const MAX_JOBS: u32 = 1_024;
/// The version of the tournament file and of `bot.toml`.
pub(super) const FORMAT: u32 = 1;

#[serde_as]
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    format: Option<u32>,
    #[serde(alias = "bots")]
    bot: Vec<Spanned<WrittenBot>>,
    pub gauntlet: Vec<String>,
    pub pairs: Option<u32>,
    #[serde(alias = "move_time")]
    pub move_time: Option<Time>,
    pub clock: Option<Clock>,
    #[serde(alias = "start_time")]
    pub start_time: Option<Time>,
    pub memory: Option<Memory>,
    pub fresh: Option<bool>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub rules: Option<Rules>,
    #[serde_as(as = "Option<DisplayFromStr>")]
    pub board: Option<Board>,
    pub pie: Option<bool>,
    pub openings: Option<OpeningSource>,
    #[serde(alias = "rng_seed")]
    pub rng_seed: Option<u64>,
    pub jobs: Option<u32>,
    pub sandbox: Option<bool>,
    #[serde(alias = "no_sandbox")]
    no_sandbox: Option<bool>,
    pub shard: Option<Shard>,
    pub out: Option<PathBuf>,
    pub cache: Option<PathBuf>,
    pub protocol: Option<Protocol>,

    #[serde(skip)]
    pub bots: Vec<BotEntry>,
    /// Options that flags gave to bots by name.
    #[serde(skip)]
    pub options_by_name: BTreeMap<String, BotOptions>,
    /// The tournament file, and where it sets each key that no flag has overridden.
    #[serde(skip)]
    pub file: Option<PathBuf>,
    #[serde(skip)]
    pub locations: BTreeMap<String, Location>,
}

/// One entrant, as written.
#[derive(Clone, Debug, Default)]
pub struct BotEntry {
    pub name: Option<String>,
    /// A robot's name, a command, or a folder that holds a `bot.toml`.
    pub command: String,
    /// What its relative paths start from.
    pub base: PathBuf,
    /// Whether all of `base` is this bot's.
    pub owns_base: bool,
    pub env: BTreeMap<String, String>,
    pub options: BotOptions,
    pub place: Location,
}

/// What can be set for one bot or for all.
#[derive(Clone, Copy, Debug, Default)]
pub struct BotOptions {
    pub move_time: Option<Time>,
    pub clock: Option<Clock>,
    pub start_time: Option<Time>,
    pub memory: Option<Memory>,
    pub fresh: Option<bool>,
    pub protocol: Option<Protocol>,
}

impl Settings {
    /// Reads a tournament file. Its relative paths start from its own folder.
    pub fn read(path: &Path) -> Result<Self, BadInput> {
        Self::parse(&TextFile::read(path)?)
    }

    pub fn parse(file: &TextFile) -> Result<Self, BadInput> {
        let mut settings =
            Self { file: Some(file.path.clone()), locations: file.toml_keys(), ..file.toml()? };
        let base = file.path.parent().unwrap_or(Path::new(""));
        for (key, value, most) in [
            ("format", settings.format, FORMAT),
            ("pairs", settings.pairs, MAX_PAIRS),
            ("jobs", settings.jobs, MAX_JOBS),
        ] {
            settings.check_range(key, value, 1..=most)?;
        }
        if settings.sandbox.is_some() && settings.sandbox == settings.no_sandbox {
            return Err(
                settings.refuse("no-sandbox", "`sandbox` and `no-sandbox` contradict each other")
            );
        }
        settings.sandbox = settings.sandbox.or(settings.no_sandbox.map(|off| !off));
        settings.out = settings.out.map(|out| base.join(out).components().collect());
        settings.cache = settings.cache.map(|cache| base.join(cache));
        settings.openings = settings.openings.map(|openings| openings.under(base));
        let entry = |bot: Spanned<WrittenBot>| BotEntry {
            place: file.location(bot.span().start),
            ..bot.into_inner().0.under(base)
        };
        settings.bots = std::mem::take(&mut settings.bot).into_iter().map(entry).collect();
        Ok(settings)
    }

    /// The options of every bot that has none of its own.
    pub fn defaults(&self) -> BotOptions {
        let &Self { move_time, clock, start_time, memory, fresh, protocol, .. } = self;
        BotOptions { move_time, clock, start_time, memory, fresh, protocol }
    }

    pub fn check_range(
        &self,
        key: &str,
        value: Option<u32>,
        range: RangeInclusive<u32>,
    ) -> Result<(), BadInput> {
        let (least, most) = (range.start(), text::number(range.end()));
        match value.filter(|value| !range.contains(value)) {
            Some(value) => {
                Err(self
                    .refuse(key, format!("`{key}` must be from {least} to {most}, not {value}")))
            }
            None => Ok(()),
        }
    }

    /// Refuses the value of `key`, with its line if it came from the file.
    pub fn refuse(&self, key: &str, cause: impl fmt::Display) -> BadInput {
        self.locations.get(key).cloned().unwrap_or_default().refuse(cause)
    }
}

impl BotEntry {
    /// Reads `BOT` or `NAME=BOT`.
    pub fn from_argument(text: &str) -> Self {
        let (name, command) = Self::split_name(text.trim());
        Self {
            name: name.map(str::to_owned),
            command: command.trim().to_owned(),
            ..Self::default()
        }
    }

    /// Takes `NAME=` off the front of a text, if it is there.
    fn split_name(text: &str) -> (Option<&str>, &str) {
        let is_name = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-".contains(c))
        };
        text.split_once('=')
            .filter(|(name, _)| is_name(name))
            .map_or((None, text), |(name, rest)| (Some(name), rest))
    }

    fn under(self, base: &Path) -> Self {
        Self { base: base.join(&self.base), ..self }
    }

    /// The folder that its command runs in.
    pub(super) fn folder(&self) -> Result<PathBuf, BadInput> {
        let base = self.base.join("-");
        let base = files::folder_of(&base);
        let folder = base.canonicalize().map_err(|error| {
            self.place.refuse(format!("the folder {}: {error}", base.display()))
        })?;
        let is_unicode = folder.to_str().is_some();
        is_unicode.then_some(folder).ok_or_else(|| {
            self.place.refuse(format!("the path of {} is not UTF-8", base.display()))
        })
    }
}

impl BotOptions {
    /// These options, with `fallback` filling the gaps.
    pub fn or(self, fallback: Self) -> Self {
        Self {
            move_time: self.move_time.or(fallback.move_time),
            clock: self.clock.or(fallback.clock),
            start_time: self.start_time.or(fallback.start_time),
            memory: self.memory.or(fallback.memory),
            fresh: self.fresh.or(fallback.fresh),
            protocol: self.protocol.or(fallback.protocol),
        }
    }

    pub fn limits(self) -> Limits {
        let usual = Limits::default();
        Limits {
            move_time: self.move_time.or(usual.move_time.filter(|_| self.clock.is_none())),
            clock: self.clock,
            start_time: self.start_time.unwrap_or(usual.start_time),
            memory: self.memory.or(usual.memory),
        }
    }
}

/// A bot in a file: a string as on the command line, or a table.
#[derive(Clone, Debug)]
struct WrittenBot(BotEntry);

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct BotTable {
    name: Option<String>,
    command: Option<String>,
    folder: Option<PathBuf>,
    #[serde(default)]
    env: BTreeMap<String, String>,
    #[serde(alias = "move_time")]
    move_time: Option<Time>,
    clock: Option<Clock>,
    #[serde(alias = "start_time")]
    start_time: Option<Time>,
    memory: Option<Memory>,
    fresh: Option<bool>,
    protocol: Option<Protocol>,
}

impl<'de> Deserialize<'de> for WrittenBot {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(BotVisitor).map(Self)
    }
}

/// Written by hand because serde's untagged enums lose the line and the cause of a mistake.
struct BotVisitor;

impl<'de> Visitor<'de> for BotVisitor {
    type Value = BotEntry;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a bot: a string such as \"hard\", or a [[bot]] table")
    }

    fn visit_str<E>(self, text: &str) -> Result<BotEntry, E> {
        Ok(BotEntry::from_argument(text))
    }

    fn visit_map<M: MapAccess<'de>>(self, map: M) -> Result<BotEntry, M::Error> {
        let BotTable {
            name,
            command,
            folder,
            env,
            move_time,
            clock,
            start_time,
            memory,
            fresh,
            protocol,
        } = Deserialize::deserialize(de::value::MapAccessDeserializer::new(map))?;
        let command = command.or(folder.as_ref().map(|_| ".".to_owned()));
        let command =
            command.ok_or_else(|| de::Error::custom("a bot needs a `command` or a `folder`"))?;
        let options = BotOptions { move_time, clock, start_time, memory, fresh, protocol };
        let (owns_base, base) = (folder.is_some(), folder.unwrap_or_default());
        Ok(BotEntry { name, command, base, owns_base, env, options, place: Location::default() })
    }
}
