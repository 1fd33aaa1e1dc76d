//! Plays a tournament or a match into a results folder, and reports on it.

use std::path::PathBuf;

use super::context::Context;
use super::error::Error;

use super::steps::{self, Purpose, ResultsFolder, derived_files};
use crate::domain::bad_input::BadInput;
use crate::domain::settings::Settings;
use crate::domain::stats::Sprt;
use crate::domain::text;
use crate::domain::tournament::Tournament;
use crate::report::Report;
use crate::storage::course::class_file;

/// A results folder, and the report whose files have been written into it.
pub struct Finished {
    pub folder: PathBuf,
    pub report: Report,
}

/// Plays a round robin or a gauntlet, or what is missing of it.
///
/// A run that is cancelled during its games still reports on those that were played.
pub fn tournament(settings: &Settings, context: &Context) -> Result<Finished, Error> {
    play(settings, Purpose::Tournament, context)
}

/// As [`tournament`], for two bots, and until `sprt` decides if it is given.
pub fn two_bot_match(
    settings: &Settings,
    sprt: Option<Sprt>,
    context: &Context,
) -> Result<Finished, Error> {
    play(settings, Purpose::Match(sprt), context)
}

fn play(settings: &Settings, purpose: Purpose, context: &Context) -> Result<Finished, Error> {
    if let Some(out) = settings.out.as_deref().filter(|out| class_file::exists_in(out)) {
        return Err(BadInput::in_file(out, "holds a course. Choose another --out.").into());
    }
    let (mut folder, prepared) = ResultsFolder::open_for(settings.out.as_deref(), |earlier| {
        steps::prepare(settings, purpose, earlier, context)
    })?;
    context.notify(describe(&prepared.tournament));
    folder.play(&prepared, context)?;
    let report = derived_files::write_tournament(&folder.path)?;
    Ok(Finished { folder: folder.path, report })
}

fn describe(tournament: &Tournament) -> String {
    let sandbox = tournament.sandbox.map(|layers| format!(" Sandbox: {layers}."));
    format!(
        "Playing {} at {}, with --rng-seed {}.{}",
        text::list(tournament.bots.iter().map(|bot| &bot.name)),
        tournament.setup,
        tournament.rng_seed,
        sandbox.unwrap_or_default()
    )
}
