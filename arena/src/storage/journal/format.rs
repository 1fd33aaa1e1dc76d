//! The journal's name and version.

use std::time::SystemTime;

use crate::domain::games::Header;
use crate::domain::tournament::Tournament;

/// The journal's name in a results folder.
pub const FILE_NAME: &str = "games.jsonl";

pub(super) const FORMAT: u32 = 1;

/// Makes the header of a run that begins now. `command` is the command line that began it.
pub fn new_header(tournament: Tournament, command: Vec<String>) -> Header {
    Header {
        format: FORMAT,
        arena: env!("CARGO_PKG_VERSION").to_owned(),
        started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
        command,
        tournament,
    }
}
