//! Finds submissions that are alike. These are facts and not verdicts: two honest versions of a
//! textbook's search play the same moves.

use std::collections::BTreeMap;

use super::class::Class;
use super::submission::Submission;
use crate::domain::games::Games;
use crate::domain::text;

/// Something about one or more submissions that the staff may want to look into.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Likeness {
    /// The ids of the submissions.
    pub ids: Vec<String>,
    pub sentence: String,
}

/// Returns the copies, the bots that play alike, and the submissions that hold compiled code.
/// A set of submissions is named once, for the strongest fact. Untouched starters are left out.
pub fn likenesses(class: &Class, games: Option<&Games>) -> Vec<Likeness> {
    let mut compared: Vec<&Submission> = class.submissions.iter().collect();
    compared.retain(|it| !it.sources.is_starter && !it.is_excluded);
    let moves = games.map(|games| moves_against_baselines(class, games)).unwrap_or_default();
    let has_program = |it: &Submission| it.sources.digest.is_some() || it.verdict.bot.is_some();
    let sets = [
        (
            sets_with_equal(&compared, |it| has_program(it).then_some(&it.content_hash)),
            "sent identical files",
        ),
        (
            sets_with_equal(&compared, |it| it.sources.digest.as_ref()),
            "sent the same source code, apart from comments and spacing",
        ),
        (
            sets_with_equal(&compared, |it| moves.get(it.id.as_str())),
            "played the same moves in every game against the baselines",
        ),
    ];
    let mut found: Vec<Likeness> = Vec::new();
    for (sets, fact) in sets {
        for ids in sets {
            if found.iter().all(|known| known.ids != ids) {
                found.push(Likeness { sentence: format!("{} {fact}.", text::list(&ids)), ids });
            }
        }
    }
    for submission in class.submissions.iter().filter(|it| !it.sources.executables.is_empty()) {
        let files =
            text::list(submission.sources.executables.iter().map(|it| text::excerpt(it, 60)));
        let sentence =
            format!("{} sent compiled code, which is not compared: {files}.", submission.id);
        found.push(Likeness { ids: vec![submission.id.clone()], sentence });
    }
    found
}

/// Returns the ids of each two or more submissions that have the same key.
fn sets_with_equal<'a, K: Ord>(
    submissions: &[&'a Submission],
    key: impl Fn(&'a Submission) -> Option<K>,
) -> Vec<Vec<String>> {
    let mut by_key = BTreeMap::<K, Vec<String>>::new();
    for submission in submissions {
        if let Some(key) = key(submission) {
            by_key.entry(key).or_default().push(submission.id.clone());
        }
    }
    let mut sets: Vec<Vec<String>> = by_key.into_values().filter(|ids| ids.len() > 1).collect();
    sets.sort();
    sets
}

/// Returns a digest of each bot's games against the baselines, leaving the extra pairs aside.
fn moves_against_baselines<'a>(class: &Class, games: &'a Games) -> BTreeMap<&'a str, Vec<u64>> {
    let tournament = games.tournament();
    let mut played: Vec<_> = games.played.iter().collect();
    played.retain(|it| {
        it.scheduled.round < tournament.pairs && it.scheduled.pairing()[1] < class.baselines
    });
    played.sort_by_key(|game| (game.scheduled.pairing(), game.scheduled.round));
    let mut moves = BTreeMap::<&str, Vec<u64>>::new();
    for game in played {
        let name = &tournament.bots[game.scheduled.pairing()[0]].name;
        moves.entry(name).or_default().push(game.moves_digest);
    }
    moves
}
