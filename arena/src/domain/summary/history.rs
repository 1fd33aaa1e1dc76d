//! How the ratings changed along a run.

use super::rated_games::game_list;
use crate::domain::games::Played;
use crate::domain::stats::Ratings;
use crate::domain::tournament::Tournament;

/// How many times along the run the ratings are fitted, at most.
const HISTORY_POINTS: usize = 16;

/// The ratings as they stood after some of the games.
pub struct RatingsSoFar {
    pub games: usize,
    /// For each bot of the tournament that had a result by then.
    pub ratings: Vec<Option<f64>>,
}

/// Fits the ratings to more and more of the games, taken round by round.
pub fn rating_history(tournament: &Tournament, games: &[Played]) -> Vec<RatingsSoFar> {
    let mut games: Vec<&Played> = games.iter().collect();
    games.sort_by_key(|game| game.scheduled.round);
    let mut history: Vec<RatingsSoFar> = Vec::new();
    for point in 1..=HISTORY_POINTS {
        let Some(last_game) = games[..games.len() * point / HISTORY_POINTS].last() else {
            continue;
        };
        // Only whole rounds: a part of one would favour the pairings that come first in it.
        let count = games.partition_point(|it| it.scheduled.round <= last_game.scheduled.round);
        if history.last().is_none_or(|previous| previous.games < count) {
            let list = game_list(tournament, games[..count].iter().copied());
            history.push(RatingsSoFar { games: count, ratings: Ratings::values_only(&list) });
        }
    }
    history
}
