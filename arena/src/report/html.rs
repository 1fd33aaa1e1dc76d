//! `report.html`: one file that needs no server and no network.
//!
//! The tables and charts are plain HTML. The list of games and the replay viewer are drawn by the
//! page's script, from JSON that is cut to a budget so that the page stays quick to open.

use std::collections::BTreeMap;
use std::path::Path;

use askama::Template;
use kalah::game::Seat;
use serde::Serialize;
use serde_json::value::RawValue;

use super::charts::{self, Chart, MAX_CROSSTABLE_BOTS};
use super::summary::Standing;
use super::{Replay, Report, figures};
use crate::domain::analysis::{Grade, Verdict};
use crate::domain::games::{Forfeit, Played};
use crate::domain::referee::Reason;
use crate::domain::text;
use crate::domain::tournament::Design;
use crate::storage::StorageError;
use crate::storage::files;

/// The most games that the page lists.
const LISTED_GAMES: usize = 150_000;
/// The bytes of replays that the page holds. Forfeits may take three quarters of them.
const REPLAY_BYTES: usize = 8_000_000;
const AUTHOR_REPLAY_BYTES: usize = 2_000_000;
/// How many of a bot's forfeits for each cause are shown in its section.
const SHOWN_FORFEITS: usize = 3;
const SHOWN_MISTAKES: usize = 5;

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    title: String,
    report: &'a Report,
    charts: &'a [Chart],
    crosstable: &'a [Standing],
    bots: Vec<BotSection>,
    settings: Vec<(&'static str, String)>,
    games: PageGames,
}

#[derive(Template)]
#[template(path = "game.html")]
struct GamePage {
    title: String,
    games: PageGames,
}

/// Who will read a page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Audience {
    Organiser,
    /// The author of this bot, who may not see what other bots printed.
    Author(usize),
}

