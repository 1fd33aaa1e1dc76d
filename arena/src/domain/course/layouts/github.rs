//! `<slug>-submissions/<slug>-<user or team>/…`, as `gh classroom clone student-repos` leaves it.

use super::claim::{Claim, DownloadPath, Hints, split_top};
use crate::domain::course::ids::IdKind;
use crate::domain::course::sender::{Author, Layout, Sender};

/// Returns the assignment's slug with its `-`, if `parent` is named as GitHub Classroom does.
pub(super) fn prefix(parent: &str) -> Option<&str> {
    parent.strip_suffix("submissions").filter(|prefix| prefix.ends_with('-'))
}

pub(super) fn read(entry: &DownloadPath, hints: &Hints<'_>) -> Option<Claim> {
    let (repository, rest) = split_top(&entry.path);
    if rest.is_empty() && !entry.is_folder {
        return None;
    }
    let shared = hints.common_start.rfind('-').map(|end| &hints.common_start[..=end]);
    let user = repository.strip_prefix(prefix(hints.parent).or(shared)?)?;
    let author = Author::new(IdKind::GithubUser, user, "").with_id(IdKind::Repository, repository);
    let mut sender = Sender::person(Layout::Github, repository, author);
    sender.group = Some(user.to_owned());
    Some(Claim::new(sender, rest))
}
