//! JSON files that the arena wrote, and that carry their format's version.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::text_file::TextFile;
use crate::domain::bad_input::{BadInput, Location};

/// The one field that every format has.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

impl TextFile {
    /// Reads the text as JSON, unless its `format` is newer than `known`.
    pub fn versioned_json<T: DeserializeOwned>(&self, known: u32) -> Result<T, BadInput> {
        let refuse = |error: serde_json::Error| {
            Location::line(&self.path, error.line().max(1)).refuse(error)
        };
        let version: Version = serde_json::from_str(&self.text).map_err(refuse)?;
        if version.format > known {
            return Err(self.location(0).too_new(version.format));
        }
        serde_json::from_str(&self.text).map_err(refuse)
    }
}