pub(super) struct BotSection {
    pub index: usize,
    name: String,
    /// How its forfeits divide by cause.
    pub causes: String,
    pub facts: Vec<(&'static str, String)>,
    pub evidence: Vec<(u32, Forfeit)>,
    pub costliest: Vec<(u32, Grade, Verdict)>,
}

/// Number, first bot, second bot, result in half points, reason, both stores, opening, moves.
type ListedGame = (u32, usize, usize, Option<u8>, Reason, u16, u16, usize, usize);

/// What the page's script is given.
#[derive(Serialize)]
pub(super) struct PageGames {
    bots: Vec<String>,
    openings: BTreeMap<usize, String>,
    rows: Vec<ListedGame>,
    replays: BTreeMap<u32, Box<RawValue>>,
    /// The command that writes the replay of any game, up to the game's number. An author has none.
    pub command: Option<&'static str>,
    #[serde(skip)]
    total: usize,
    #[serde(skip)]
    replay_bytes: usize,
}

pub(super) fn write_page(
    report: &Report,
    charts: &[Chart],
    path: &Path,
) -> Result<(), StorageError> {
    let standings = &report.summary.ratings;
    let unrated = (0..report.tournament().bots.len())
        .filter(|&bot| standings.iter().all(|standing| standing.index != bot));
    let bots = standings.iter().map(|standing| standing.index).chain(unrated);
    let page = Page {
        title: match &report.summary.match_ {
            Some(summary) => summary.bots.join(" against "),
            None => {
                format!(
                    "Kalah tournament of {}",
                    text::count(report.tournament().bots.len(), "bot")
                )
            }
        },
        report,
        charts,
        crosstable: &standings[..standings.len().min(MAX_CROSSTABLE_BOTS)],
        bots: bots.map(|bot| BotSection::new(report, bot)).collect::<Result<_, _>>()?,
        settings: settings(report),
        games: PageGames::new(
            report,
            &report.games().iter().collect::<Vec<_>>(),
            Audience::Organiser,
        )?,
    };
    Ok(files::replace_with(path, |file| page.write_into(file))?)
}

/// Writes a page with the replay of one game.
pub fn single_game_page(report: &Report, game: &Played, path: &Path) -> Result<(), StorageError> {
    let page = GamePage {
        title: format!("Game {}", game.scheduled.game()),
        games: PageGames::new(report, &[game], Audience::Organiser)?,
    };
    Ok(files::replace_with(path, |file| page.write_into(file))?)
}

impl PageGames {
    pub(super) fn new(
        report: &Report,
        games: &[&Played],
        audience: Audience,
    ) -> Result<Self, StorageError> {
        let most = if audience == Audience::Organiser { REPLAY_BYTES } else { AUTHOR_REPLAY_BYTES };
        let (forfeited, finished): (Vec<&Played>, Vec<&Played>) =
            evenly(games).partition(|game| game.reason != Reason::Finished);
        let (mut replays, mut bytes) = (BTreeMap::new(), 0);
        let mut listed: Vec<&Played> = Vec::new();
        for (games, budget) in [(&forfeited, most / 4 * 3), (&finished, most)] {
            let room = LISTED_GAMES - listed.len();
            let room = if budget < most {
                room.saturating_sub(finished.len()).max(room / 2)
            } else {
                room
            };
            // Forfeits with evidence come before those that were never played.
            let mut games = games.clone();
            games.sort_by_key(|game| !(game.was_asked.first || game.was_asked.second));
            games.truncate(room);
            for game in &games {
                if bytes >= budget {
                    break;
                }
                let mut replay = Replay::of(&report.results, &report.analysis, game)?;
                let is_private = |&seat: &Seat| {
                    ![Audience::Organiser, Audience::Author(game.scheduled.bot(seat))]
                        .contains(&audience)
                };
                Seat::BOTH.into_iter().filter(is_private).for_each(|seat| replay.hide(seat));
                let replay =
                    serde_json::value::to_raw_value(&replay).expect("a replay is plain data");
                bytes += replay.get().len() + 5 * replay.get().matches('<').count();
                replays.insert(game.scheduled.game(), replay);
            }
            listed.extend(games);
        }
        listed.sort_by_key(|game| game.scheduled.index);
        let opening = |game: &Played| game.scheduled.opening_index(report.tournament());
        let row = |game: &&Played| {
            let ([first, second], stores) =
                (Seat::BOTH.map(|seat| game.scheduled.bot(seat)), game.stores);
            let result = game.outcome.map(|outcome| outcome as u8);
            (
                game.scheduled.game(),
                first,
                second,
                result,
                game.reason,
                stores.first,
                stores.second,
                opening(game),
                game.moves.len(),
            )
        };
        let openings: std::collections::BTreeSet<usize> =
            listed.iter().map(|game| opening(game)).collect();
        Ok(Self {
            bots: report.tournament().bots.iter().map(|bot| bot.name.clone()).collect(),
            openings: openings
                .into_iter()
                .map(|index| (index, report.tournament().openings.list[index].to_string()))
                .collect(),
            rows: listed.iter().map(row).collect(),
            replays,
            command: (audience == Audience::Organiser).then_some("arena replay FOLDER"),
            replay_bytes: most,
            total: games.len(),
        })
    }

    /// JSON that cannot end the script element that holds it.
    pub fn json(&self) -> String {
        serde_json::to_string(self).expect("the games are plain data").replace('<', "\\u003c")
    }

