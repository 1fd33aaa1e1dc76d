//! How a threshold's result is put into words, wherever it is shown.

use crate::domain::course::ThresholdResult;
use crate::report::figures;

/// Returns the score with its interval, as in `62.5% (51.0% to 74.0%)`.
pub(super) fn score(result: &ThresholdResult<'_>) -> String {
    match result.score {
        Some(score) => figures::estimate(score, |share| format!("{share:.1}%")),
        None => "not played".to_owned(),
    }
}

/// Returns the numbers of the games, as in `1 to 100, 901 to 1200`.
pub(super) fn game_numbers(result: &ThresholdResult<'_>) -> String {
    let ranges =
        result.games.iter().map(|numbers| format!("{} to {}", numbers.start(), numbers.end()));
    ranges.collect::<Vec<_>>().join(", ")
}

/// Returns a number, or nothing.
pub(super) fn optional(number: Option<impl ToString>) -> String {
    number.map(|number| number.to_string()).unwrap_or_default()
}
