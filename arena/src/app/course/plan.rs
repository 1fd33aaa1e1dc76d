//! Decides how many pairs a run asks for.

use crate::app::context::Context;
use crate::domain::course::{Class, Course, Plan};
use crate::domain::text;
use crate::domain::tournament::Tournament;

/// A run's plan, and how it relates to the folder's last run.
#[derive(Clone, Copy)]
pub(super) struct ChosenPlan {
    pub plan: Plan,
    /// Whether all the pairs that the last run scheduled still count.
    pub keeps_pairs: bool,
    /// The most pairs that any two bots may play, for which there must be openings.
    pub most_pairs: u32,
}

/// `earlier` is the class of the folder's last run, and `played` are all its tournaments.
pub(super) fn choose(
    course: &Course,
    earlier: Option<&Class>,
    played: &[&Tournament],
    context: &Context,
) -> ChosenPlan {
    let latest = played.last().copied();
    let is_released = earlier.is_some_and(|earlier| earlier.release.is_some());
    let asked = course.plan();
    let recorded = earlier.and_then(|earlier| earlier.plan);
    let mut plan = asked;
    if is_released {
        plan =
            recorded.unwrap_or(Plan { pairs: latest.map_or(asked.pairs, |it| it.pairs), ..asked });
    }
    if plan != asked {
        context.notify(format!(
            "The marks were released with {} against each baseline, so the numbers of pairs stay as they were.",
            text::count(plan.pairs, "pair")
        ));
    }
    // The first release recorded only the pairs that its openings allowed.
    let has_same_pairs = |latest: &Tournament| {
        latest.pairs == plan.pairs
            || latest.pairs < plan.pairs && latest.pairs as usize == latest.openings.list.len()
    };
    let keeps_pairs =
        recorded.map_or(latest.is_some_and(has_same_pairs), |recorded| recorded == plan);
    let mut most_pairs = plan.most_pairs().max(course.most_appeal_pairs());
    if keeps_pairs {
        // After release, a student who was left out of the last run may come back with their pairs.
        let kept = if is_released { played } else { latest.as_slice() };
        for pairing in kept.iter().flat_map(|tournament| tournament.pairings()) {
            most_pairs = most_pairs.max(pairing.rounds().end);
        }
    }
    ChosenPlan { plan, keeps_pairs, most_pairs }
}
