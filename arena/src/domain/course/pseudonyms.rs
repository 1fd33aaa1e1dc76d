//! Names for the leaderboard, which say nothing to whoever lacks the course's secret.

use std::io;

use crate::domain::tournament::BotId;

const COLOURS: [&str; 16] = [
    "azure", "beige", "bronze", "cobalt", "copper", "crimson", "golden", "indigo", "khaki",
    "magenta", "maroon", "ochre", "purple", "silver", "teal", "umber",
];
const ANIMALS: [&str; 24] = [
    "alpaca", "badger", "beaver", "bison", "cheetah", "dolphin", "ferret", "gecko", "giraffe",
    "ibex", "iguana", "koala", "lemur", "llama", "marmot", "narwhal", "ocelot", "okapi", "otter",
    "pelican", "puffin", "tapir", "toucan", "walrus",
];

pub(super) fn secret() -> io::Result<String> {
    let half = || getrandom::u64().map_err(|error| io::Error::other(error.to_string()));
    Ok(format!("{:016x}{:016x}", half()?, half()?))
}

pub(super) fn draw(secret: &str, id: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let name = |attempt: u32| {
        let BotId(digest) = BotId::of([secret, id, &attempt.to_string()]);
        let pick = |words: &[&'static str], shift: u32| {
            words[(digest >> shift) as u16 as usize % words.len()]
        };
        format!("{}-{}-{}", pick(&COLOURS, 0), pick(&ANIMALS, 16), 10 + (digest >> 32) % 90)
    };
    (0..).map(name).find(|name| !is_taken(name)).expect("there are more names than submissions")
}
