//! Tries a move against many of the opponent's rows at once, with one SIMD lane for each.

use super::transpose;

/// How many of the opponent's rows a move is tried against at once.
pub(super) const LANES: usize = 32;

/// For each of the mover's rows, a byte in each lane.
pub(super) type Lanes = Vec<[u8; LANES]>;

/// One move, as the ranks of the mover's row.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub before: u32,
    pub after: u32,
}

/// The value of `value` for each lane.
#[inline(always)]
pub(super) fn each<T: Copy>(value: impl Fn(usize) -> T) -> [T; LANES] {
    let mut values = [value(0); LANES];
    for (lane, slot) in values.iter_mut().enumerate() {
        *slot = value(lane);
    }
    values
}

/// One of `items` for each lane. The spare lanes repeat the last.
#[inline]
pub(super) fn padded<T: Copy>(items: &[T]) -> [T; LANES] {
    each(|lane| items[lane.min(items.len() - 1)])
}

/// Copies into each lane the `length` bytes of `table` from that lane's start.
pub(super) fn gather(lanes: &mut Lanes, table: &[u8], starts: &[usize; LANES], length: usize) {
    if lanes.len() < length {
        lanes.resize(length, [0; LANES]);
    }
    let lines = each(|lane| &table[starts[lane]..]);
    let to = lanes.as_flattened_mut();
    transpose::lines(LANES, length, |lane| lines[lane], to, |row| row * LANES);
}

/// The reverse of [`gather`], for the first `count` lanes. The others must be [`padded`].
pub(super) fn scatter(
    lanes: &[[u8; LANES]],
    table: &mut [u8],
    starts: &[usize; LANES],
    count: usize,
) {
    // Whole tiles are quicker. The spare lanes repeat the last, so writing them does no harm.
    let count = count.next_multiple_of(transpose::TILE);
    transpose::lines(lanes.len(), count, |row| &lanes[row], table, |lane| starts[lane]);
}

/// Writes the lanes as the columns of `block` from `column` on, as far as its `width` reaches.
pub(super) fn write_columns(lanes: &Lanes, block: &mut [u8], width: usize, column: usize) {
    for (line, bytes) in block.chunks_exact_mut(width).zip(lanes) {
        match line[column..].first_chunk_mut() {
            Some(whole) => *whole = *bytes,
            None => line[column..].copy_from_slice(&bytes[..width - column]),
        }
    }
}

/// In the chosen lanes, raises the take before each step to what the reply after it leaves of
/// `seeds`.
pub(super) fn apply(
    steps: &[Step],
    chosen: [bool; LANES],
    seeds: u8,
    replies: &[[u8; LANES]],
    takes: &mut [[u8; LANES]],
) {
    let seeds = each(|lane| if chosen[lane] { seeds } else { 0 });
    for step in steps {
        let mut take = takes[step.before as usize];
        let reply = replies[step.after as usize];
        for lane in 0..LANES {
            take[lane] = take[lane].max(seeds[lane].saturating_sub(reply[lane]));
        }
        takes[step.before as usize] = take;
    }
}
