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

const MAX_NAME_BYTES: usize = 1_000;

/// Returns the bots' names, in the order of their numbers, and their games.
pub fn parse(file: &TextFile) -> Result<(Vec<String>, GameList), BadInput> {
    let table = Table::with_columns(file, &["first", "second", "result"])?;
    let mut reader = GameReader { columns: Columns::find(&table)?, ..GameReader::default() };
    table.for_each_row(|row| reader.add_game(&row))?;

    let names: Vec<String> =
        reader.bots.in_order().iter().map(|name| text::excerpt(name, usize::MAX)).collect();
    let knows_openings = reader.columns.opening.is_some();
    let list = GameList { bots: names.len(), entries: reader.entries, knows_openings };
    Ok((names, list))
}

/// A warning for each set of names that may be one bot's, spelled in different ways.
pub fn lookalikes(names: &[&str]) -> Vec<String> {
    let mut names = names.to_vec();
    names.sort_by_cached_key(|name| text::normalized_name(name));
    let mut warnings = Vec::new();
    for similar in names.chunk_by(|a, b| text::normalized_name(a) == text::normalized_name(b)) {
        if similar.len() > 1 {
            let names = text::list(similar.iter().map(|name| format!("`{name}`")));
            warnings.push(format!(
                "{names} are rated as different bots. If they are one bot, spell its name one way."
            ));
        }
    }
    warnings
}

/// Where each column is in the table.
#[derive(Default)]
struct Columns {
    first: usize,
    second: usize,
    result: usize,
    opening: Option<usize>,
    moves: Option<usize>,
    pair: Option<usize>,
    reason: Option<usize>,
}

impl Columns {
    fn find(table: &Table<'_>) -> Result<Self, BadInput> {
        let required = |name| Ok(table.column(name)?.expect("the header was found by this column"));
        Ok(Self {
            first: required("first")?,
            second: required("second")?,
            result: required("result")?,
            opening: table.column("opening")?,
            moves: table.column("moves")?,
            pair: table.column("pair")?,
            reason: table.column("reason")?,
        })
    }
}

/// Gives each different text the next number, from 0.
#[derive(Default)]
struct Numbering(FxHashMap<String, u32>);

impl Numbering {
    fn number(&mut self, text: &str) -> u32 {
        if let Some(&number) = self.0.get(text) {
            return number;
        }
        let number = self.0.len() as u32;
        self.0.insert(text.to_owned(), number);
        number
    }

    fn in_order(&self) -> Vec<&str> {
        let mut texts = vec![""; self.0.len()];
        for (text, &number) in &self.0 {
            texts[number as usize] = text;
        }
        texts
    }
}

/// Equal for games that repeat each other move for move.
#[derive(PartialEq, Eq, Hash)]
struct RepeatKey {
    bots: BySeat<u16>,
    opening: u32,
    moves_digest: u64,
}

/// Turns rows into games.
#[derive(Default)]
struct GameReader {
    columns: Columns,
    bots: Numbering,
    openings: Numbering,
    pairs: Numbering,
    entries: Vec<Entry>,
    /// The result of each finished game whose moves are given.
    outcomes: FxHashMap<RepeatKey, Option<Outcome>>,
}

impl GameReader {
    fn add_game(&mut self, row: &Row<'_>) -> Result<(), BadInput> {
        if self.entries.len() as u64 == MAX_GAMES {
            let most = text::count(MAX_GAMES, "game");
            return Err(row.refuse(format!("a list can hold at most {most}")));
        }
        let index = self.entries.len() as u32;
        let reason = filled_cell(row, self.columns.reason);
        let forfeit = reason.is_some_and(|reason| !reason.eq_ignore_ascii_case("finished"));
        let first = self.bot(row, self.columns.first)?;
        let second = self.bot(row, self.columns.second)?;
        let opening = self.columns.opening.map_or(0, |it| self.openings.number(row.cell(it)));
        // A game with no pair, or with unknown moves, gets a label that no other game has.
        let pair = match filled_cell(row, self.columns.pair) {
            Some(pair) => self.pairs.number(pair),
            None => u32::MAX - index,
        };
        let moves = filled_cell(row, self.columns.moves);
        let moves_digest = match moves {
            Some(moves) => Entry::digest_of_moves(moves),
            // It was forfeited before the first move.
            None if forfeit && self.columns.moves.is_some() => Entry::digest_of_moves(""),
            None => index.into(),
        };
        let outcome = outcome(row, self.columns.result, forfeit)?;

        let bots = BySeat { first, second };
        let entry = Entry { bots, opening, pair, moves_digest, outcome, forfeit };
        if moves.is_some() && !forfeit {
            self.check_repeat(row, &entry)?;
        }
        self.entries.push(entry);
        Ok(())
    }

