//! Finds submissions that are identical, or that played identically. These are facts and not
//! verdicts: two honest copies of a starter or of a textbook's search do the same.

use std::collections::BTreeMap;

use super::Class;
use crate::journal::Results;
use crate::text;

/// Each fact, with the ids of the submissions that it is about.
pub fn facts_of_likeness(class: &Class, results: Option<&Results>) -> Vec<(Vec<String>, String)> {
    let mut by_content = BTreeMap::<&str, Vec<String>>::new();
    for submission in class
        .submissions
        .iter()
        .filter(|submission| submission.status == super::Status::Ok || !submission.log.is_empty())
    {
        by_content.entry(&submission.content_hash).or_default().push(submission.id.clone());
    }
    let copies: Vec<Vec<String>> = by_content.into_values().filter(|ids| ids.len() > 1).collect();
    let twins = results.map(|results| same_players(class, results)).unwrap_or_default();
    let twins: Vec<_> = twins.into_iter().filter(|ids| !copies.contains(ids)).collect();
    let fact = |ids: Vec<String>, what: &str| {
        let sentence = format!("{} {what}.", text::list(&ids));
        (ids, sentence)
    };
    let copies = copies.into_iter().map(|ids| fact(ids, "sent identical files"));
    copies
        .chain(
            twins
                .into_iter()
                .map(|ids| fact(ids, "played the same moves in every game against the baselines")),
        )
        .collect()
}

/// The bots whose games against the baselines are all the same, leaving the extra pairs aside.
fn same_players(class: &Class, results: &Results) -> Vec<Vec<String>> {
    let tournament = results.tournament();
    let mut lines = vec![Vec::new(); tournament.bots.len()];
    for game in results.games.iter().filter(|game| game.fixture.round < tournament.pairs) {
        let [bot, opponent] = game.fixture.pairing();
        lines[bot].extend((opponent < class.baselines).then_some(game.line));
    }
    let mut by_lines = BTreeMap::<Vec<u64>, Vec<String>>::new();
    for (bot, lines) in tournament.bots.iter().zip(lines).skip(class.baselines) {
        by_lines.entry(lines).or_default().push(bot.name.clone());
    }
    by_lines.into_values().filter(|ids| ids.len() > 1).collect()
}
