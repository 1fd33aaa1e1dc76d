//! A solved position, for people and as JSON.

use kalah::game::{Move, Moves};
use kalah::solver::{Bounds, Pie};
use serde::Serialize;
use serde_json::Value;

use crate::domain::solution::Solution;
use crate::domain::text;
use crate::report::{board, figures};

#[derive(Serialize)]
struct JsonLine<'a> {
    value: Option<i32>,
    best: Option<Vec<Value>>,
    #[serde(flatten)]
    bounds: Option<JsonBounds>,
    /// By pit. An empty pit has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    move_values: Option<Vec<Option<i32>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    swap_value: Option<i32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<&'a Moves>,
}

#[derive(Serialize)]
struct JsonBounds {
    low: i32,
    high: i32,
}

/// Returns `+8`, or `from -4 to +12`.
pub fn bounds(bounds: Bounds) -> String {
    match bounds.exact() {
        Some(value) => figures::value(value),
        None => format!("from {} to {}", figures::value(bounds.low), figures::value(bounds.high)),
    }
}

/// Returns one line of JSON.
pub fn json(solution: &Solution) -> String {
    let Bounds { low, high } = solution.bounds;
    let value = solution.bounds.exact();
    let mut line = JsonLine {
        value,
        best: solution.best.as_ref().map(|best| best.iter().copied().map(move_as_json).collect()),
        bounds: if value.is_some() { None } else { Some(JsonBounds { low, high }) },
        move_values: None,
        swap_value: None,
        line: solution.line.as_ref(),
    };
    if let Some(move_values) = &solution.move_values {
        let mut by_pit = vec![None; solution.situation.position.mine().len()];
        for &(choice, value) in move_values {
            match choice.pit() {
                Some(pit) => by_pit[pit.index()] = Some(value),
                None => line.swap_value = Some(value),
            }
        }
        line.move_values = Some(by_pit);
    }
    serde_json::to_string(&line).expect("a solution is plain data") + "\n"
}

fn move_as_json(choice: Move) -> Value {
    match choice.pit() {
        Some(pit) => pit.number().into(),
        None => "swap".into(),
    }
}

/// Returns the board, the verdict, and the moves.
pub fn text(solution: &Solution) -> String {
    let position = &solution.situation.position;
    if position.is_over() {
        let margin = bounds(solution.bounds);
        let board = board::draw(position, "", "");
        return format!(
            "{board}\n\nThe game is over, with a margin of {margin} for the near side.\n"
        );
    }
    let mut out = format!("{}\n\n{}\n", board::draw(position, "to move", ""), verdict(solution));
    if let Some(best) = &solution.best {
        out += &format!("Best: {}\n", text::list(best.iter().copied().map(name_move)));
    }
    if let Some(move_values) = &solution.move_values {
        let describe = |&(choice, value): &(Move, i32)| {
            format!("{} {}", name_move(choice), figures::value(value))
        };
        out += &format!(
            "Each move: {}\n",
            move_values.iter().map(describe).collect::<Vec<_>>().join(", ")
        );
    }
    if let Some(line) = &solution.line {
        out += &format!("A best line: {line}\n");
    }
    out
}

fn verdict(solution: &Solution) -> String {
    let value = bounds(solution.bounds);
    let pie = if solution.situation.pie == Pie::Gone { "" } else { " with the pie" };
    let rules = format!("{} rules{pie}", solution.rules);
    let result = match solution.bounds.exact() {
        Some(0) => "Perfect play draws.",
        Some(1..) => "With perfect play the player to move wins.",
        Some(_) => "With perfect play the player to move loses.",
        None => {
            return format!(
                "Not solved. Under {rules} the value is proved to be {value}; a longer --budget may narrow that."
            );
        }
    };
    format!("Value under {rules}: {value}. {result}")
}

fn name_move(choice: Move) -> String {
    match choice.pit() {
        Some(pit) => format!("pit {pit}"),
        None => "swap".to_owned(),
    }
}
