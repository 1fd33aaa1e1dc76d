//! The file that keeps an endgame table between runs.
//!
//! A file is a header of [`HEADER`] bytes and then the table. The header is a line that names the
//! format, the rules and the pits, then a byte with the most seeds, then a CRC-32 for each layer
//! of positions with the same number of seeds. A smaller table is the beginning of a larger one,
//! so one file serves every job up to its size. It is checked whenever it is opened.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread;

use crc32fast::Hasher;

use super::endgame::Endgames;
use super::machine;
use super::numbering::{layer, positions};
use crate::game::Rules;

const FORMAT: u32 = 1;
const HEADER: usize = 4096;
/// Fewer bytes are hashed quicker than a thread is started.
const MIN_BYTES_PER_THREAD: usize = 1 << 22;

/// Where the table for some rules and pits is kept.
pub(super) struct CacheFile {
    path: PathBuf,
    /// The first line of the header.
    title: String,
    pits: usize,
}

/// The result of trying to become the only process that builds a table.
pub(super) enum Lock {
    /// Others find the lock busy until this file is dropped.
    Held(File),
    Busy,
    /// The lock file cannot be made. Two processes may then both build the table, which is safe.
    Unavailable,
}

impl CacheFile {
    pub fn new(cache: &Path, rules: Rules, pits: usize) -> Self {
        // These two differ only in the first move of a game.
        let rules = if rules == Rules::Manchester { Rules::Kalah } else { rules };
        Self {
            path: cache.join(format!("{rules}-{pits}.endgames")),
            title: format!("kalah-arena endgames, format {FORMAT}, {rules}, {pits} pits\n"),
            pits,
        }
    }

    /// Takes the lock if it is free. It never waits.
    pub fn try_lock(&self) -> Lock {
        let Ok(file) = self.create_lock_file() else { return Lock::Unavailable };
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Lock::Busy,
            Ok(()) => Lock::Held(file),
            Err(TryLockError::Error(_)) => Lock::Unavailable,
        }
    }

    fn create_lock_file(&self) -> io::Result<File> {
        fs::create_dir_all(self.path.parent().unwrap_or(Path::new(".")))?;
        File::create(self.path.with_extension("lock"))
    }

    /// The table up to `seeds` seeds, if the file has that much and it is not damaged.
    pub fn load(&self, seeds: u8, threads: usize) -> Option<Endgames> {
        let file = File::open(&self.path).ok()?;
        let memory = machine::map(&file).ok()?;
        let (header, table) = memory.split_at_checked(HEADER)?;
        let after_title = header.strip_prefix(self.title.as_bytes())?;
        let (&stored_seeds, checksums) = after_title.split_first()?;
        if stored_seeds < seeds || table.len() as u64 != positions(stored_seeds.into(), self.pits) {
            return None;
        }
        if !checksums.starts_with(&self.checksums(table, seeds, threads)) {
            return None;
        }
        Some(Endgames::new(seeds, memory, HEADER))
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
        let stored = file
            .write_all(&header)
            .and_then(|()| file.write_all(endgames.takes()))
            .and_then(|()| fs::rename(&draft, &self.path));
        if stored.is_err() {
            fs::remove_file(&draft).ok();
        }
        stored
    }

    /// The checksums of the layers up to `most_seeds`, as the header holds them.
    fn checksums(&self, table: &[u8], most_seeds: u8, threads: usize) -> Vec<u8> {
        let mut bytes = Vec::new();
        for seeds in 0..=most_seeds.into() {
            let checksum = crc32(&table[layer(seeds, self.pits)], threads);
            bytes.extend(checksum.to_le_bytes());
        }
        bytes
    }
}

/// The CRC-32 of `bytes`, with a part of them hashed on each thread.
fn crc32(bytes: &[u8], threads: usize) -> u32 {
    let hash = |part: &[u8]| {
        let mut hasher = Hasher::new();
        hasher.update(part);
        hasher
    };
    let mut parts = bytes.chunks(bytes.len().div_ceil(threads).max(MIN_BYTES_PER_THREAD));
    let first = parts.next().unwrap_or_default();
    thread::scope(|scope| {
        let others: Vec<_> = parts.map(|part| scope.spawn(move || hash(part))).collect();
        let mut whole = hash(first);
        for other in others {
            whole.combine(&other.join().expect("hashing does not panic"));
        }
        whole.finalize()
    })
}
