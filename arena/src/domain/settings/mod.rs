//! Settings as the user gave them, in a file or by flags.
//!
//! They are resolved once, by `app::steps::prepare`, into a `Tournament`. Nothing after that reads them.

mod bot_entry;
mod bot_names;
mod bot_options;
mod run_settings;

pub use bot_entry::BotEntry;
pub use bot_names::{NameChoices, check_name, choose_names, names_from_path};
pub use bot_options::BotOptions;
pub use run_settings::{DEFAULT_PAIRS, MAX_JOBS, MAX_PAIRS, Settings};
