//! Finds which marks have changed since they were last written, and why.

use std::collections::BTreeMap;

use super::history::{Change, History, Marked, Play};
use super::marks::Mark;
use super::scheme::Scheme;
use super::submission::Status;
use crate::domain::text;

impl History {
    /// Remembers these marks, and returns the changes since the last ones. The first marks of a
    /// class are no change. A scaled mark that changes with the scale alone is one.
    pub fn record(&mut self, marks: &[Mark<'_>], scheme: &Scheme, when: &str) -> Vec<Change> {
        let marked: BTreeMap<String, Marked> =
            marks.iter().map(|mark| (mark.student.id.clone(), Marked::of(mark))).collect();
        let earlier = std::mem::replace(&mut self.marked, marked);
        let earlier_scheme = std::mem::replace(&mut self.scheme, scheme.clone());
        if earlier.is_empty() {
            return Vec::new();
        }
        let gone = earlier.keys().filter(|id| !self.marked.contains_key(*id));
        let mut changes = Vec::new();
        for id in self.marked.keys().chain(gone) {
            let (was, now) = (earlier.get(id), self.marked.get(id));
            let Some(reason) = reason(was, now, &earlier_scheme, scheme) else { continue };
            let hash =
                |marked: Option<&Marked>| marked.map(|it| it.hash.clone()).unwrap_or_default();
            changes.push(Change {
                when: when.to_owned(),
                id: id.clone(),
                was: was.and_then(|marked| marked.mark),
                now: now.and_then(|marked| marked.mark),
                hash_was: hash(was),
                hash_now: hash(now),
                reason,
            });
        }
        self.changes.extend(changes.iter().cloned());
        changes
    }
}

impl Marked {
    fn of(mark: &Mark<'_>) -> Self {
        let repair = mark.submission.and_then(|submission| submission.verdict.repair.as_ref());
        Self {
            mark: mark.total(),
            hash: mark.hash().to_owned(),
            status: mark.status(),
            r#override: mark.student.decisions.r#override.as_ref().map(|it| it.reason.clone()),
            repair: repair.map(ToString::to_string),
            penalty: mark.penalty,
            play: Some(Play {
                threshold_marks: mark.thresholds.iter().fold(0.0, |sum, it| sum + it.marks()),
                threshold_games: mark.thresholds.iter().map(|it| it.game_count()).sum(),
                bonus: mark.bonus,
                place: mark.place(),
            }),
        }
    }
}

/// Returns why a mark or its submission changed, or `None` if neither did.
fn reason(
    was: Option<&Marked>,
    now: Option<&Marked>,
    old: &Scheme,
    new: &Scheme,
) -> Option<String> {
    let Some(was) = was else { return now?.mark.map(|_| "new to the class".to_owned()) };
    let Some(now) = now else { return Some("no longer in the class".to_owned()) };
    if (was.mark, &was.hash) == (now.mark, &now.hash) {
        let scaled = |scheme: &Scheme| now.mark.map(|mark| scheme.scaled(mark));
        let (before, after) = scaled(old).zip(scaled(new)).filter(|(a, b)| a != b)?;
        return Some(format!("the scale changed, from {before} to {after} on the sheet"));
    }
    let mut reasons = staff_reasons(was, now);
    if was.hash != now.hash {
        let has_work = now.status != Status::Missing && now.status != Status::Unmatched;
        reasons
            .insert(0, if has_work { "a new submission" } else { "no submission now" }.to_owned());
    } else if reasons.is_empty() {
        reasons = play_reasons(was, now, old, new);
    }
    if was.penalty != now.penalty {
        reasons.push(format!("a late penalty of {}", now.penalty));
    }
    Some(if reasons.is_empty() {
        "the games were played again".to_owned()
    } else {
        reasons.join("; ")
    })
}

fn staff_reasons(was: &Marked, now: &Marked) -> Vec<String> {
    let mut reasons = Vec::new();
    match (was.mark, now.mark) {
        (Some(_), None) => reasons.push(now.status.to_string()),
        (None, Some(_)) => reasons.push(format!("no longer {}", was.status)),
        _ => {}
    }
    match (&was.r#override, &now.r#override) {
        (_, Some(reason)) => reasons.push(format!("overridden: {reason}")),
        (Some(_), None) => reasons.push("the override was removed".to_owned()),
        (None, None) => {}
    }
    match &now.repair {
        _ if was.repair == now.repair => {}
        Some(repair) => reasons.push(format!("repaired: {repair}")),
        None => reasons.push("the repair was removed".to_owned()),
    }
    reasons
}

fn play_reasons(was: &Marked, now: &Marked, old: &Scheme, new: &Scheme) -> Vec<String> {
    let mut reasons = Vec::new();
    if (&old.thresholds, &old.bonuses) != (&new.thresholds, &new.bonuses) {
        reasons.push("the marking scheme changed".to_owned());
    }
    if was.status != now.status {
        reasons.push(format!("the status went from {} to {}", was.status, now.status));
        return reasons;
    }
    let Some((was, now)) = was.play.as_ref().zip(now.play.as_ref()) else { return reasons };
    if was.threshold_marks != now.threshold_marks && was.threshold_games != now.threshold_games {
        let games = text::count(now.threshold_games, "game");
        reasons.push(format!("the thresholds now rest on {games}, not {}", was.threshold_games));
    }
    if let (Some(before), Some(after)) = (was.place, now.place)
        && before != after
        && was.bonus != now.bonus
    {
        reasons.push(format!("the rank went from {before} to {after}"));
    }
    reasons
}