    /// Says what the budget left out, if anything.
    pub fn omission(&self) -> Option<String> {
        let (listed, replays, total) = (
            text::number(self.rows.len()),
            text::number(self.replays.len()),
            text::number(self.total),
        );
        (self.replays.len() < self.total).then(|| {
            format!(
                "To stay small, this page lists {listed} of the {total} games and holds {} MB of replays: {replays} of them, forfeits first and then an even sample.",
                self.replay_bytes / 1_000_000
            )
        })
    }
}

/// All the items, in an order of which every beginning is spread evenly over them.
fn evenly<T: Copy>(items: &[T]) -> impl Iterator<Item = T> {
    // Fibonacci hashing: an odd multiplier near the golden ratio visits every index once.
    let size = items.len().next_power_of_two();
    let stride = (size as f64 * 0.618) as usize | 1;
    (0..size).filter_map(move |step| items.get(step.wrapping_mul(stride) % size).copied())
}

impl BotSection {
    pub fn new(report: &Report, index: usize) -> Result<Self, StorageError> {
        let (bot, timing) = (&report.tournament().bots[index], report.results.timings[index]);
        let mut facts = vec![
            ("Runs", text::escape_controls(&bot.program.to_string())),
            ("Identity", bot.id.to_string()),
            ("Limits", bot.limits.to_string()),
        ];
        for (label, seat) in [("First seat", Seat::First), ("Second seat", Seat::Second)] {
            let tally = report.seats[index][seat];
            facts.push((
                label,
                format!(
                    "{} won, {} drawn, {} lost",
                    text::number(tally.wins),
                    text::number(tally.draws),
                    text::number(tally.losses)
                ),
            ));
        }
        if timing.moves > 0 {
            let [wall, cpu] = [timing.wall_us, timing.cpu_us]
                .map(|total| figures::time(total as f64 / timing.moves as f64));
            facts.push((
                "Time per move",
                format!(
                    "{wall} on average, with {cpu} of CPU; {} at most",
                    figures::time(timing.slowest_us as f64)
                ),
            ));
        }
        let causes = report.forfeits[index]
            .iter()
            .map(|(reason, times)| format!("{} {reason}", text::number(times)));
        Ok(Self {
            index,
            name: report.label(index),
            causes: text::list(causes),
            facts,
            evidence: report.evidence_against(index, SHOWN_FORFEITS)?,
            costliest: report.costliest_moves(index, &report.games_of(index), SHOWN_MISTAKES),
        })
    }
}

fn settings(report: &Report) -> Vec<(&'static str, String)> {
    let (header, tournament) = (&report.results.header, report.tournament());
    let design = match &tournament.design {
        Design::RoundRobin => "round robin".to_owned(),
        Design::Gauntlet(chosen) => format!(
            "gauntlet of {}",
            text::list(chosen.iter().map(|&bot| &tournament.bots[bot].name))
        ),
        Design::Match { .. } => "match".to_owned(),
        Design::Listed(pairings) => text::count(pairings.len(), "pairing"),
    };
    let most_pairs = tournament.pairings().iter().map(|pairing| pairing.pairs).max();
    vec![
        ("Game", tournament.setup.to_string()),
        (
            "Schedule",
            format!(
                "{design}, up to {} of games each",
                text::count(most_pairs.unwrap_or(0), "pair")
            ),
        ),
        ("Openings", tournament.openings.describe(tournament.openings.list.len())),
        ("Limits", tournament.limits.to_string()),
        ("Sandbox", tournament.sandbox.map_or("off".to_owned(), |layers| layers.to_string())),
        ("Random seed", tournament.rng_seed.to_string()),
        ("Begun", format!("{}, by arena {}", header.started, header.arena)),
    ]
}

/// The command that plays the same games again, into a new folder.
pub(super) fn repeatable(command: &[String], rng_seed: u64) -> String {
    let (mut words, mut is_value) = (Vec::new(), false);
    for word in command {
        let flag =
            word.split('=').next().filter(|flag| ["--out", "--rng-seed", "--shard"].contains(flag));
        words.extend((flag.is_none() && !is_value).then(|| word.clone()));
        is_value = flag == Some(word);
    }
    words.extend(["--rng-seed".to_owned(), rng_seed.to_string()]);
    text::escape_controls(&shell_words::join(words))
}

impl Page<'_> {
    fn command(&self) -> String {
        repeatable(&self.report.results.header.command, self.report.tournament().rng_seed)
    }

    /// The style of each whole percentage in the crosstable.
    fn shades(&self) -> String {
        (0..=100)
            .map(|percent| format!(".s{percent}{{{}}}", charts::shade(f64::from(percent) / 100.0)))
            .collect()
    }

    fn percent(&self, row: &Standing, column: &Standing) -> Option<u8> {
        self.report
            .versus(row.index, column.index)
            .score()
            .map(|score| (100.0 * score).round() as u8)
    }
}
