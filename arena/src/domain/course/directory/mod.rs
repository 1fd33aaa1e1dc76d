//! Everybody on the roster and the sheet.

mod from_lists;
mod lookup;

pub use lookup::{Directory, Member, Source, free_id, titles};
