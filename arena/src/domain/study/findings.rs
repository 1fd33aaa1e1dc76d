//! The figures of a study.

use std::collections::HashSet;

use kalah::game::{Move, Moves, Seat, Setup};
use kalah::protocol::Outcome;
use serde::Serialize;

use super::{Section, Study};
use crate::domain::games::{Games, Played};
use crate::domain::referee::Reason;
use crate::domain::stats::{Estimate, Mean};

/// How the first seat fared when one bot played itself from one opening.
#[derive(Debug, Serialize)]
pub struct Finding {
    pub section: Section,
    pub bot: String,
    #[serde(flatten)]
    pub setup: Setup,
    pub opening: Moves,
    /// The games that were finished. A forfeit says nothing about the seat, and is only counted.
    pub games: usize,
    pub distinct_games: usize,
    pub forfeits: usize,
    pub wins: Option<Estimate>,
    pub draws: Option<Estimate>,
    pub losses: Option<Estimate>,
    pub score: Option<Estimate>,
    pub seed_margin: Option<Estimate>,
    pub elo: Option<Estimate>,
    /// The share of games in which the pie was taken, if there is one.
    pub swaps: Option<Estimate>,
    pub exact: Option<i32>,
}

impl Study {
    /// Returns what the games of one part show: a finding for each of its openings.
    pub fn findings(&self, section: Section, games: &Games) -> Vec<Finding> {
        let tournament = games.tournament();
        let mut openings = tournament.openings.list.clone();
        openings.sort();
        let finding = |opening: Moves| {
            let has_opening = |game: &&Played| *game.scheduled.opening(tournament) == opening;
            let played: Vec<&Played> = games.played.iter().filter(has_opening).collect();
            let exact = self.exact_value(tournament.setup, &opening);
            let bot = &tournament.bots[0].name;
            Finding { exact, ..Finding::of(section, bot, tournament.setup, opening, &played) }
        };
        openings.into_iter().map(finding).collect()
    }
}

impl Finding {
    fn of(section: Section, bot: &str, setup: Setup, opening: Moves, all: &[&Played]) -> Self {
        let games: Vec<&Played> =
            all.iter().copied().filter(|game| game.reason == Reason::Finished).collect();
        let distinct = games.iter().map(|game| &game.moves).collect::<HashSet<_>>().len();
        let mean = |sample: &dyn Fn(&Played) -> f64| {
            games.iter().map(|game| sample(game)).collect::<Mean>()
        };
        let share = |is_one: &dyn Fn(&Played) -> bool| {
            mean(&|game| is_one(game).into()).share(distinct).map(Estimate::rounded_finely)
        };
        let [wins, draws, losses] = [Outcome::Win, Outcome::Draw, Outcome::Loss]
            .map(|outcome| share(&|game| game.outcome == Some(outcome)));
        let score = mean(&|game| game.outcome.map_or(0.0, Outcome::points)).share(distinct);
        Self {
            section,
            bot: bot.to_owned(),
            setup,
            opening,
            games: games.len(),
            distinct_games: distinct,
            forfeits: all.len() - games.len(),
            wins,
            draws,
            losses,
            score: score.map(Estimate::rounded_finely),
            seed_margin: mean(&|game| game.margin(Seat::First).unwrap_or(0).into())
                .estimate(distinct)
                .map(Estimate::rounded),
            elo: score.map(|score| score.score_as_elo(distinct as f64).rounded()),
            swaps: share(&|game| game.moves.contains(&Move::Swap)).filter(|_| setup.pie),
            exact: None,
        }
    }

    /// What tells this finding from the others of its section.
    pub fn label(&self) -> String {
        match self.section {
            Section::Skill => self.bot.clone(),
            Section::FirstTurns if self.opening.is_empty() => "start".to_owned(),
            Section::FirstTurns => self.opening.to_string(),
            Section::Variants => self.setup.to_string(),
        }
    }
}