    /// The number of the bot that is named in `column`.
    fn bot(&mut self, row: &Row<'_>, column: usize) -> Result<u16, BadInput> {
        let name = unescape_formula(row.cell(column));
        if name.is_empty() {
            return Err(row.refuse("a game needs the names of both bots"));
        }
        if name.len() > MAX_NAME_BYTES {
            let most = text::count(MAX_NAME_BYTES, "byte");
            return Err(row.refuse(format!("a bot's name can have at most {most}")));
        }
        let number = if name.is_ascii() {
            self.bots.number(name)
        } else {
            self.bots.number(&name.nfc().collect::<String>())
        };
        if number as usize >= MAX_BOTS {
            let most = text::count(MAX_BOTS, "bot");
            return Err(row.refuse(format!("a list can hold at most {most}")));
        }
        Ok(number as u16)
    }

    /// The same moves must give the same result. If they do not, the column holds something else,
    /// such as the number of moves, and different games would be taken for repeats.
    fn check_repeat(&mut self, row: &Row<'_>, entry: &Entry) -> Result<(), BadInput> {
        let Entry { bots, opening, moves_digest, outcome, .. } = *entry;
        let key = RepeatKey { bots, opening, moves_digest };
        if *self.outcomes.entry(key).or_insert(outcome) == outcome {
            return Ok(());
        }
        Err(row.refuse(
            "an earlier game of these bots has the same `moves` and another result. That column \
             must list the moves; rename it if it holds something else.",
        ))
    }
}

/// The cell in an optional column, unless it is empty.
fn filled_cell<'a>(row: &'a Row<'_>, column: Option<usize>) -> Option<&'a str> {
    Some(row.cell(column?)).filter(|cell| !cell.is_empty())
}

/// The result for the first seat. Only a forfeit can have none.
fn outcome(row: &Row<'_>, column: usize, forfeit: bool) -> Result<Option<Outcome>, BadInput> {
    // People type an apostrophe so that a spreadsheet does not take `1-0` for a date.
    let cell = row.cell(column).trim_start_matches('\'');
    if cell.is_empty() && forfeit {
        return Ok(None);
    }
    if let Some(outcome) = parse_both_points(cell).or_else(|| parse_points(cell)) {
        return Ok(Some(outcome));
    }
    let cell = text::excerpt(cell, 30);
    Err(row.refuse(format!(
        "the result `{cell}` is not 1, 0.5 or 0 for the first bot, nor 1-0, 1/2-1/2 or 0-1"
    )))
}

/// Reads a result such as `1-0` or `½:½`.
fn parse_both_points(text: &str) -> Option<Outcome> {
    let (first, second) = text.split_once(['-', '–', '—', '−', ':'])?;
    let outcome = parse_points(first)?;
    (parse_points(second)? == outcome.flipped()).then_some(outcome)
}

/// Reads one side's points, such as `1`, `0,5` or `½`.
fn parse_points(text: &str) -> Option<Outcome> {
    match text.trim() {
        "1" => Some(Outcome::Win),
        "0" => Some(Outcome::Loss),
        "0.5" | "½" | "1/2" => Some(Outcome::Draw),
        other => {
            let points: f64 = other.replace(',', ".").parse().ok()?;
            let outcomes = [Outcome::Win, Outcome::Draw, Outcome::Loss];
            outcomes.into_iter().find(|outcome| outcome.points() == points)
        }
    }
}
