//! JSON files that the arena wrote, and that carry their format's version.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::TextFile;
use crate::domain::bad_input::{BadInput, Location};

impl TextFile {
    /// Reads the text as JSON, unless its `format` is newer than `known`.
    pub fn versioned_json<T: DeserializeOwned>(&self, known: u32) -> Result<T, BadInput> {
        #[derive(Deserialize)]
        struct Version {
            format: u32,
        }
        let damaged = |error: serde_json::Error| {
            Location::line(&self.path, error.line().max(1)).refuse(error)
        };
        match serde_json::from_str(&self.text).map_err(damaged)? {
            Version { format } if format > known => Err(self.location(0).too_new(format)),
            _ => serde_json::from_str(&self.text).map_err(damaged),
        }
    }
}
