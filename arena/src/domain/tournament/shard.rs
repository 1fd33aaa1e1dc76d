//! One machine's share of a tournament.

use std::fmt;
use std::str::FromStr;

use crate::domain::serde_text::serde_as_text;

/// Share `index` of `count`, counted from 1 and written `2/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub index: u32,
    pub count: u32,
}

serde_as_text!(Shard);

impl Shard {
    /// The most shares that a tournament can be cut into.
    pub const MAX: u32 = 10_000;

    /// Returns `None` unless `index` is from 1 to `count`, and `count` is at most [`Self::MAX`].
    pub fn new(index: u32, count: u32) -> Option<Self> {
        ((1..=count).contains(&index) && count <= Self::MAX).then_some(Self { index, count })
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl FromStr for Shard {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (index, count) = text.split_once('/')?;
            Self::new(index.trim().parse().ok()?, count.trim().parse().ok()?)
        };
        parse().ok_or_else(|| {
            format!("a shard is K/N, with K from 1 to N and N up to {}, as in 2/8", Self::MAX)
        })
    }
}
