//! Who plays whom in a course: everyone against the baselines, and then against classmates.

use std::collections::BTreeSet;

use super::marks::{Meetings, Test};
use super::scheme::Threshold;
use super::{Course, Submission};
use crate::domain::games::Games;
use crate::domain::tournament::{BotId, Design, Pairing, Tournament};

/// The whole tournament. `field` has the baselines as its bots, and openings enough for the extra
/// pairs. A pairing that was given those in the `earlier` tournament keeps them.
pub fn tournament(
    field: &Tournament,
    course: &Course,
    submissions: &[Submission],
    earlier: Option<&Tournament>,
) -> Tournament {
    let mut tournament = field.clone();
    tournament.bots.extend(submissions.iter().filter_map(|submission| submission.bot.clone()));
    tournament.pairs = course.pairs().min(field.pairs);
    let (baselines, students) = (0..field.bots.len(), field.bots.len()..tournament.bots.len());
    let extended = earlier
        .filter(|earlier| earlier.pairs == tournament.pairs)
        .into_iter()
        .flat_map(|earlier| {
            let pairings =
                earlier.pairings().into_iter().filter(|pairing| pairing.pairs > earlier.pairs);
            pairings.map(|pairing| pairing.bots.map(|bot| earlier.bots[bot].id))
        });
    let extended: BTreeSet<[BotId; 2]> = extended.collect();
    let against_baseline = |bots: [usize; 2]| {
        let is_extended = extended.contains(&bots.map(|bot| tournament.bots[bot].id));
        Pairing {
            bots,
            pairs: if is_extended { most_pairs(field, course) } else { tournament.pairs },
        }
    };
    let mut pairings: Vec<Pairing> = students
        .clone()
        .flat_map(|student| baselines.clone().map(move |baseline| [student, baseline]))
        .map(against_baseline)
        .collect();

    // Each meets their neighbours on a ring. A place on it follows from the id alone, so late work
    // gives nobody else a new opponent.
    let mut ring: Vec<usize> = students.collect();
    ring.sort_by_cached_key(|&bot| {
        BotId::of([tournament.rng_seed.to_string(), tournament.bots[bot].name.clone()])
    });
    let reach =
        course.opponents.map_or(ring.len(), |opponents| opponents as usize).min(ring.len()) / 2;
    let meeting = |place: usize, step: usize| {
        let [a, b] = [ring[place], ring[(place + step) % ring.len()]];
        [a.min(b), a.max(b)]
    };
    let meetings: BTreeSet<[usize; 2]> = (0..ring.len())
        .flat_map(|place| (1..=reach).map(move |step| meeting(place, step)))
        .collect();
    let pairs = course.class_pairs.min(field.pairs);
    pairings.extend(meetings.into_iter().filter(|_| pairs > 0).map(|bots| Pairing { bots, pairs }));
    Tournament { design: Design::Listed(pairings), ..tournament }
}

fn most_pairs(field: &Tournament, course: &Course) -> u32 {
    course.most_pairs().min(field.pairs)
}

/// The same tournament, with the extra pairs for each student whose interval straddles a threshold.
pub fn with_extra_pairs(results: &Games, field: &Tournament, course: &Course) -> Tournament {
    let meetings = Meetings::of(results);
    extended(results.tournament(), field, course, |threshold, bots| {
        Test::new(threshold, meetings.between(bots)).is_borderline()
    })
}

/// What it would come to if every interval did.
pub fn at_its_longest(tournament: &Tournament, field: &Tournament, course: &Course) -> Tournament {
    extended(tournament, field, course, |_, _| true)
}

fn extended(
    tournament: &Tournament,
    field: &Tournament,
    course: &Course,
    is_borderline: impl Fn(&Threshold, [usize; 2]) -> bool,
) -> Tournament {
    let mut pairings = tournament.pairings();
    for pairing in pairings.iter_mut().filter(|pairing| pairing.bots[1] < field.bots.len()) {
        let baseline = &tournament.bots[pairing.bots[1]].name;
        let mut own = course.scheme.thresholds.iter().filter(|it| it.against == *baseline);
        if own.any(|threshold| is_borderline(threshold, pairing.bots)) {
            pairing.pairs = most_pairs(field, course);
        }
    }
    Tournament { design: Design::Listed(pairings), ..tournament.clone() }
}
