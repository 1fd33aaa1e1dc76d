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

/// `earlier` and `latest` are the class and the tournament of the folder's last run.
pub(super) fn choose(
    course: &Course,
    earlier: Option<&Class>,
    latest: Option<&Tournament>,
    context: &Context,
) -> ChosenPlan {
    let asked = course.plan();
    let recorded = earlier.and_then(|earlier| earlier.plan);
    let mut plan = asked;
    if earlier.is_some_and(|earlier| earlier.release.is_some()) {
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
    let kept = latest.filter(|_| keeps_pairs).map(Tournament::pairings).unwrap_or_default();
    let wanted = plan.most_pairs().max(course.most_appeal_pairs());
    let most_pairs = kept.iter().map(|pairing| pairing.rounds().end).fold(wanted, u32::max);
    ChosenPlan { plan, keeps_pairs, most_pairs }
}
