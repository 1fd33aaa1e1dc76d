//! Reads a file of positions, one JSON object a line, for `arena solve`.

use kalah::game::{Position, Rules};
use kalah::solver::{Pie, Situation};
use serde::Deserialize;

use crate::input::{BadInput, TextFile};

#[derive(Deserialize)]
struct Line {
    rules: Option<String>,
    #[serde(flatten)]
    position: Position,
    #[serde(default)]
    can_swap: bool,
}

/// Each position with its rules, which are `usual` unless its line names others.
pub fn parse(file: &TextFile, usual: Rules) -> Result<Vec<(Rules, Situation)>, BadInput> {
    let mut positions = Vec::new();
    for (place, text) in file.lines().filter(|(_, text)| !text.starts_with('#')) {
        let line: Line = serde_json::from_str(text).map_err(|error| {
            let cause = error.to_string().replace(" at line 1 column", " at column");
            place.refuse(format!("{cause}. Write a position as {{\"mine\":[4,4],\"theirs\":[4,4],\"my_store\":0,\"their_store\":0}}."))
        })?;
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
