//! Each student's mark, and all that it rests on.

use std::collections::{HashMap, HashSet};

use kalah::game::Seat;

use super::scheme::{Override, Threshold};
use super::{Class, Status, Student, Submission};
use crate::domain::games::{Games, Played};
use crate::domain::stats::{self, Estimate, PairCounts};
use crate::domain::text;

/// The games of each pairing, in schedule order.
pub(super) struct Meetings<'a>(HashMap<[usize; 2], &'a [Played]>);

/// One threshold, for one submission.
pub struct Test<'a> {
    pub threshold: &'a Threshold,
    /// The share of the points, in percent.
    pub score: Option<Estimate>,
    pub games: &'a [Played],
}

pub struct Mark<'a> {
    pub student: &'a Student,
    pub submission: Option<&'a Submission>,
    /// The place of their bot in the tournament, and its rank among the submissions.
    pub bot: Option<usize>,
    pub rank: Option<usize>,
    /// One for each threshold.
    pub tests: Vec<Test<'a>>,
    pub bonus: f64,
    pub decided: Option<&'a Override>,
}

impl<'a> Meetings<'a> {
    pub fn of(results: &'a Games) -> Self {
        Self(
            results
                .played
                .chunk_by(|a, b| a.scheduled.pairing() == b.scheduled.pairing())
                .map(|games| (games[0].scheduled.pairing(), games))
                .collect(),
        )
    }

    pub fn between(&self, bots: [usize; 2]) -> &'a [Played] {
        self.0.get(&bots).copied().unwrap_or_default()
    }
}

impl<'a> Test<'a> {
    /// The student is the pairing's first bot.
    pub(super) fn new(threshold: &'a Threshold, games: &'a [Played]) -> Self {
        let (mut counts, mut distinct) = (PairCounts::default(), HashSet::new());
        for [game, return_game] in Played::pairs(games) {
            // A game that neither bot could play earns nothing.
            let points =
                |game: &Played, seat| game.outcome_for(seat).map_or(0, |outcome| outcome as usize);
            counts.0[points(game, Seat::First) + points(return_game, Seat::Second)] += 1;
            distinct.insert([game.moves_digest, return_game.moves_digest]);
        }
        let score = counts
            .score(distinct.len() as u64)
            .map(|score| score.map(|share| (1e8 * share.clamp(0.0, 1.0)).round() / 1e6));
        Self { threshold, score, games }
    }

    pub fn is_passed(&self) -> bool {
        self.score.is_some_and(|score| score.value >= self.threshold.score)
    }

    /// Whether the 95% interval straddles the threshold.
    pub fn is_borderline(&self) -> bool {
        let interval = self.score.and_then(|score| score.low.zip(score.high));
        interval
            .is_some_and(|(low, high)| low < self.threshold.score && self.threshold.score <= high)
    }

    pub fn marks(&self) -> f64 {
        if self.is_passed() { self.threshold.marks } else { 0.0 }
    }
}

impl Class {
    /// `ratings` has each rated bot's place in the tournament and its Elo. Without results, no bot has played.
    pub fn marks<'a>(
        &'a self,
        results: Option<&'a Games>,
        ratings: &[(usize, f64)],
    ) -> Vec<Mark<'a>> {
        let (meetings, bots) = (
            results.map(Meetings::of),
            results.map_or(&[][..], |results| &results.tournament().bots),
        );
        let mark = |student: &'a Student| {
            let submission = self.submission_of(student);
            let bot = submission.and_then(|submission| {
                bots.iter()
                    .position(|bot| Some(bot.id) == submission.bot.as_ref().map(|own| own.id))
            });
            let test = |threshold: &'a Threshold| {
                let games = || {
                    Some(meetings.as_ref()?.between([
                        bot?,
                        bots.iter().position(|baseline| baseline.name == threshold.against)?,
                    ]))
                };
                Test::new(threshold, games().unwrap_or_default())
            };
            let rank = bot.and_then(|bot| self.rank(bot, ratings));
            Mark {
                student,
                submission,
                bot,
                rank,
                tests: self.scheme.thresholds.iter().map(test).collect(),
                bonus: rank.map_or(0.0, |rank| self.scheme.bonus(rank)),
                decided: self
                    .scheme
                    .overrides
                    .iter()
                    .find(|(id, _)| student.has_id(id))
                    .map(|(_, decided)| decided),
            }
        };
        self.students.iter().map(mark).collect()
    }

    /// A bot's rank among the submissions. Those with the same Elo, as it is shown, share one.
    pub fn rank(&self, bot: usize, ratings: &[(usize, f64)]) -> Option<usize> {
        let students = ratings.iter().filter(|(other, _)| *other >= self.baselines);
        let (_, own) = students.clone().find(|(other, _)| *other == bot)?;
        Some(1 + students.filter(|(_, elo)| elo.round() > own.round()).count())
    }
}

impl Mark<'_> {
    pub fn total(&self) -> f64 {
        let earned = self.tests.iter().fold(self.bonus, |sum, test| sum + test.marks());
        stats::round(self.decided.map_or(earned, |decided| decided.mark))
    }

    pub fn status(&self) -> Status {
        self.submission.map_or(Status::Missing, |submission| submission.status)
    }

    pub fn reason(&self) -> &str {
        self.submission.map_or("Nothing was sent.", |submission| &submission.reason)
    }

    pub fn hash(&self) -> &str {
        self.submission.map_or("", |submission| &submission.hash)
    }

    /// What the instructor should look at.
    pub fn flags(&self) -> Vec<String> {
        let borderline = self.tests.iter().filter(|test| test.is_borderline());
        let borderline =
            text::list(borderline.map(|test| {
                format!("{}% against {}", test.threshold.score, test.threshold.against)
            }));
        let flags = [
            (!borderline.is_empty()).then(|| format!("borderline at {borderline}")),
            self.submission.is_some_and(|submission| submission.late).then(|| "late".to_owned()),
            self.student.is_unlisted.then(|| "not on the roster".to_owned()),
            self.decided.map(|decided| format!("overridden: {}", decided.reason)),
        ];
        flags.into_iter().flatten().collect()
    }
}
