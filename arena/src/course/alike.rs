//! Finds submissions that are identical, or that played identically. These are facts and not
//! verdicts: two honest copies of a starter or of a textbook's search do the same.

use std::collections::BTreeMap;

use kalah::game::{Game, Move};
use rustc_hash::FxHashMap;

use super::Class;
use crate::journal::Results;
use crate::stats::Entry;
use crate::text;

/// Two bots are compared only if both had a choice in this many of the same positions.
const LEAST_SHARED: usize = 30;

/// A bot's move in each position where it had a choice, or none where it varied.
type Choices = FxHashMap<u64, Option<Move>>;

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
                .map(|ids| fact(ids, "played the same move in every position that they shared")),
        )
        .collect()
}

fn same_players(class: &Class, results: &Results) -> Vec<Vec<String>> {
    let tournament = results.tournament();
    let mut choices = vec![Choices::default(); tournament.bots.len()];
    for played in results.games.iter().filter(|game| game.fixture.pairing()[1] < class.baselines) {
        let (mut game, opening) =
            (Game::new(tournament.setup), played.fixture.opening(tournament).len());
        for (at, &choice) in played.moves.iter().enumerate() {
            let seat = game.mover().expect("the game was checked when it was loaded");
            if at >= opening
                && played.fixture.bot(seat) >= class.baselines
                && game.legal_moves().count() > 1
            {
                let known = choices[played.fixture.bot(seat)]
                    .entry(Entry::line_of((game.position(seat), game.can_swap())));
                known
                    .and_modify(|earlier| *earlier = earlier.filter(|&earlier| earlier == choice))
                    .or_insert(Some(choice));
            }
            game.play(choice).expect("the game was checked when it was loaded");
        }
    }
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for bot in class.baselines..tournament.bots.len() {
        match groups.iter_mut().find(|group| agree(&choices[group[0]], &choices[bot])) {
            Some(group) => group.push(bot),
            None => groups.push(vec![bot]),
        }
    }
    let names = |group: Vec<usize>| {
        group.into_iter().map(|bot| tournament.bots[bot].name.clone()).collect()
    };
    groups.into_iter().filter(|group| group.len() > 1).map(names).collect()
}

fn agree(ours: &Choices, theirs: &Choices) -> bool {
    let mut shared =
        ours.iter().filter_map(|(position, choice)| Some((choice, theirs.get(position)?)));
    shared.try_fold(0, |count, (ours, theirs)| {
        (ours.is_some() && ours == theirs).then_some(count + 1)
    }) >= Some(LEAST_SHARED)
}
