//! Reads a file of positions, one JSON object a line, for `arena solve`.

use std::collections::BTreeMap;

use kalah::game::{Position, Rules};
use kalah::solver::{Pie, Situation};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::storage::input::TextFile;

const EXAMPLE: &str = r#"{"mine":[4,4],"theirs":[4,4],"my_store":0,"their_store":0}"#;

/// One line of the file.
#[derive(Deserialize)]
struct Line {
    rules: Option<String>,
    #[serde(flatten)]
    position: Position,
    #[serde(default)]
    can_swap: bool,
    #[serde(flatten)]
    other_keys: BTreeMap<String, IgnoredAny>,
}

/// Each position with its rules, which are `default_rules` unless its line names others. Lines
/// that begin with `#` are comments.
pub fn parse(file: &TextFile, default_rules: Rules) -> Result<Vec<(Rules, Situation)>, BadInput> {
    let mut positions = Vec::new();
    for (location, line) in file.lines() {
        if !line.starts_with('#') {
            positions.push(parse_line(line, default_rules).map_err(|it| location.refuse(it))?);
        }
    }
    if positions.is_empty() {
        return Err(BadInput::in_file(&file.path, "holds no position"));
    }
    Ok(positions)
}

fn parse_line(json: &str, default_rules: Rules) -> Result<(Rules, Situation), String> {
    let line: Line = serde_json::from_str(json).map_err(|error| {
        let cause = error.to_string().replace(" at line 1 column", " at column");
        format!("{cause}. Write a position as {EXAMPLE}.")
    })?;
    // Other keys are the user's own, unless one is a typo that would change the answer.
    for key in line.other_keys.keys() {
        let hint = text::suggestion(key, ["rules", "can_swap"]);
        if !hint.is_empty() {
            return Err(format!("unknown key `{}`.{hint}", text::excerpt(key, 40)));
        }
    }
    let rules = match line.rules {
        Some(name) => name.parse::<Rules>().map_err(|cause| cause.to_string())?,
        None => default_rules,
    };
    let pie = if line.can_swap { Pie::Offered } else { Pie::Gone };
    Ok((rules, Situation { position: line.position, pie }))
}
