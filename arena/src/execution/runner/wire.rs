//! The arena's messages as lines.

use kalah::protocol::ToBot;
use serde_json::json;

use super::plain_request;
use crate::domain::json_line;

/// Appends a message and its line break.
pub(super) fn write(message: &ToBot, out: &mut Vec<u8>) {
    match message {
        ToBot::YourMove(request) if plain_request::can_write(request) => {
            plain_request::write(request, out);
        }
        _ => json_line::append(message, out).expect("a message is plain data"),
    }
    out.push(b'\n');
}

/// The message as a later arena might send it: with a new field, and after a message of a new type.
pub(super) fn with_unknown_fields(message: &ToBot) -> String {
    let line = serde_json::to_string(message).expect("a message is plain data");
    let unknown = json!({ "weather": "fair", "history": [1, { "pit": 2.5 }, null], "note": "a \"quoted\" text" });
    format!(
        "{{\"type\":\"news\",\"news\":{unknown}}}\n{},\"extra\":{unknown}}}\n",
        &line[..line.len() - 1]
    )
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use kalah::game::{Pit, Position};
    use kalah::protocol::YourMove;

    use super::*;

    fn assert_written_as_by_serde(request: YourMove) {
        let message = ToBot::YourMove(request);
        let mut line = Vec::new();
        write(&message, &mut line);
        let expected = serde_json::to_string(&message).unwrap() + "\n";
        assert_eq!(str::from_utf8(&line).unwrap(), expected);
    }

    #[test]
    fn the_longest_requests_are_written_whole() {
        let position = Position::new(&[11; 12], &[11; 12], 12, 12).unwrap();
        for new_moves in 0..300 {
            let mut request = YourMove::new(u64::MAX, position, Duration::MAX);
            request.clock_ms = Some(u64::MAX);
            request.increment_ms = Some(u64::MAX);
            request.new_moves = vec![Pit::new(12).unwrap(); new_moves];
            assert_written_as_by_serde(request);
        }
    }

    #[test]
    fn every_kind_of_request_is_written_as_serde_writes_it() {
        let position = Position::new(&[0, 9, 10], &[123, 1, 0], 7, 45).unwrap();
        for kind in 0..16u64 {
            let mut request = YourMove::new(kind.pow(9), position, Duration::from_millis(kind));
            let [is_timed, has_history, can_swap, swapped] = [1, 2, 4, 8].map(|bit| kind & bit > 0);
            (request.clock_ms, request.increment_ms) = is_timed.then_some((u64::MAX, 0)).unzip();
            request.new_moves = position.legal_pits().filter(|_| has_history).collect();
            (request.can_swap, request.swapped) = (can_swap, swapped);
            assert_written_as_by_serde(request);
        }
    }
}
