//! Finds submissions that are identical, or that played identically. These are facts and not
//! verdicts: two honest copies of a starter or of a textbook's search do the same.

use std::collections::BTreeMap;

use super::Class;
use crate::domain::games::Games;
use crate::domain::text;

/// Each fact, with the ids of the submissions that it is about.
pub fn facts_of_likeness(class: &Class, results: Option<&Games>) -> Vec<(Vec<String>, String)> {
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
fn same_players(class: &Class, results: &Games) -> Vec<Vec<String>> {
    let tournament = results.tournament();
    let mut lines = vec![Vec::new(); tournament.bots.len()];
    for game in results.played.iter().filter(|game| game.scheduled.round < tournament.pairs) {
        let [bot, opponent] = game.scheduled.pairing();
        lines[bot].extend((opponent < class.baselines).then_some(game.moves_digest));
    }
    let mut by_lines = BTreeMap::<Vec<u64>, Vec<String>>::new();
    for (bot, lines) in tournament.bots.iter().zip(lines).skip(class.baselines) {
        by_lines.entry(lines).or_default().push(bot.name.clone());
    }
    by_lines.into_values().filter(|ids| ids.len() > 1).collect()
}
