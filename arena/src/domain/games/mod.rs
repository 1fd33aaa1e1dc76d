//! Finished games in memory, whatever stored them. Statistics and reports take these.

mod collection;
mod exit;
mod played;
mod record;

pub use collection::{Games, GamesBuilder, RecordSource, RecordUnavailable};
pub use exit::Exit;
pub use played::{Played, Timing};
pub use record::{Forfeit, Header, Record};
