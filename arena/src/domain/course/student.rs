//! Somebody who has a row in `marks.csv`.

use serde::{Deserialize, Serialize};

use super::decisions::Decisions;

/// A student, as the join found them. Every output goes by this, and matches nothing again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Student {
    /// No other student of the class has it.
    pub id: String,
    pub name: String,
    pub group: String,
    /// The id of their own submission or their group's.
    pub submission: Option<String>,
    /// Why that submission is theirs, or why they have none.
    pub basis: String,
    /// Whether they have no submission, but one of the others may be theirs.
    pub is_unmatched: bool,
    /// Whether there is a roster, and it lacks them.
    pub is_unlisted: bool,
    /// Their rows of the grade sheet, counted from 0 among its students.
    pub sheet_rows: Vec<usize>,
    /// Where their learning system looks for their feedback. Partners can share one.
    pub feedback_path: Option<String>,
    pub decisions: Decisions,
}
