//! The marks as they were last written, and every change of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::scheme::Scheme;
use super::submission::Status;

/// What is remembered of the marks, from one run to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// By student's id, as they were last written.
    pub marked: BTreeMap<String, Marked>,
    /// The scheme that gave those marks.
    pub scheme: Scheme,
    pub changes: Vec<Change>,
}

/// A mark, and the facts that explain a change of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marked {
    pub mark: Option<f64>,
    pub hash: String,
    pub status: Status,
    /// The reason of an override.
    pub r#override: Option<String>,
    pub repair: Option<String>,
    pub penalty: f64,
    /// The first release recorded none.
    pub play: Option<Play>,
}

/// What a mark earned in games.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Play {
    pub threshold_marks: f64,
    pub threshold_games: u32,
    pub bonus: f64,
    pub place: Option<usize>,
}

/// A row of `changes.csv`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub when: String,
    pub id: String,
    pub was: Option<f64>,
    pub now: Option<f64>,
    pub hash_was: String,
    pub hash_now: String,
    #[serde(default)]
    pub reason: String,
}
