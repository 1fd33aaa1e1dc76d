//! `submission_<id>/…`, with the authors in a file of metadata.

use super::claim::{Claim, Listing, split_top};
use crate::domain::course::sender::{Layout, Sender};

use crate::domain::text;

/// The name of the metadata, which lies beside the submissions.
pub const METADATA_FILE: &str = "submission_metadata.yml";

pub(super) fn read(path: &str, listing: &Listing) -> Option<Claim> {
    let (top, rest) = split_top(path);
    let number = top.strip_prefix("submission_").filter(|_| path != METADATA_FILE)?;
    let metadata = listing.gradescope.get(top).cloned().unwrap_or_default();
    let first_author = metadata.authors.first().and_then(|author| author.ids.values().next());
    let key = first_author.map_or(top, String::as_str).to_owned();
    let sender = Sender {
        layout: Layout::Gradescope,
        entry: text::excerpt(top, 200),
        authors: metadata.authors,
        submitted: metadata.submitted,
        ..Sender::default()
    };
    let version = number.parse().unwrap_or(0);
    Some(Claim { key, attempt: top.to_owned(), version, ..Claim::new(sender, rest) })
}
