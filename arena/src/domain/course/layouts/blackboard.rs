//! `<title>_<username>_attempt_<YYYY-MM-DD-HH-MM-SS>_<file>`, and a receipt that ends in `.txt`
//! after the time. Both the title and the username can hold `_`.

use super::claim::{Claim, Hints, Reading};
use crate::domain::course::ids::IdKind;
use crate::domain::course::sender::{Author, Layout, Sender};
use crate::domain::course::timestamp::Timestamp;
use crate::domain::text;

const MARKER: &str = "_attempt_";
const TIME_LENGTH: usize = "2026-12-01-23-59-00".len();

/// The parts of a file's name.
struct Name<'a> {
    /// The title and the username.
    owner: &'a str,
    submitted: Timestamp,
    file: &'a str,
}

fn parse(path: &str) -> Option<Name<'_>> {
    path.match_indices(MARKER).find_map(|(start, _)| {
        let owner = Some(&path[..start]).filter(|it| it.contains('_') && !it.contains('/'))?;
        let (time, rest) = path[start + MARKER.len()..].split_at_checked(TIME_LENGTH)?;
        let file = rest.strip_prefix('_').unwrap_or("");
        Some(Name { owner, submitted: Timestamp::parse(time)?, file })
    })
}

pub(super) fn fits(path: &str) -> bool {
    parse(path).is_some()
}

pub(super) fn read(path: &str, hints: &Hints<'_>) -> Reading {
    let Some(name) = parse(path) else { return Ok(None) };
    let author = choose_username(name.owner, hints)?;
    let username = author.ids.get(&IdKind::Login).cloned().unwrap_or_default();
    let mut sender = Sender::person(Layout::Blackboard, &username, author);
    sender.group = Some(username);
    sender.submitted = Some(name.submitted);
    Ok(Some(Claim { attempt: name.submitted.to_string(), ..Claim::new(sender, name.file) }))
}

/// The title is the same in every name, so the username begins no later than the names differ.
fn choose_username(owner: &str, hints: &Hints<'_>) -> Result<Author, String> {
    let starts = owner.match_indices('_').map(|(place, _)| place + 1);
    let readings: Vec<Author> = starts
        .enumerate()
        .filter(|&(count, start)| count == 0 || start <= hints.common_start.len())
        .map(|(_, start)| Author::new(IdKind::Login, &owner[start..], ""))
        .collect();
    match hints.listed(IdKind::Login, &readings)[..] {
        [] => Ok(readings.last().cloned().unwrap_or_default()),
        [only] => Ok(only.clone()),
        ref several => Err(format!(
            "in `{owner}` the username can be {}. Put that student's files in a folder named by \
             their id, and give it as a download of its own with --layout folders.",
            text::list(several.iter().map(|author| &author.ids[&IdKind::Login]))
        )),
    }
}
