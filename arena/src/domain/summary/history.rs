//! The games of a run as input for the ratings, and how the ratings changed along the run.

use kalah::game::BySeat;

use crate::domain::games::Played;
use crate::domain::referee::Reason;
use crate::domain::stats::{Entry, GameList, Ratings};
use crate::domain::tournament::Tournament;

/// How many times along the run the ratings are fitted, at most.
const HISTORY_POINTS: usize = 16;

/// The ratings as they stood after some of the games.
pub struct RatingsSoFar {
    pub games: usize,
    /// For each bot of the tournament that had a result by then.
    pub ratings: Vec<Option<f64>>,
}

/// The games as the statistics see them.
pub fn game_list<'a>(
    tournament: &Tournament,
    games: impl IntoIterator<Item = &'a Played>,
) -> GameList {
    let entry = |game: &Played| Entry {
        bots: BySeat::from_fn(|seat| game.scheduled.bot(seat) as u16),
        opening: game.scheduled.opening_index(tournament) as u32,
        pair: game.scheduled.pair(),
        moves_digest: game.moves_digest,
        outcome: game.outcome,
        forfeit: game.reason != Reason::Finished,
    };
    GameList {
        bots: tournament.bots.len(),
        entries: games.into_iter().map(entry).collect(),
        knows_openings: true,
    }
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
