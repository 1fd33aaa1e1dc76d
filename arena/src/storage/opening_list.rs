//! Files of openings: the user's, and those that come with the arena.

use kalah::game::{Board, Game, Moves, Rules, Setup};

use super::input::TextFile;
use crate::domain::bad_input::BadInput;
use crate::domain::text;

/// The most openings in a file or a tournament.
pub const MAX_OPENINGS: usize = 100_000;

/// Why a longer opening is refused under the pie rule.
pub const HIDES_THE_PIE: &str =
    "with the pie rule an opening can be one turn at most, or it would hide the choice to swap";

/// Returns the file of openings that `arena openings` has proved for this game, if there is one.
pub fn balanced(setup: Setup) -> Option<TextFile> {
    if setup.board != Board::default() || setup.pie {
        return None;
    }
    let text = match setup.rules {
        Rules::Kalah => include_str!("../../data/balanced-kalah.txt"),
        Rules::Bantumi => include_str!("../../data/balanced-bantumi.txt"),
        _ => return None,
    };
    Some(TextFile::built_in("balanced", text))
}

/// Reads one opening a line: pit numbers with spaces or commas between, and `#` before a comment.
pub fn parse(file: &TextFile, setup: Setup) -> Result<Vec<Moves>, BadInput> {
    let mut openings = Vec::new();
    for (location, line) in file.lines() {
        let without_comment = line.split('#').next().unwrap_or("");
        let moves = without_comment.replace([',', ';', '"'], " ");
        if moves.trim().is_empty() {
            continue;
        }
        if openings.len() == MAX_OPENINGS {
            let limit = text::count(MAX_OPENINGS, "opening");
            return Err(location.refuse(format!("a file can hold at most {limit}")));
        }
        openings.push(parse_opening(&moves, setup).map_err(|cause| location.refuse(cause))?);
    }
    if openings.is_empty() {
        return Err(BadInput::in_file(&file.path, "holds no opening"));
    }
    Ok(openings)
}

fn parse_opening(text: &str, setup: Setup) -> Result<Moves, String> {
    let moves = text.parse::<Moves>().map_err(|error| error.to_string())?;
    let game = Game::after(setup, &moves).map_err(|cause| {
        format!(
            "this opening cannot be played: {cause}. Each player counts pits from their own store."
        )
    })?;
    if game.mover().is_none() {
        return Err("this opening ends the game".to_owned());
    }
    if setup.pie && game.turns() > 0 && !game.can_swap() {
        return Err(HIDES_THE_PIE.to_owned());
    }
    Ok(moves)
}
