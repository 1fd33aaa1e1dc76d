//! Who plays whom in a course: everyone against the baselines, and then against classmates.

use std::collections::BTreeSet;
use std::time::Duration;

use super::marks::{Meetings, Test};
use super::{Course, Scheme, Submission};
use crate::journal::Results;
use crate::tournament::{BotId, Design, Pairing, Tournament};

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
pub fn with_extra_pairs(results: &Results, field: &Tournament, course: &Course) -> Tournament {
    let (mut tournament, meetings) = (results.tournament().clone(), Meetings::of(results));
    let mut pairings = tournament.pairings();
    for pairing in pairings.iter_mut().filter(|pairing| pairing.bots[1] < field.bots.len()) {
        let Scheme { thresholds, .. } = &course.scheme;
        let mut own = thresholds
            .iter()
            .filter(|threshold| threshold.against == tournament.bots[pairing.bots[1]].name);
        if own.any(|threshold| Test::new(threshold, meetings.between(pairing.bots)).is_borderline())
        {
            pairing.pairs = most_pairs(field, course);
        }
    }
    tournament.design = Design::Listed(pairings);
    tournament
}

/// How long the games would take on one core. `seconds` is each bot's time for a game against `easy`.
pub fn estimate(games: &[([usize; 2], u32)], seconds: &[f64]) -> Duration {
    Duration::from_secs_f64(
        games
            .iter()
            .fold(0.0, |sum, &([a, b], games)| sum + f64::from(games) * (seconds[a] + seconds[b])),
    )
}
