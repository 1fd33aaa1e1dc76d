//! An endgame table in memory.

use memmap2::Mmap;

/// For each position of up to `seeds` seeds in the pits, how many of them the mover takes.
pub(super) struct Endgames {
    pub seeds: u8,
    memory: Mmap,
    start: usize,
}

impl Endgames {
    /// The table that begins at byte `start` of `memory`.
    pub fn new(seeds: u8, memory: Mmap, start: usize) -> Self {
        Self { seeds, memory, start }
    }

    /// One byte for each position, in the order of [`super::numbering`].
    #[inline(always)]
    pub fn takes(&self) -> &[u8] {
        &self.memory[self.start..]
    }
}
