//! Refuses to add games to a journal whose games were played under other conditions.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Display;

use crate::domain::games::Header;
use crate::domain::stats::Sprt;
use crate::domain::tournament::{OpeningSource, Tournament};

/// Checks a tournament against every earlier one, since a bot may leave and come back.
pub fn check(now: &Tournament, earlier: &[Header]) -> Result<(), String> {
    let differences: BTreeSet<String> =
        earlier.iter().flat_map(|header| differences(&header.tournament, now)).collect();
    if differences.is_empty() {
        return Ok(());
    }
    let lines: String =
        differences.iter().take(10).map(|difference| format!("\n  {difference}")).collect();
    Err(format!(
        "the results folder holds games with other settings:{lines}\nRestore those settings, or choose another --out."
    ))
}

/// What stops the games of two tournaments from being counted together.
pub fn differences(was: &Tournament, now: &Tournament) -> Vec<String> {
    let mut found = Vec::new();
    let mut compare = |what: &str, was: &dyn Display, now: &dyn Display| {
        let (was, now) = (was.to_string(), now.to_string());
        found.extend((was != now).then(|| format!("{what}: was {was}, now {now}")));
    };
    let on = |on: bool| if on { "on" } else { "off" };
    let source = |tournament: &Tournament| match &tournament.openings.source {
        OpeningSource::File(_) => "a file".to_owned(),
        source => source.to_string(),
    };
    let test = |sprt: Option<Sprt>| {
        sprt.map_or("off".to_owned(), |s| {
            format!("{},{} ({:?}, alpha {}, beta {})", s.elo0, s.elo1, s.model, s.alpha, s.beta)
        })
    };
    compare("rules", &was.setup.rules, &now.setup.rules);
    compare("board", &was.setup.board, &now.setup.board);
    compare("pie", &on(was.setup.pie), &on(now.setup.pie));
    compare("openings", &source(was), &source(now));
    compare("rng-seed", &was.rng_seed, &now.rng_seed);
    compare("sandbox", &on(was.sandbox.is_some()), &on(now.sandbox.is_some()));
    compare("sprt", &test(was.sprt()), &test(now.sprt()));
    compare("move-time, clock, start-time and memory", &was.limits, &now.limits);
    let before: HashMap<_, _> = was.bots.iter().map(|bot| (bot.id, bot)).collect();
    for (old, bot) in now.bots.iter().filter_map(|bot| Some((before.get(&bot.id)?, bot))) {
        if (old.limits, bot.limits) != (was.limits, now.limits) {
            compare(&format!("the limits of {}", bot.name), &old.limits, &bot.limits);
        }
    }
    found
}
