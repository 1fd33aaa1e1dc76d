//! `[Team <id>/]<last name>_<first name>_<login>_<user id>/…`. Each of the first three can hold
//! `_`. A team's files are in the folders of the members who uploaded them.

use super::claim::{Claim, Hints, Reading, split_top};
use crate::domain::course::ids::{IdKind, is_number};
use crate::domain::course::names;
use crate::domain::course::sender::{Author, Layout, Sender};
use crate::domain::text;

/// What ILIAS puts in front of a late file's name, in English and German.
const LATE_PREFIXES: [&str; 4] =
    ["Late Submission - ", "Late_Submission_-_", "Verspaetete Abgabe - ", "Verspaetete_Abgabe_-_"];

fn is_team(folder: &str) -> bool {
    folder.rsplit_once([' ', '_']).is_some_and(|(word, number)| {
        is_number(number) && !word.is_empty() && word.chars().all(char::is_alphabetic)
    })
}

fn is_person(folder: &str) -> bool {
    let parts: Vec<&str> = folder.split('_').collect();
    parts.len() >= 4 && is_number(parts[parts.len() - 1])
}

/// Splits a path into its team's folder, if it has one, and the rest.
fn split_team(path: &str) -> (Option<&str>, &str) {
    match split_top(path) {
        (top, rest) if is_team(top) => (Some(top), rest),
        _ => (None, path),
    }
}

pub(super) fn fits(path: &str) -> bool {
    is_person(split_top(split_team(path).1).0)
}

pub(super) fn read(path: &str, hints: &Hints<'_>) -> Reading {
    let (team, rest) = split_team(path);
    let (folder, file) = split_top(rest);
    if let (Some(team), "") = (team, folder) {
        let entry = text::excerpt(team, 200);
        let sender = Sender { layout: Layout::Ilias, entry, is_team: true, ..Sender::default() };
        return Ok(Some(Claim::new(sender, "")));
    }
    if !is_person(folder) {
        return Ok(None);
    }
    let mut author = choose_login(folder, hints)?;
    author.feedback_path = Some(format!("{folder}/feedback.html"));
    let mut sender = Sender::person(Layout::Ilias, team.unwrap_or(folder), author);
    sender.is_team = team.is_some();
    let on_time = LATE_PREFIXES.iter().find_map(|prefix| file.strip_prefix(prefix));
    sender.is_late = on_time.is_some();
    Ok(Some(Claim::new(sender, on_time.unwrap_or(file))))
}

fn choose_login(folder: &str, hints: &Hints<'_>) -> Result<Author, String> {
    let parts: Vec<&str> = folder.split('_').collect();
    let user = parts.len() - 1;
    let reading = |start: usize| {
        let login = parts[start..user].join("_");
        Author::new(IdKind::Login, &login, &parts[..start].join(" "))
            .with_id(IdKind::IliasUser, parts[user])
    };
    let readings: Vec<Author> = (2..user).map(reading).collect();
    let shortest = reading(user - 1);
    let search = hints.directory.kind_to_search(IdKind::Login);
    // The end of a login that is not listed can be somebody else's login.
    let is_somebody_else = |author: &Author| {
        let login = author.ids.get(&IdKind::Login).map_or("", String::as_str);
        hints.directory.find(search, login).into_iter().any(|index| {
            names::are_different_names(&author.name, &hints.directory.person(index).name)
        })
    };
    match hints.listed(IdKind::Login, &readings)[..] {
        [] => Ok(shortest),
        [only] if readings.len() > 1 && is_somebody_else(only) => {
            Ok(Author::new(IdKind::IliasUser, parts[user], &only.name))
        }
        [only] => Ok(only.clone()),
        ref several => Err(format!(
            "in `{folder}` the login can be {}. Put that student's files in a folder named by \
             their id, and give it as a download of its own with --layout folders.",
            text::list(several.iter().map(|author| &author.ids[&IdKind::Login]))
        )),
    }
}
