//! Writes the commonest message, a request without the pie, as serde would but quicker.
//!
//! This only saves time. `docs/benchmarks.md` has the cost of a move without it.

use kalah::protocol::YourMove;

const MAX_NEW_MOVES: usize = 32;
/// More than the longest line with so many new moves.
const MAX_BYTES: usize = 512;

pub(super) fn can_write(request: &YourMove) -> bool {
    !request.can_swap && !request.swapped && request.new_moves.len() <= MAX_NEW_MOVES
}

/// Appends a request for which [`can_write`] holds.
pub(super) fn write(request: &YourMove, out: &mut Vec<u8>) {
    let YourMove { position, legal, new_moves, .. } = request;
    let mut line = Line { bytes: [0; MAX_BYTES], length: 0 };
    line.field(br#"{"type":"your_move","id":"#, request.id);
    line.list(br#","mine":["#, position.mine(), u64::from);
    line.list(br#","theirs":["#, position.theirs(), u64::from);
    line.field(br#","my_store":"#, position.my_store().into());
    line.field(br#","their_store":"#, position.their_store().into());
    line.list(br#","legal":["#, legal, |pit| pit.number().into());
    line.field(br#","time_ms":"#, request.time_ms);
    if let Some(clock_ms) = request.clock_ms {
        line.field(br#","clock_ms":"#, clock_ms);
    }
    if let Some(increment_ms) = request.increment_ms {
        line.field(br#","increment_ms":"#, increment_ms);
    }
    line.list(br#","new_moves":["#, new_moves, |pit| pit.number().into());
    line.text(b"}");
    out.extend_from_slice(&line.bytes[..line.length]);
}

struct Line {
    bytes: [u8; MAX_BYTES],
    length: usize,
}

impl Line {
    /// The size is a constant, so that copying needs no call.
    #[inline(always)]
    fn text<const N: usize>(&mut self, text: &[u8; N]) {
        *self.bytes[self.length..].first_chunk_mut().expect("the line fits") = *text;
        self.length += N;
    }

    /// Nearly all of the numbers have one digit or two.
    #[inline(always)]
    fn number(&mut self, number: u64) {
        let digit = |value: u64| b'0' + value as u8;
        match number {
            ..10 => self.text(&[digit(number)]),
            10..100 => self.text(&[digit(number / 10), digit(number % 10)]),
            100.. => self.long_number(number),
        }
    }

    fn long_number(&mut self, number: u64) {
        self.number(number / 100);
        self.number(number / 10 % 10);
        self.number(number % 10);
    }

    #[inline(always)]
    fn field<const N: usize>(&mut self, before: &[u8; N], number: u64) {
        self.text(before);
        self.number(number);
    }

    /// `before` ends in the opening bracket.
    #[inline(always)]
    fn list<T: Copy, const N: usize>(
        &mut self,
        before: &[u8; N],
        items: &[T],
        number_of: impl Fn(T) -> u64,
    ) {
        self.text(before);
        for (index, &item) in items.iter().enumerate() {
            if index > 0 {
                self.text(b",");
            }
            self.number(number_of(item));
        }
        self.text(b"]");
    }
}
