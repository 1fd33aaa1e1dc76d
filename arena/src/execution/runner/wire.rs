//! The arena's messages as lines.

use kalah::game::Pit;
use kalah::protocol::{ToBot, YourMove};
use serde_json::json;

pub(super) fn write(message: &ToBot, out: &mut Vec<u8>) {
    match message {
        ToBot::YourMove(request) if !request.can_swap && !request.swapped => {
            write_request(request, out);
        }
        _ => serde_json::to_writer(&mut *out, message).expect("a message is plain data"),
    }
    out.push(b'\n');
}

/// What serde would write for the commonest message, which is a good part of the cost of a move.
fn write_request(request: &YourMove, out: &mut Vec<u8>) {
    let YourMove { position, legal, new_moves, .. } = request;
    let pit = |pit: &Pit| pit.number().into();
    number(br#"{"type":"your_move","id":"#, request.id, out);
    list(br#","mine":["#, position.mine().iter().copied(), out);
    list(br#","theirs":["#, position.theirs().iter().copied(), out);
    number(br#","my_store":"#, position.my_store(), out);
    number(br#","their_store":"#, position.their_store(), out);
    list(br#","legal":["#, legal.iter().map(pit), out);
    number(br#","time_ms":"#, request.time_ms, out);
    if let Some((clock, increment)) = request.clock_ms.zip(request.increment_ms) {
        number(br#","clock_ms":"#, clock, out);
        number(br#","increment_ms":"#, increment, out);
    }
    list(br#","new_moves":["#, new_moves.iter().map(pit), out);
    out.push(b'}');
}

fn number<const N: usize>(before: &[u8; N], number: impl Into<u64>, out: &mut Vec<u8>) {
    out.extend(before);
    match number.into() {
        digit @ ..10 => out.push(b'0' + digit as u8),
        number => out.extend(itoa::Buffer::new().format(number).as_bytes()),
    }
}

fn list<const N: usize>(before: &[u8; N], mut items: impl Iterator<Item = u16>, out: &mut Vec<u8>) {
    match items.next() {
        Some(first) => number(before, first, out),
        None => out.extend(before),
    }
    items.for_each(|item| number(b",", item, out));
    out.push(b']');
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

    use kalah::game::Position;

    use super::*;

    #[test]
    fn every_kind_of_request_is_written_as_serde_writes_it() {
        let position = Position::new(&[0, 9, 10], &[123, 1, 0], 7, 45).unwrap();
        for kind in 0..16u64 {
            let mut request = YourMove::new(kind.pow(9), position, Duration::from_millis(kind));
            let [is_timed, has_history, can_swap, swapped] = [1, 2, 4, 8].map(|bit| kind & bit > 0);
            (request.clock_ms, request.increment_ms) = is_timed.then_some((u64::MAX, 0)).unzip();
            request.new_moves = position.legal_pits().filter(|_| has_history).collect();
            (request.can_swap, request.swapped) = (can_swap, swapped);
            let (message, mut line) = (ToBot::YourMove(request), Vec::new());
            write(&message, &mut line);
            assert_eq!(
                str::from_utf8(&line).unwrap(),
                serde_json::to_string(&message).unwrap() + "\n"
            );
        }
    }
}
