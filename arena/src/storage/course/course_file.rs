//! The course file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use kalah::game::{Board, Rules};
use serde::Deserialize;
use toml::Spanned;

use crate::domain::bad_input::{BadInput, Location};
use crate::domain::course::scheme::{Bonus, Override, Scheme, Threshold};
use crate::domain::serde_text::parse_optional;
use crate::domain::settings::{BotEntry, DEFAULT_PAIRS, Settings};
use crate::domain::text;
use crate::domain::tournament::find_bot;
use crate::domain::tournament::{Clock, Memory, OpeningSource, Protocol, Time};
use crate::storage::input::TextFile;

const MAX_PAIRS: u32 = 50_000;
const MAX_MARKS: f64 = 1e6;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
struct Written {
    format: Option<u32>,
    title: Option<String>,
    #[serde(deserialize_with = "parse_optional")]
    rules: Option<Rules>,
    #[serde(deserialize_with = "parse_optional")]
    board: Option<Board>,
    pie: Option<bool>,
    openings: Option<OpeningSource>,
    #[serde(alias = "move_time")]
    move_time: Option<Time>,
    clock: Option<Clock>,
    #[serde(alias = "start_time")]
    start_time: Option<Time>,
    memory: Option<Memory>,
    protocol: Option<Protocol>,
    #[serde(alias = "rng_seed")]
    rng_seed: Option<u64>,
    sandbox: Option<bool>,
    baselines: Option<Vec<Spanned<String>>>,
    pairs: Option<u32>,
    #[serde(alias = "extra_pairs")]
    extra_pairs: Option<u32>,
    #[serde(alias = "hide_baselines")]
    hide_baselines: bool,
    #[serde(alias = "class_pairs")]
    class_pairs: Option<u32>,
    opponents: Option<u32>,
    roster: Option<PathBuf>,
    sheet: Option<PathBuf>,
    #[serde(alias = "sheet_column")]
    sheet_column: Option<String>,
    exclude: Vec<toml::Value>,
    threshold: Option<Vec<Spanned<Threshold>>>,
    bonus: Option<Vec<Spanned<Bonus>>>,
    r#override: BTreeMap<String, Spanned<Override>>,
}

/// A course as its instructor wrote it, with the defaults filled in.
#[derive(Clone)]
pub struct Course {
    pub title: String,
    /// The game and the limits. Its bots are the baselines.
    pub settings: Settings,
    /// What the students' bots speak, unless their `bot.toml` says.
    pub protocol: Option<Protocol>,
    extra_pairs: Option<u32>,
    pub class_pairs: u32,
    pub opponents: Option<u32>,
    pub hides_baselines: bool,
    pub roster: Option<PathBuf>,
    pub sheet: Option<PathBuf>,
    pub sheet_column: Option<String>,
    pub exclude: Vec<String>,
    pub scheme: Scheme,
    threshold_places: Vec<Location>,
}

impl Course {
    /// The commented file that `arena course init` writes. It holds the defaults.
    pub const EXAMPLE: &str = include_str!("course.toml");

