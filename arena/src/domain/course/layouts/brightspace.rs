//! `<user id>-<assignment id> - <name> - <date>/…`, or with ` - <file>` after the date. There is
//! one for each attempt.

use super::claim::{Claim, split_top};
use crate::domain::course::ids::{IdKind, is_number};
use crate::domain::course::sender::{Author, Layout, Sender};
use crate::domain::course::timestamp::Timestamp;

const SEPARATOR: &str = " - ";

pub(super) fn read(path: &str) -> Option<Claim> {
    let (top, rest) = split_top(path);
    let parts: Vec<&str> = top.split(SEPARATOR).collect();
    let (user, assignment) = parts[0].split_once('-')?;
    if !is_number(user) || !is_number(assignment) {
        return None;
    }
    // A name can hold the separator too, so the date is the first part with a year in it.
    let date = (2..parts.len()).find(|&place| has_year(parts[place]))?;
    let name = parts[1..date].join(SEPARATOR);
    let file = parts[date + 1..].join(SEPARATOR);

    let mut author = Author::new(IdKind::BrightspaceUser, user, &name);
    author.feedback_path = Some(format!("{}/feedback.html", parts[..=date].join(SEPARATOR)));
    let mut sender = Sender::person(Layout::Brightspace, &format!("{user} - {name}"), author);
    sender.group = Some(sender.authors[0].name.clone());
    sender.submitted = Timestamp::parse(parts[date]);
    let claim = Claim::new(sender, if file.is_empty() { rest } else { &file });
    Some(Claim { key: user.to_owned(), attempt: parts[date].to_owned(), ..claim })
}

fn has_year(text: &str) -> bool {
    text.split(|c: char| !c.is_ascii_digit()).any(|it| it.len() == 4 && it.starts_with("20"))
}
