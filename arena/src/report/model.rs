//! All that the outputs of a run have in common.

use std::collections::BTreeMap;

use kalah::game::{BySeat, Seat};
use rustc_hash::FxHashMap;

use super::Summary;
use super::matches::{self, MatchSummary};
use crate::domain::analysis::Analysis;
use crate::domain::games::{Forfeit, Games, Played};
use crate::domain::referee::Reason;
use crate::domain::stats::{Entry, GameList, Prior, Ratings, Tally};
use crate::domain::text;
use crate::domain::tournament::{Design, Tournament};
use crate::storage::StorageError;

/// How many times along the run the ratings are fitted.
const HISTORY_POINTS: usize = 16;

pub struct Report {
    pub results: Games,
    pub analysis: Analysis,
    /// How many of the games count. Those after the decision of a sequential test do not.
    counted: usize,
    pub summary: Summary,
    /// Each bot's results in each seat.
    pub seats: Vec<BySeat<Tally>>,
    /// How often each bot forfeited, and why.
    pub forfeits: Vec<BTreeMap<Reason, u64>>,
    crosstable: FxHashMap<(usize, usize), Tally>,
}

impl Report {
    pub fn new(results: Games, analysis: Analysis) -> Self {
        let tournament = results.tournament();
        let tested = tournament.sprt().map(|sprt| matches::run_test(sprt, &results.played));
        let (test, games) =
            (tested.map(|(test, _)| test), tested.map_or(&results.played[..], |(_, games)| games));
        let is_partial = games.len() < results.schedule.games() as usize
            && test.is_none_or(|test| test.verdict().is_none());

        let names: Vec<&str> = tournament.bots.iter().map(|bot| bot.name.as_str()).collect();
        let list = game_list(tournament, games.iter());
        let mut summary = Summary::new(&names, &list, Ratings::fit(&list, Prior::Firth), &[]);
        summary.scheduled_games = is_partial.then_some(results.schedule.games().into());
        if matches!(tournament.design, Design::Match { .. }) {
            summary.match_ = Some(MatchSummary::new(tournament, games, test, is_partial));
        }
        let (seats, forfeits) =
            (vec![BySeat::default(); names.len()], vec![BTreeMap::new(); names.len()]);
        let (counted, crosstable) = (games.len(), FxHashMap::default());
        let mut report = Self { results, analysis, counted, summary, seats, forfeits, crosstable };
        (0..counted).for_each(|index| report.count(index));
        if !report.analysis.is_empty() {
            report.summary.analysis = report.sum_up_analysis();
        }
        report
    }

    pub fn tournament(&self) -> &Tournament {
        self.results.tournament()
    }

    /// The games that count, in schedule order.
    pub fn games(&self) -> &[Played] {
        &self.results.played[..self.counted]
    }

    fn count(&mut self, index: usize) {
        let game = &self.results.played[index];
        for seat in Seat::BOTH {
            let (bot, opponent) = (game.scheduled.bot(seat), game.scheduled.bot(seat.other()));
            if let Some(outcome) = game.outcome_for(seat) {
                self.seats[bot][seat].add(outcome);
                self.crosstable.entry((bot, opponent)).or_default().add(outcome);
            }
            if game.forfeited(seat) {
                *self.forfeits[bot].entry(game.reason).or_default() += 1;
            }
        }
    }

    /// The results of `bot` against `opponent`, from both seats.
    pub fn versus(&self, bot: usize, opponent: usize) -> Tally {
        self.crosstable.get(&(bot, opponent)).copied().unwrap_or_default()
    }

    pub fn games_of(&self, bot: usize) -> Vec<&Played> {
        self.games()
            .iter()
            .filter(|game| Seat::BOTH.iter().any(|&seat| game.scheduled.bot(seat) == bot))
            .collect()
    }

