//! Reads a file of positions, one JSON object a line, for `arena solve`.

use std::collections::BTreeMap;

use kalah::game::{Position, Rules};
use kalah::solver::{Pie, Situation};
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::storage::input::TextFile;

#[derive(Deserialize)]
struct Line {
    rules: Option<String>,
    #[serde(flatten)]
    position: Position,
    #[serde(default)]
    can_swap: bool,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

/// Each position with its rules, which are `usual` unless its line names others.
pub fn parse(file: &TextFile, usual: Rules) -> Result<Vec<(Rules, Situation)>, BadInput> {
    let mut positions = Vec::new();
    for (place, json) in file.lines().filter(|(_, json)| !json.starts_with('#')) {
        let line: Line = serde_json::from_str(json).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column", " at column");
            place.refuse(format!("{cause}. Write a position as {{\"mine\":[4,4],\"theirs\":[4,4],\"my_store\":0,\"their_store\":0}}."))
        })?;
        // Other keys are the user's own, unless one is a slip that would change the answer.
        for key in line.others.keys() {
            let hint = text::suggestion(key, ["rules", "can_swap"]);
            if !hint.is_empty() {
                return Err(
                    place.refuse(format!("unknown key `{}`.{hint}", text::excerpt(key, 40)))
                );
            }
        }
        let rules = line
            .rules
            .map_or(Ok(usual), |rules| rules.parse())
            .map_err(|cause| place.refuse(cause))?;
        let pie = if line.can_swap { Pie::Offered } else { Pie::Gone };
        positions.push((rules, Situation { position: line.position, pie }));
    }
    if positions.is_empty() {
        Err(BadInput::in_file(&file.path, "holds no position"))
    } else {
        Ok(positions)
    }
}
