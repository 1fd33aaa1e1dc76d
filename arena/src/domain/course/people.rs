//! The people on a roster or a grade sheet.

use std::path::PathBuf;

use super::ids::{IdKind, Ids};
use super::timestamp::Timestamp;
use crate::domain::tournament::BotId;

/// One row of a roster or a sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Person {
    /// The id under which they appear in every output.
    pub id: String,
    pub name: String,
    /// Empty if they are in no group.
    pub group: String,
    pub ids: Ids,
    /// When they sent their work, if the list says.
    pub submitted: Option<Timestamp>,
}

/// A column that holds ids.
#[derive(Clone, Debug, PartialEq)]
pub struct IdColumn {
    pub title: String,
    pub kind: IdKind,
}

/// A roster, or the rows of a sheet.
#[derive(Clone, Debug, Default)]
pub struct PeopleList {
    pub path: PathBuf,
    /// At most one of each kind.
    pub id_columns: Vec<IdColumn>,
    /// The title of the column that gave the groups.
    pub group_column: Option<String>,
    pub people: Vec<Person>,
}

impl PeopleList {
    /// Returns a digest of who is in which row.
    pub fn digest(&self) -> BotId {
        BotId::of(self.people.iter().map(|person| &person.id))
    }
}
