//! The course of a run, for every command that plays into a results folder.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use kalah::robots::{Perfect, Robot};
use kalah::solver::Watch;

use super::output::{self, Meter};
use super::solving;
use crate::app::config::{self, Purpose, Settings};
use crate::app::venue::Venue;
use crate::domain::bad_input::BadInput;
use crate::domain::course::Class;
use crate::domain::games::Header;
use crate::domain::text;
use crate::domain::tournament::Tournament;
use crate::execution::runner::{self, Interrupt};
use crate::storage::journal::{self, Journal};

/// A results folder that this arena alone is writing to.
pub struct Session {
    pub folder: PathBuf,
    journal: Journal,
}

/// Resolves the settings, plays what is missing and reports, even if it is interrupted.
pub fn conduct(settings: &Settings, purpose: Purpose, json: bool) -> anyhow::Result<()> {
    if let Some(out) =
        settings.out.as_deref().filter(|out| Class::read(out).is_ok_and(|class| class.is_some()))
    {
        return Err(BadInput::in_file(out, "holds a course. Choose another --out.").into());
    }
    let resolve =
        |earlier: &[Header]| Ok(config::resolve(settings, purpose, earlier, &mut output::tell)?);
    let mut session = Session::begin(settings.out.as_deref(), resolve)?;
    output::tell(session.announcement());
    let interrupt = Interrupt::listen()?;
    session.play(&settings.venue(), &interrupt)?;
    super::report::write_and_print(&session.folder, json)?;
    stop_if_interrupted(&interrupt, settings, &session.folder)
}

/// After an interruption, says how to go on.
pub fn stop_if_interrupted(
    interrupt: &Interrupt,
    settings: &Settings,
    folder: &Path,
) -> anyhow::Result<()> {
    Ok(interrupt.check().inspect_err(|_| {
        let out =
            settings.out.is_none().then(|| ["--out".to_owned(), folder.display().to_string()]);
        let command =
            shell_words::join(command_line().into_iter().chain(out.into_iter().flatten()));
        output::tell(format!("Interrupted. To resume:\n  {command}"));
    })?)
}

/// Builds the table of `perfect` on all cores, if it plays, so that its processes only load it.
pub fn prepare_perfect(
    tournament: &Tournament,
    venue: &Venue,
    interrupt: &Interrupt,
) -> anyhow::Result<()> {
    if tournament.bots.iter().any(|bot| bot.robot() == Some(Robot::Perfect)) {
        let watch = Watch::default();
        solving::watched(&watch, interrupt, || {
            Perfect::new(tournament.setup, &venue.resources(None), &watch)
        })?;
    }
    Ok(())
}

pub fn command_line() -> Vec<String> {
    let arguments = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    ["arena".to_owned()].into_iter().chain(arguments).collect()
}

/// A new folder under `results`, named for the time in UTC.
pub fn dated_folder() -> Result<PathBuf, BadInput> {
    let now = humantime::format_rfc3339_seconds(SystemTime::now())
        .to_string()
        .replace([':', 'Z'], "")
        .replace('T', "-");
    let parent = Path::new("results");
    let unusable = |error| {
        BadInput::in_file(
            parent,
            format!("cannot hold a results folder: {error}. Choose one with --out."),
        )
    };
    std::fs::create_dir_all(parent).map_err(unusable)?;
    let mut folder = parent.join(&now);
    for number in 2.. {
        match std::fs::create_dir(&folder) {
            Err(error) if error.kind() == std::io::ErrorKind::AlreadyExists => {
                folder = parent.join(format!("{now}-{number}"))
            }
            made => return made.map(|()| folder).map_err(unusable),
        }
    }
    unreachable!("some number is free")
}

impl Session {
    /// Opens `out`, or a new dated folder, for the tournament that `resolve` makes from the earlier
    /// ones there. Settings that are refused leave no folder behind.
    pub fn begin(
        out: Option<&Path>,
        resolve: impl FnOnce(&[Header]) -> anyhow::Result<Tournament>,
    ) -> anyhow::Result<Self> {
        let existing = out
            .filter(|out| out.join(journal::FILE_NAME).exists())
            .map(Journal::open)
            .transpose()?;
        let known = existing.as_ref().map_or(&[][..], |journal| &journal.headers);
        let (tournament, known) = (resolve(known)?, known.len());
        let folder = out.map_or_else(dated_folder, |out| Ok(out.to_owned()))?;
        let journal = existing.map_or_else(|| Journal::open(&folder), Ok)?;
        if journal.headers.len() != known {
            return Err(
                BadInput::in_file(&folder, "another arena has just used this folder").into()
            );
        }
        Self::in_journal(&folder, journal, tournament)
    }

    pub fn in_journal(
        folder: &Path,
        journal: Journal,
        tournament: Tournament,
    ) -> anyhow::Result<Self> {
        let mut session = Self { folder: folder.to_owned(), journal };
        session.extend(tournament).map(|()| session)
    }

    /// Makes this the folder's tournament. The games that it shares with the last one stay valid.
    pub fn extend(&mut self, tournament: Tournament) -> anyhow::Result<()> {
        Ok(self.journal.begin(crate::storage::journal::new_header(tournament, command_line()))?)
    }

    pub fn tournament(&self) -> &Tournament {
        &self.journal.headers.last().expect("a session has begun its journal").tournament
    }

    fn announcement(&self) -> String {
        let tournament = self.tournament();
        let sandbox =
            tournament.sandbox.map(|layers| format!(" Sandbox: {layers}.")).unwrap_or_default();
        let names = text::list(tournament.bots.iter().map(|bot| &bot.name));
        format!(
            "Playing {names} at {}, with --rng-seed {}.{sandbox}",
            tournament.setup, tournament.rng_seed
        )
    }

    /// Plays the games that the journal lacks.
    pub fn play(&mut self, venue: &Venue, interrupt: &Interrupt) -> anyhow::Result<()> {
        prepare_perfect(self.tournament(), venue, interrupt)?;
        let (mut meter, mut has_begun) = (Meter::new("game"), false);
        runner::play_missing(&mut self.journal, &self.folder, venue, interrupt, |progress| {
            if !std::mem::replace(&mut has_begun, true) && progress.earlier > 0 {
                let (earlier, left) =
                    (text::count(progress.earlier, "game"), text::number(progress.to_play));
                output::tell(format!("Resuming: {earlier} played already, {left} to play."));
            }
            meter.show(progress.played, progress.to_play, || {
                let forfeits = (progress.forfeits > 0)
                    .then(|| format!(", {}", text::count(progress.forfeits, "forfeit")));
                let llr =
                    progress.llr.map(|llr| format!(", or less if the test decides (LLR {llr:.2})"));
                llr.unwrap_or_default() + &forfeits.unwrap_or_default()
            });
        })?;
        Ok(())
    }
}
