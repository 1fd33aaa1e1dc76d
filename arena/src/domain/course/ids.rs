//! The ids by which learning systems know a student. An id matches only ids of its own kind.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::names;

/// Which counter or register an id comes from. Equal values of two kinds can be two people's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum IdKind {
    /// A folder's name, or a column that is just called `id`. The join works out what it is.
    Unspecified,
    MoodleParticipant,
    MoodleGroup,
    CanvasUser,
    CanvasAnonymous,
    /// The institution's own number: an SIS id, a matriculation number.
    StudentNumber,
    Login,
    Email,
    GithubUser,
    /// A GitHub repository, which all members of a team share.
    Repository,
    IliasUser,
    BrightspaceUser,
    /// The full name. It is used only if the instructor asks for that.
    Name,
    /// A column that only `--id-column` makes an id.
    Other,
    /// The id that `marks.csv` shows. Only work that the first release matched has it.
    Shown,
}

/// One person's ids, at most one of each kind.
pub type Ids = BTreeMap<IdKind, String>;

impl IdKind {
    /// Returns what is equal for two spellings of one id. Letter case does not count, nor do the
    /// zeros in front of a number, which spreadsheets drop.
    pub fn key(self, id: &str) -> String {
        if self == Self::Name {
            names::sorted_words(id)
        } else if is_number(id) {
            id.trim_start_matches('0').to_owned()
        } else {
            id.to_lowercase()
        }
    }
}

impl fmt::Display for IdKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unspecified | Self::Other | Self::Shown => "id",
            Self::MoodleParticipant => "Moodle participant",
            Self::MoodleGroup => "Moodle group",
            Self::CanvasUser => "Canvas user",
            Self::CanvasAnonymous => "anonymous Canvas id",
            Self::StudentNumber => "student number",
            Self::Login => "login",
            Self::Email => "email address",
            Self::Repository => "repository",
            Self::GithubUser => "GitHub user",
            Self::IliasUser => "ILIAS user",
            Self::BrightspaceUser => "Brightspace user",
            Self::Name => "name",
        })
    }
}

/// Whether a text is one or more ASCII digits.
pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Whether two texts are spellings of one id.
pub fn is_same_id(a: &str, b: &str) -> bool {
    IdKind::Unspecified.key(a) == IdKind::Unspecified.key(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_leading_zeros_do_not_count_but_letters_do() {
        assert!(is_same_id("007", "7"));
        assert!(is_same_id("S1002", "s1002"));
        assert!(!is_same_id("s1002", "1002"));
        assert!(!is_same_id("s07", "s7"));
    }
}
