//! The games of a run as input for the ratings.

use kalah::game::BySeat;

use crate::domain::games::Played;
use crate::domain::referee::Reason;
use crate::domain::stats::{Entry, GameList};
use crate::domain::tournament::Tournament;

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
