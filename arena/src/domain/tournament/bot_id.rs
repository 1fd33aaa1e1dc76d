//! The digest by which a bot is known.

use std::fmt;
use std::num::ParseIntError;
use std::str::FromStr;

use sha2::{Digest as _, Sha256};

use crate::domain::serde_text::serde_as_text;

/// A digest of what a bot is, whatever its name. Recorded games belong to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BotId(pub u64);

/// The same 64 bits, where they stand for a file or a build and not for a bot.
pub type Digest = BotId;

serde_as_text!(BotId);

impl BotId {
    /// Returns the first 64 bits of the SHA-256 of some parts, each preceded by its length.
    pub fn of<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> Self {
        let mut digest = Sha256::new();
        for part in parts {
            digest.update((part.as_ref().len() as u64).to_le_bytes());
            digest.update(part);
        }
        let digest = digest.finalize();
        Self(u64::from_be_bytes(std::array::from_fn(|index| digest[index])))
    }

    /// Returns the id of a variant of this bot. Different labels give different ids.
    pub fn variant(self, label: &str) -> Self {
        Self::of([&self.to_string(), label])
    }
}

impl fmt::Display for BotId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{:016x}", self.0))
    }
}

impl FromStr for BotId {
    type Err = ParseIntError;

    fn from_str(text: &str) -> Result<Self, ParseIntError> {
        u64::from_str_radix(text, 16).map(Self)
    }
}
