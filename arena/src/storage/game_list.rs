//! Reads anybody's list of games, for `arena rate`.

use kalah::game::BySeat;
use kalah::protocol::Outcome;
use rustc_hash::FxHashMap;
use unicode_normalization::UnicodeNormalization;

use crate::domain::bad_input::BadInput;
use crate::domain::stats::{Entry, GameList};
use crate::domain::text::{self, unescape_formula};
use crate::domain::tournament::{MAX_BOTS, MAX_GAMES};
use crate::storage::input::{Row, Table, TextFile};

/// Gives each different text the next number.
#[derive(Default)]
struct Labels(FxHashMap<String, u32>);

impl Labels {
    fn of(&mut self, text: &str) -> u32 {
        let next = self.0.len() as u32;
        self.0.get(text).copied().unwrap_or_else(|| *self.0.entry(text.to_owned()).or_insert(next))
    }
}

/// The bots' names, and their games.
pub fn parse(file: &TextFile) -> Result<(Vec<String>, GameList), BadInput> {
    let table = Table::with_columns(file, &["first", "second", "result"])?;
    let required = |name| Ok(table.column(name)?.expect("the header was found by this column"));
    let (first, second, result) = (required("first")?, required("second")?, required("result")?);
    let [opening, moves, pair, reason] =
        ["opening", "moves", "pair", "reason"].map(|name| table.column(name));
    let (opening, moves, pair, reason) = (opening?, moves?, pair?, reason?);

    let (mut bots, mut openings, mut pairs) =
        (Labels::default(), Labels::default(), Labels::default());
    let (mut entries, mut outcomes) = (Vec::new(), FxHashMap::default());
    table.for_each_row(|row| {
        if entries.len() as u64 == MAX_GAMES {
            return Err(
                row.refuse(format!("a list can hold at most {}", text::count(MAX_GAMES, "game")))
            );
        }
        let given = |column: Option<usize>| {
            column.map(|column| row.cell(column)).filter(|cell| !cell.is_empty())
        };
        let forfeit = given(reason).is_some_and(|reason| !reason.eq_ignore_ascii_case("finished"));
        let number = entries.len() as u32;
        let entry = Entry {
            bots: BySeat {
                first: bot(&row, first, &mut bots)?,
                second: bot(&row, second, &mut bots)?,
            },
            opening: opening.map_or(0, |column| openings.of(row.cell(column))),
            pair: given(pair).map_or(u32::MAX - number, |pair| pairs.of(pair)),
            // A forfeit at the first move has no moves; any other game without them is unknown.
            line: given(moves)
                .or(moves.filter(|_| forfeit).map(|_| ""))
                .map_or(number.into(), Entry::line_of),
            outcome: outcome(&row, result, forfeit)?,
            forfeit,
        };
        if given(moves).is_some() && !forfeit {
            let game = (entry.bots.first, entry.bots.second, entry.opening, entry.line);
            if *outcomes.entry(game).or_insert(entry.outcome) != entry.outcome {
                return Err(row.refuse(
                    "an earlier game of these bots has the same `moves` and another result. That column must list the moves; rename it if it holds something else.",
                ));
            }
        }
        entries.push(entry);
        Ok(())
    })?;
    let mut names: Vec<(String, u32)> = bots.0.into_iter().collect();
    names.sort_unstable_by_key(|&(_, number)| number);
    let list = GameList { bots: names.len(), entries, knows_openings: opening.is_some() };
    Ok((names.into_iter().map(|(name, _)| text::excerpt(&name, usize::MAX)).collect(), list))
}

/// Says which names may be one bot's, spelled in different ways.
pub fn lookalikes(names: &[&str]) -> Vec<String> {
    let mut names = names.to_vec();
    names.sort_by_cached_key(|name| text::normalized_name(name));
    let alike = names
        .chunk_by(|a, b| text::normalized_name(a) == text::normalized_name(b))
        .filter(|alike| alike.len() > 1);
    let note = |alike: &[&str]| {
        let names = text::list(alike.iter().map(|name| format!("`{name}`")));
        format!("{names} are rated as different bots. If they are one, spell them alike.")
    };
    alike.map(note).collect()
}

fn bot(row: &Row<'_>, column: usize, bots: &mut Labels) -> Result<u16, BadInput> {
    let name = unescape_formula(row.cell(column));
    if name.is_empty() || name.len() > 1_000 {
        return Err(row.refuse("a game needs the names of both bots, each of at most 1,000 bytes"));
    }
    let number =
        if name.is_ascii() { bots.of(name) } else { bots.of(&name.nfc().collect::<String>()) };
    if number as usize >= MAX_BOTS {
        return Err(row.refuse(format!("a list can hold at most {}", text::count(MAX_BOTS, "bot"))));
    }
    Ok(number as u16)
}

/// The result for the first seat. Only a forfeit can have none.
fn outcome(row: &Row<'_>, column: usize, forfeit: bool) -> Result<Option<Outcome>, BadInput> {
    let points = |text: &str| match text.trim() {
        "1" => Some(Outcome::Win),
        "0" => Some(Outcome::Loss),
        "0.5" | "½" | "1/2" => Some(Outcome::Draw),
        text => {
            let number: f64 = text.replace(',', ".").parse().ok()?;
            [Outcome::Win, Outcome::Draw, Outcome::Loss]
                .into_iter()
                .find(|outcome| outcome.points() == number)
        }
    };
    let cell = row.cell(column).trim_start_matches('\'');
    if cell.is_empty() && forfeit {
        return Ok(None);
    }
    let both = cell.split_once(['-', '–', '—', '−', ':']).and_then(|(first, second)| {
        points(first).filter(|first| Some(first.flipped()) == points(second))
    });
    let found = both.or_else(|| points(cell));
    found.map(Some).ok_or_else(|| {
        let cell = text::excerpt(cell, 30);
        row.refuse(format!(
            "the result `{cell}` is not 1, 0.5 or 0 for the first bot, nor 1-0, 1/2-1/2 or 0-1"
        ))
    })
}