    /// Up to `most` of a bot's forfeits for each cause, with the numbers of their games. Those with
    /// evidence come before those that were never played.
    pub fn evidence_against(
        &self,
        bot: usize,
        most: usize,
    ) -> Result<Vec<(u32, Forfeit)>, StorageError> {
        let mut found = Vec::new();
        for &reason in self.forfeits[bot].keys() {
            let seat_of = |game: &Played| {
                Seat::BOTH
                    .into_iter()
                    .find(|&seat| game.scheduled.bot(seat) == bot && game.forfeited(seat))
            };
            let mut games: Vec<_> = self
                .games()
                .iter()
                .filter(|game| game.reason == reason)
                .filter_map(|game| Some((game, seat_of(game)?)))
                .collect();
            games.sort_by_key(|(game, seat)| !game.was_asked[*seat]);
            for (game, seat) in games.into_iter().take(most) {
                let forfeits = self.results.record(game)?.forfeits.into_iter();
                found.extend(
                    forfeits
                        .filter(|forfeit| forfeit.seat == seat)
                        .map(|forfeit| (game.scheduled.game(), forfeit)),
                );
            }
        }
        Ok(found)
    }

    /// A bot's name, marked if it plays outside the limits.
    pub fn label(&self, bot: usize) -> String {
        let bot = &self.tournament().bots[bot];
        if bot.limits.is_off_the_clock() {
            format!("{} (off the clock)", bot.name)
        } else {
            bot.name.clone()
        }
    }

    /// What was played, in one line.
    pub fn headline(&self) -> String {
        let (games, distinct) =
            (text::count(self.summary.games, "game"), text::number(self.summary.distinct_games));
        let played = self
            .games()
            .iter()
            .map(|game| game.scheduled.opening_index(self.tournament()) + 1)
            .max()
            .unwrap_or(0);
        format!(
            "{games} ({distinct} distinct) of {} from {}",
            self.tournament().setup,
            self.tournament().openings.describe(played)
        )
    }

    /// The summary's notes, after those about the run itself.
    pub fn notes(&self) -> Vec<String> {
        let partial = self.summary.scheduled_games.map(|scheduled| {
            let shard = self
                .tournament()
                .shard
                .map(|shard| format!(" It is shard {shard}; join the shards with `arena merge`."));
            let (played, scheduled) =
                (text::number(self.summary.games), text::count(scheduled, "game"));
            format!(
                "This run is partial: {played} of {scheduled} are played.{}",
                shard.unwrap_or_default()
            )
        });
        let starved = self.games().iter().filter(|game| game.starved > 0).count();
        let starved = (starved > 0).then(|| {
            format!("The machine was overloaded and starved a bot in {}, replayed at no cost to that bot.", text::count(starved, "game"))
        });
        let damaged_lines = (self.results.damaged_lines > 0).then(|| {
            format!(
                "A crash spoilt {} of the journal, which no figure uses.",
                text::count(self.results.damaged_lines, "line")
            )
        });
        [partial, starved, damaged_lines]
            .into_iter()
            .flatten()
            .chain(self.summary.notes.iter().cloned())
            .chain(self.analysis_notes())
            .collect()
    }

    /// Every bot's rating after more and more of the games, taken opening by opening.
    pub fn history(&self) -> Vec<(usize, Vec<Option<f64>>)> {
        let mut games: Vec<&Played> = self.games().iter().collect();
        games.sort_by_key(|game| game.scheduled.round);
        let mut lengths: Vec<usize> =
            (1..=HISTORY_POINTS).map(|point| games.len() * point / HISTORY_POINTS).collect();
        // A round that is cut short would favour the pairings that come first in it.
        for length in lengths.iter_mut().filter(|length| **length > 0) {
            let round = games[*length - 1].scheduled.round;
            *length = games.partition_point(|game| game.scheduled.round <= round);
        }
        lengths.dedup();
        let fit = |length| {
            (
                length,
                Ratings::values_only(&game_list(
                    self.tournament(),
                    games[..length].iter().copied(),
                )),
            )
        };
        lengths.into_iter().filter(|&length| length > 0).map(fit).collect()
    }
}

fn game_list<'a>(tournament: &Tournament, games: impl Iterator<Item = &'a Played>) -> GameList {
    let entry = |game: &Played| Entry {
        bots: BySeat::from_fn(|seat| game.scheduled.bot(seat) as u16),
        opening: game.scheduled.opening_index(tournament) as u32,
        pair: game.scheduled.pair(),
        line: game.moves_digest,
        outcome: game.outcome,
        forfeit: game.reason != Reason::Finished,
    };
    GameList {
        bots: tournament.bots.len(),
        entries: games.map(entry).collect(),
        knows_openings: true,
    }
}
