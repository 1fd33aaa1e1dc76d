//! Finds the openings that a tournament will play.

use std::collections::HashSet;

use kalah::game::{Board, Game, Moves, Rules, Setup};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;

use super::{DEFAULT_PAIRS, Purpose, Settings};
use crate::domain::bad_input::BadInput;
use crate::domain::schedule::random_openings;
use crate::domain::text;
use crate::domain::tournament::{OpeningSource, Openings, Tournament};
use crate::storage::input::TextFile;

const MAX_OPENINGS: u32 = 100_000;
/// How many openings a sequential test may use when `--pairs` does not say.
const SPRT_OPENINGS: u32 = 20_000;

/// The openings, and how many pairs each pairing plays. A sequential test repeats none.
pub(super) fn resolve(
    settings: &Settings,
    purpose: Purpose,
    rng_seed: u64,
    latest: Option<&Tournament>,
    notify: &mut dyn FnMut(String),
) -> Result<(Openings, u32), BadInput> {
    let (setup, sequential) = (settings.setup(), matches!(purpose, Purpose::Match(Some(_))));
    let usual = || match purpose {
        _ if setup.pie => OpeningSource::Start,
        Purpose::Match(_) if balanced(setup).is_some() => OpeningSource::Balanced,
        _ => OpeningSource::Random(4),
    };
    // What an earlier run drew stays, even if this release would draw otherwise.
    let with_earlier = |source: &OpeningSource, fresh: Vec<Moves>| {
        let drawn =
            latest.filter(|latest| latest.setup == setup && latest.openings.source == *source);
        distinct(
            setup,
            drawn.into_iter().flat_map(|latest| latest.openings.list.clone()).chain(fresh),
        )
    };
    let source = settings.openings.clone().unwrap_or_else(usual);
    let pairs = settings.pairs.unwrap_or(if sequential { SPRT_OPENINGS } else { DEFAULT_PAIRS });
    let wanted = pairs.min(MAX_OPENINGS) as usize;
    let mut list = match &source {
        OpeningSource::Start => vec![Moves::default()],
        OpeningSource::Random(2..) | OpeningSource::Balanced if setup.pie => {
            return Err(settings.refuse("openings", HIDES_THE_PIE));
        }
        OpeningSource::Random(turns) => {
            with_earlier(&source, random_openings(setup, (*turns).into(), wanted, rng_seed))
        }
        OpeningSource::Balanced => {
            let cause = "balanced openings come with the arena for kalah and bantumi on 6x4. `arena openings` makes a file of them for other games.";
            let text = balanced(setup).ok_or_else(|| settings.refuse("openings", cause))?;
            let mut list = parse(&TextFile::built_in("balanced", text), setup)?;
            list.shuffle(&mut ChaCha8Rng::seed_from_u64(rng_seed));
            with_earlier(&source, list)
        }
        OpeningSource::File(path) if !path.exists() => {
            let hint = text::suggestion(&path.to_string_lossy(), ["start", "random:4", "balanced"]);
            let cause = format!(
                "the openings `{source}` are not start, random:TURNS, balanced or a file that exists.{hint}"
            );
            return Err(settings.refuse("openings", cause));
        }
        OpeningSource::File(path) => {
            let written = parse(&TextFile::read(path)?, setup)?;
            let list = distinct(setup, written.iter().cloned());
            if list.len() < written.len() {
                let repeats = text::count(written.len() - list.len(), "opening");
                notify(format!(
                    "{source}: left out {repeats} that led to the position of an earlier line."
                ));
            }
            list
        }
    };
    if list.is_empty() {
        notify(format!(
            "No game of {setup} outlasts the openings {source}, so games begin at the start position."
        ));
        list.push(Moves::default());
    }
    list.truncate(wanted);
    let repeats = list == [Moves::default()] && !sequential;
    let played = if repeats { pairs } else { list.len() as u32 };
    if played < pairs && (settings.pairs.is_some() || !sequential || played < DEFAULT_PAIRS) {
        let (openings, pairs) =
            (text::count(list.len(), "distinct opening"), text::count(played, "pair"));
        notify(format!(
            "The openings {source} give only {openings}, so each pairing plays {pairs}."
        ));
    }
    Ok((Openings { source, list }, played))
}

const HIDES_THE_PIE: &str =
    "with the pie rule an opening can be one turn at most, or it would hide the choice to swap";

/// Up to `most` of the possible first turns, or the start position if no game outlasts one.
pub fn first_turns(setup: Setup, most: u32, rng_seed: u64) -> Openings {
    let mut list = random_openings(setup, 1, most as usize, rng_seed);
    list.extend(list.is_empty().then(Moves::default));
    Openings { source: OpeningSource::Random(1), list }
}

/// The file of openings that `arena openings` has proved for this game, if there is one.
fn balanced(setup: Setup) -> Option<&'static str> {
    match setup.rules {
        _ if setup.board != Board::default() || setup.pie => None,
        Rules::Kalah => Some(include_str!("../../../data/balanced-kalah.txt")),
        Rules::Bantumi => Some(include_str!("../../../data/balanced-bantumi.txt")),
        _ => None,
    }
}

/// Keeps the first opening that leads to each position.
fn distinct(setup: Setup, openings: impl Iterator<Item = Moves>) -> Vec<Moves> {
    let mut seen = HashSet::new();
    let position = |game: Game| game.mover().map(|seat| (seat, game.position(seat)));
    openings
        .filter(|opening| seen.insert(Game::after(setup, opening).ok().and_then(position)))
        .collect()
}

/// Reads one opening a line: pit numbers with spaces or commas between, and `#` before a comment.
pub(crate) fn parse(file: &TextFile, setup: Setup) -> Result<Vec<Moves>, BadInput> {
    let mut openings = Vec::new();
    for (place, line) in file.lines() {
        let line = line.split('#').next().unwrap_or("").replace([',', ';', '"'], " ");
        if line.trim().is_empty() {
            continue;
        }
        let moves: Moves = line.parse().map_err(|error| place.refuse(error))?;
        let game = Game::after(setup, &moves).map_err(|cause| {
            place.refuse(format!("this opening cannot be played: {cause}. Each player counts pits from their own store."))
        })?;
        if game.mover().is_none() {
            return Err(place.refuse("this opening ends the game"));
        }
        if setup.pie && game.turns() > 0 && !game.can_swap() {
            return Err(place.refuse(HIDES_THE_PIE));
        }
        openings.push(moves);
        if openings.len() > MAX_OPENINGS as usize {
            return Err(place.refuse(format!(
                "a file can hold at most {}",
                text::count(MAX_OPENINGS, "opening")
            )));
        }
    }
    if openings.is_empty() {
        Err(BadInput::in_file(&file.path, "holds no opening"))
    } else {
        Ok(openings)
    }
}
