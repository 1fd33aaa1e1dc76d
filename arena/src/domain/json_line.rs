//! Writes the lines of JSON that every game needs: messages for bots, and the game's record.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

/// Enough for most lines, and small enough for the allocator's quickest path.
const BUFFER_BYTES: usize = 1000;

/// Appends a value as compact JSON, without a line break.
pub fn append(value: &impl Serialize, out: &mut Vec<u8>) -> io::Result<()> {
    // serde_json writes a few bytes at a time. A `BufWriter` inlines those writes, and without
    // link-time optimisation a `Vec` does not.
    let mut buffer = BufWriter::with_capacity(BUFFER_BYTES, out);
    serde_json::to_writer(&mut buffer, value)?;
    buffer.flush()
}