    pub fn read(path: Option<&Path>) -> Result<Self, BadInput> {
        let example = TextFile::built_in("the default course", Self::EXAMPLE);
        let file = path.map(TextFile::read).transpose()?;
        let (usual, written): (Written, Written) =
            (example.toml()?, file.as_ref().map_or(Ok(Written::default()), TextFile::toml)?);
        let base = path.and_then(Path::parent).unwrap_or(Path::new(""));
        // Defaults have no line of the user's to point to.
        let place = |offset: usize, is_written: bool| {
            file.as_ref()
                .filter(|_| is_written)
                .map(|file| file.location(offset))
                .unwrap_or_default()
        };

        let mut settings = Settings::default();
        (settings.file, settings.locations) =
            (path.map(Path::to_owned), file.as_ref().map(TextFile::toml_keys).unwrap_or_default());
        (settings.rules, settings.board, settings.pie) =
            (written.rules, written.board, written.pie);
        (
            settings.bot_options.move_time,
            settings.bot_options.clock,
            settings.bot_options.start_time,
        ) = (written.move_time, written.clock, written.start_time);
        (settings.bot_options.memory, settings.rng_seed, settings.pairs) =
            (written.memory, written.rng_seed, written.pairs);
        (settings.sandbox, settings.bot_options.fresh) =
            (written.sandbox.or(Some(true)), Some(true));
        settings.openings = written.openings.map(|openings| openings.relative_to(base));
        for (key, value, range) in [
            ("format", written.format, 1..=1),
            ("pairs", written.pairs, 1..=MAX_PAIRS),
            ("extra-pairs", written.extra_pairs, 0..=MAX_PAIRS),
            ("class-pairs", written.class_pairs, 0..=MAX_PAIRS),
        ] {
            settings.check_range(key, value, range)?;
        }

        let has_baselines = written.baselines.is_some();
        let entry = |bot: &Spanned<String>| BotEntry {
            base: base.to_owned(),
            location: place(bot.span().start, has_baselines),
            ..BotEntry::from_argument(bot.get_ref())
        };
        settings.bots = written.baselines.or(usual.baselines).iter().flatten().map(entry).collect();
        // The usual scheme fits the usual baselines only.
        let has_scheme = written.threshold.is_some() || written.bonus.is_some();
        if has_baselines
            && !has_scheme
            && settings.bots.iter().map(|bot| &bot.command).ne(["easy", "normal", "hard"])
        {
            return Err(settings.refuse(
                "baselines",
                "other baselines need a [[threshold]] with `against`, `score` and `marks`",
            ));
        }
        let (thresholds, bonuses) = if has_scheme {
            (written.threshold, written.bonus)
        } else {
            (usual.threshold, usual.bonus)
        };
        let (thresholds, bonuses) = (thresholds.unwrap_or_default(), bonuses.unwrap_or_default());
        let marks = thresholds.iter().map(|it| (it.span(), it.get_ref().marks));
        let marks = marks.chain(bonuses.iter().map(|it| (it.span(), it.get_ref().marks)));
        let mut marks =
            marks.chain(written.r#override.values().map(|it| (it.span(), it.get_ref().mark)));
        if let Some((span, _)) = marks.find(|(_, marks)| !(0.0..=MAX_MARKS).contains(marks)) {
            return Err(place(span.start, true).refuse("marks must be from 0 to 1,000,000"));
        }
        let is_percentage = |score: f64| score == 0.0 || (1.0..=100.0).contains(&score);
        if let Some(threshold) = thresholds.iter().find(|it| !is_percentage(it.get_ref().score)) {
            return Err(place(threshold.span().start, true).refuse(
                "a threshold's `score` is in percent, from 1 to 100, or 0 for any bot that works",
            ));
        }

        let overrides = written.r#override;
        let scheme = Scheme {
            overrides: overrides
                .iter()
                .map(|(id, it)| (id.clone(), it.get_ref().clone()))
                .collect(),
            thresholds: thresholds.iter().map(|it| it.get_ref().clone()).collect(),
            bonuses: bonuses.into_iter().map(Spanned::into_inner).collect(),
        };
        if let Some(decided) = overrides.values().find(|it| it.get_ref().mark > scheme.most()) {
            let cause = format!("this mark is above the scheme's most, {}", scheme.most());
            return Err(place(decided.span().start, true).refuse(cause));
        }

        Ok(Self {
            title: written
                .title
                .or(usual.title)
                .map(|title| text::excerpt(&title, 200))
                .unwrap_or_default(),
            settings,
            protocol: written.protocol,
            extra_pairs: written.extra_pairs,
            class_pairs: written.class_pairs.or(usual.class_pairs).unwrap_or(0),
            opponents: written.opponents,
            hides_baselines: written.hide_baselines,
            roster: written.roster.map(|path| base.join(path)),
            sheet: written.sheet.map(|path| base.join(path)),
            sheet_column: written.sheet_column,
            exclude: written
                .exclude
                .iter()
                .map(|id| id.as_str().map_or_else(|| id.to_string(), str::to_owned))
                .collect(),
            threshold_places: thresholds
                .iter()
                .map(|it| place(it.span().start, has_scheme))
                .collect(),
            scheme,
        })
    }

    /// The pairs against each baseline, before any extra ones.
    pub fn pairs(&self) -> u32 {
        self.settings.pairs.unwrap_or(DEFAULT_PAIRS)
    }

    /// The same with the extra ones, which are three times as many unless the file says otherwise.
    pub fn most_pairs(&self) -> u32 {
        self.pairs() + self.extra_pairs.unwrap_or(3 * self.pairs())
    }

    /// Fills in what depends on the flags too, and checks it.
    pub fn settle(&mut self) -> Result<(), BadInput> {
        if self.settings.bot_options.clock.is_none() {
            self.settings
                .bot_options
                .move_time
                .get_or_insert(Time(std::time::Duration::from_millis(100)));
        }
        if self.settings.bots.is_empty() {
            return Err(self.settings.refuse("baselines", "a course needs at least one baseline"));
        }
        match self.opponents {
            Some(opponents) if opponents == 0 || opponents % 2 == 1 => {
                Err(self.settings.refuse("opponents", "`opponents` must be an even number, from 2"))
            }
            _ => Ok(()),
        }
    }

    /// Checks that each threshold names one of the baselines.
    pub fn check_thresholds(&self, baselines: &[&str]) -> Result<(), BadInput> {
        self.scheme.thresholds.iter().zip(&self.threshold_places).try_for_each(
            |(threshold, place)| {
                find_bot(&threshold.against, baselines)
                    .map(drop)
                    .map_err(|cause| place.refuse(cause))
            },
        )
    }
}
