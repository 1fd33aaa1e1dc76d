//! The command that a page shows for playing its games again.

use crate::domain::text;

/// The flags that tie a command to one run. Each takes a value.
const DROPPED_FLAGS: [&str; 3] = ["--out", "--rng-seed", "--shard"];

/// The command that plays all the same games again, into a new folder, quoted for a shell.
pub fn repeatable_command(command: &[String], rng_seed: u64) -> String {
    let rng_seed = rng_seed.to_string();
    let mut kept = Vec::new();
    let mut arguments = command.iter().map(String::as_str);
    while let Some(argument) = arguments.next() {
        match argument.split_once('=') {
            Some((flag, _value)) if DROPPED_FLAGS.contains(&flag) => {}
            None if DROPPED_FLAGS.contains(&argument) => {
                let _value = arguments.next();
            }
            _ => kept.push(argument),
        }
    }
    kept.extend(["--rng-seed", &rng_seed]);
    text::escape_controls(&shell_words::join(kept))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_folder_and_the_shard_are_dropped_and_the_seed_is_fixed() {
        let command = ["arena", "run", "--out", "r", "--bot", "a b", "--shard=1/2", "--rng-seed=1"];
        let repeated = repeatable_command(&command.map(String::from), 7);
        assert_eq!(repeated, "arena run --bot 'a b' --rng-seed 7");
    }
}
