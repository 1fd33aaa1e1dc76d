//! `<id>/…`, `<id>.zip` or `<id>.py`. The id can also be a group's name.

use super::claim::{Claim, DownloadPath, is_staff_file, split_top};
use crate::domain::course::ids::IdKind;
use crate::domain::course::sender::{Author, Layout, Sender};

pub(super) fn read(entry: &DownloadPath) -> Option<Claim> {
    if is_staff_file(entry) {
        return None;
    }
    let (top, rest) = split_top(&entry.path);
    let (id, path) = if entry.is_folder || !rest.is_empty() {
        (top, rest)
    } else {
        let stem = top.rsplit_once('.').map_or(top, |(stem, _)| stem);
        (stem.strip_suffix(".tar").unwrap_or(stem), top)
    };
    let mut sender = Sender::person(Layout::Folders, id, Author::new(IdKind::Unspecified, id, ""));
    sender.group = Some(sender.entry.clone());
    (!sender.entry.is_empty()).then(|| Claim::new(sender, path))
}
