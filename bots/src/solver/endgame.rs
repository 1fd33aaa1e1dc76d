//! Endgame tables, and the cache files that keep them.
//!
//! A file is a header of [`HEADER`] bytes and then the table. The header is a line that names the
//! format, the rules and the pits, then a byte with the most seeds, then a CRC-32 for each layer
//! of positions with the same number of seeds. A smaller table is the beginning of a larger one,
//! so one file serves every job up to its size. It is checked whenever it is opened.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;

use super::machine;
use super::numbering::positions;
use crate::game::Rules;

const FORMAT: u32 = 1;
const HEADER: usize = 4096;

/// For each position of up to `seeds` seeds, how many of them the mover takes.
pub(super) struct Endgames {
    pub seeds: u8,
    memory: Mmap,
    start: usize,
}

/// Where the table for some rules and pits is kept.
#[derive(Clone)]
pub(super) struct Shelf {
    path: PathBuf,
    title: String,
    pits: usize,
}

impl Endgames {
    pub fn new(seeds: u8, memory: Mmap) -> Self {
        Self { seeds, memory, start: 0 }
    }

    #[inline(always)]
    pub fn takes(&self) -> &[u8] {
        &self.memory[self.start..]
    }
}

impl Shelf {
    pub fn new(cache: &Path, rules: Rules, pits: usize) -> Self {
        let rules = if rules == Rules::Manchester { Rules::Kalah } else { rules };
        Self {
            path: cache.join(format!("{rules}-{pits}.endgames")),
            title: format!("kalah-arena endgames, format {FORMAT}, {rules}, {pits} pits\n"),
            pits,
        }
    }

    /// Waits until no other process is building this table, and keeps others waiting until the
    /// result is dropped. Without a lock, two would only do the same work.
    pub fn try_lock(&self) -> Result<Option<File>, fs::TryLockError> {
        let made = fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")));
        let Ok(file) = made.and_then(|()| File::create(self.path.with_extension("lock"))) else {
            return Ok(None);
        };
        match file.try_lock() {
            Err(fs::TryLockError::WouldBlock) => Err(fs::TryLockError::WouldBlock),
            _ => Ok(Some(file)),
        }
    }

    /// The table up to `seeds` seeds, if the file has that much and it is sound.
    pub fn load(&self, seeds: u8, threads: usize) -> Option<Endgames> {
        let memory = machine::map(&File::open(&self.path).ok()?).ok()?;
        let (header, table) = memory.split_at_checked(HEADER)?;
        let (&held, checksums) = header.strip_prefix(self.title.as_bytes())?.split_first()?;
        let is_whole = held >= seeds && table.len() as u64 == positions(held.into(), self.pits);
        let is_sound = is_whole && checksums.starts_with(&self.checksums(table, seeds, threads));
        is_sound.then_some(Endgames { seeds, memory, start: HEADER })
    }

    /// Replaces the file. A crash can leave only a draft, which the next store overwrites, or a
    /// file that fails its check. The caller holds the lock.
    pub fn store(&self, endgames: &Endgames) -> io::Result<()> {
        let checksums = self.checksums(endgames.takes(), endgames.seeds, 1);
        let mut header = [self.title.as_bytes(), &[endgames.seeds], &checksums].concat();
        header.resize(HEADER, 0);
        let draft = self.path.with_extension("draft");
        fs::remove_file(&draft).ok();
        let mut file = File::create_new(&draft)?;
        let written = file.write_all(&header).and_then(|()| file.write_all(endgames.takes()));
        written.and_then(|()| fs::rename(&draft, &self.path)).inspect_err(|_| {
            fs::remove_file(&draft).ok();
        })
    }

    fn layer(&self, seeds: usize) -> Range<usize> {
        let start = seeds.checked_sub(1).map_or(0, |fewer| positions(fewer, self.pits));
        start as usize..positions(seeds, self.pits) as usize
    }

    fn checksums(&self, table: &[u8], seeds: u8, threads: usize) -> Vec<u8> {
        let hash = |bytes: &[u8]| {
            let mut hasher = crc32fast::Hasher::new();
            hasher.update(bytes);
            hasher
        };
        let checksum = |layer: &[u8]| {
            let mut parts = layer.chunks(layer.len().div_ceil(threads).max(1 << 22));
            std::thread::scope(|scope| {
                let first = parts.next().unwrap_or_default();
                let others: Vec<_> = parts.map(|part| scope.spawn(move || hash(part))).collect();
                let mut whole = hash(first);
                for part in others {
                    whole.combine(&part.join().expect("hashing does not panic"));
                }
                whole.finalize().to_le_bytes()
            })
        };
        (0..=seeds.into()).flat_map(|seeds| checksum(&table[self.layer(seeds)])).collect()
    }
}
