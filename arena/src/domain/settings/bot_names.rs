//! Gives every bot a name that no other has.

use std::collections::{HashMap, HashSet};
use std::path::{Component, Path};

use crate::domain::bad_input::{BadInput, Location};
use crate::domain::text;

const MAX_NAME: usize = 100;

/// What one bot could be called.
#[derive(Default)]
pub struct NameChoices {
    /// The name that the user gave it for this run.
    pub given: Option<String>,
    /// The name in its `bot.toml`.
    pub declared: Option<String>,
    /// Names made from what it runs, the shortest first.
    pub derived: Vec<String>,
    /// Where the bot is listed.
    pub location: Location,
}

/// Refuses a name that could not be shown as it is.
pub fn check_name(name: &str) -> Result<(), String> {
    let is_valid = (1..=MAX_NAME).contains(&name.chars().count())
        && name.trim() == name
        && !name.chars().any(text::needs_escaping);
    if is_valid {
        return Ok(());
    }
    let name = text::excerpt(name, MAX_NAME);
    Err(format!(
        "the name `{name}` must be 1 to {MAX_NAME} printable characters, with no space at either end"
    ))
}

/// Returns `c`, `b-c` and `a-b-c` for a path that ends in `a/b/c`.
pub fn names_from_path(path: &Path) -> Vec<String> {
    let parts: Vec<String> = path
        .components()
        .filter(|part| matches!(part, Component::Normal(_)))
        .map(|part| text::excerpt(&part.as_os_str().to_string_lossy(), 30))
        .filter(|part| !part.is_empty())
        .collect();
    (1..=parts.len().min(3)).map(|length| parts[parts.len() - length..].join("-")).collect()
}

/// Returns a name for each bot: the one that was given, or else its first choice that no other bot
/// could have, or else its first choice with a number.
pub fn choose_names(bots: &[NameChoices]) -> Result<Vec<String>, BadInput> {
    let mut taken = given_names(bots)?;
    let candidates: Vec<Vec<&str>> = bots.iter().map(|bot| candidates(bot, bots)).collect();
    let mut demand = HashMap::<&str, usize>::new();
    for names in &candidates {
        for name in names.iter().collect::<HashSet<_>>() {
            *demand.entry(name).or_default() += 1;
        }
    }

    let mut chosen = Vec::new();
    for (bot, names) in bots.iter().zip(&candidates) {
        if let Some(given) = &bot.given {
            chosen.push(given.clone());
            continue;
        }
        let first = names.first().copied().unwrap_or("bot");
        let unique = names.iter().copied().find(|name| demand[name] == 1);
        let mut name = unique.unwrap_or(first).to_owned();
        let mut number = 1;
        while taken.contains(&name) {
            number += 1;
            name = format!("{first}-{number}");
        }
        taken.insert(name.clone());
        chosen.push(name);
    }
    Ok(chosen)
}

fn given_names(bots: &[NameChoices]) -> Result<HashSet<String>, BadInput> {
    let mut names = HashSet::new();
    for bot in bots {
        let Some(name) = &bot.given else { continue };
        check_name(name).map_err(|cause| bot.location.refuse(cause))?;
        if !names.insert(name.clone()) {
            return Err(bot.location.refuse(format!("two bots are called `{name}`")));
        }
    }
    Ok(names)
}

/// Copies of a folder declare the same name, so that name is left out and their folders name them.
fn candidates<'a>(bot: &'a NameChoices, all: &[NameChoices]) -> Vec<&'a str> {
    if let Some(given) = &bot.given {
        return vec![given];
    }
    let is_shared = all.iter().filter(|other| other.declared == bot.declared).count() > 1;
    let declared = if is_shared { None } else { bot.declared.as_ref() };
    declared.into_iter().chain(&bot.derived).map(String::as_str).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at(path: &str) -> NameChoices {
        NameChoices { derived: names_from_path(Path::new(path)), ..NameChoices::default() }
    }

    fn declared(name: &str, path: &str) -> NameChoices {
        NameChoices { declared: Some(name.to_owned()), ..at(path) }
    }

    fn given(name: &str) -> NameChoices {
        NameChoices { given: Some(name.to_owned()), ..at("anything") }
    }

    #[test]
    fn a_name_grows_only_as_far_as_it_must() {
        let bots = [at("/x/ann/bot"), at("./x/ben/bot"), at("solo"), at("twice"), at("twice")];
        assert_eq!(
            choose_names(&bots).unwrap(),
            ["ann-bot", "ben-bot", "solo", "twice", "twice-2"]
        );
    }

    #[test]
    fn copies_of_a_folder_are_named_by_their_folders() {
        let bots = [declared("mine", "new"), declared("mine", "old"), declared("theirs", "x")];
        assert_eq!(choose_names(&bots).unwrap(), ["new", "old", "theirs"]);
    }

    #[test]
    fn a_given_name_wins_and_must_be_unique_and_printable() {
        assert_eq!(choose_names(&[at("bot"), given("bot")]).unwrap(), ["bot-2", "bot"]);
        let refusal = |bots: &[NameChoices]| choose_names(bots).unwrap_err().to_string();
        assert_eq!(refusal(&[given("a"), given("a")]), "two bots are called `a`");
        assert!(refusal(&[given("a\x1b")]).contains("printable"));
    }
}
