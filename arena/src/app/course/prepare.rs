//! Builds and screens one submission. The verdict is kept beside the build, so that late work, a
//! rerun and every shard that shares the folder all see the same one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use kalah::robots::Robot;

use crate::app::context::Context;
use crate::app::error::Error;
use crate::app::steps::PreparedTournament;
use crate::domain::course::{Status, Submission};
use crate::domain::games::Forfeit;
use crate::domain::settings::BotOptions;
use crate::domain::text;
use crate::domain::tournament::{Bot, BotId, Command, Design, Program, Tournament};
use crate::execution::build::run_build_command;
use crate::execution::runner::{self, Probes};
use crate::storage::bots::{BotSource, find_program, preflight};
use crate::storage::course::conventions;
use crate::storage::course::download::Files;
use crate::storage::files::{self, FileError};

/// Where submissions are built, and under what conditions they are to play.
pub struct Workshop<'a> {
    pub folder: PathBuf,
    /// The game, with the baselines as its bots.
    pub baselines: &'a PreparedTournament,
    pub options: BotOptions,
    pub context: &'a Context,
}

impl Workshop<'_> {
    /// The submission with its status, and with its bot if it works. After an interrupt that means nothing.
    pub fn prepare(
        &self,
        sent: Submission,
        files: Result<Files, String>,
    ) -> Result<Submission, Error> {
        let files = match files {
            Ok(files) => files,
            Err(cause) => return Ok(sent.failed(Status::Refused, cause)),
        };
        let (hash, content_hash) = files.hashes();
        let conditions = format!(
            "{} {} {:?} {}",
            self.baselines.tournament.setup,
            self.options.limits(),
            self.options.protocol,
            self.baselines.tournament.sandbox.is_some()
        );
        let name = format!(
            "{}-{:.12}",
            text::file_name(&sent.id),
            BotId::of([&sent.id, &hash, &conditions]).to_string()
        );
        let (folder, verdict) = (self.folder.join(&name), self.folder.join(name + ".json"));
        let lock = fs::create_dir_all(&self.folder)
            .and_then(|()| File::create(verdict.with_extension("lock")));
        let lock = lock.map_err(FileError::of("write", &self.folder))?;
        // Some network file systems cannot lock.
        lock.lock().ok();

        let known = fs::read(&verdict)
            .ok()
            .and_then(|json| serde_json::from_slice::<Submission>(&json).ok());
        let is_in_place = |known: &Submission| {
            known
                .bot
                .iter()
                .filter_map(Bot::command)
                .all(|command| command.folder.starts_with(&folder) && command.folder.is_dir())
        };
        if let Some(known) = known.filter(is_in_place) {
            return Ok(Submission {
                authors: sent.authors,
                late: sent.late,
                moodle_folder: sent.moodle_folder,
                replaces: sent.replaces,
                ..known
            });
        }
        let submission = self.build(Submission { hash, content_hash, ..sent }, files, &folder)?;
        let submission = self.screen(submission)?;
        // A missing compiler or interpreter is the machine's lack, and may have been fixed by next time.
        let is_final = !submission.reason.contains("on the PATH");
        if !self.context.cancellation.is_cancelled() && is_final {
            files::replace(
                &verdict,
                serde_json::to_string(&submission).expect("it is plain data"),
            )?;
        }
        Ok(submission)
    }

    fn build(
        &self,
        mut submission: Submission,
        mut files: Files,
        folder: &Path,
    ) -> Result<Submission, Error> {
        let within = match conventions::find_bot(&mut files, self.options.protocol) {
            Ok(within) => within,
            Err(cause) => return Ok(submission.failed(Status::NoBot, cause)),
        };
        // What an interrupted attempt left behind must not pass for a build.
        fs::remove_dir_all(folder).ok();
        files.write(folder).map_err(FileError::of("write", folder))?;
        // A student sees these messages, and needs nothing of the staff's folders.
        let plain = |message: String| {
            message
                .replace(&format!("{}/", folder.display()), "")
                .replace(&*folder.to_string_lossy(), "the submission")
        };
        let manifest = match BotSource::of_folder(&folder.join(within), &Default::default()) {
            Ok(manifest) => manifest,
            Err(cause) => return Ok(submission.failed(Status::NoBot, plain(cause.to_string()))),
        };
        if let Some(cause) =
            manifest.commands().find_map(|command| reaches_outside(command, folder))
        {
            return Ok(submission.failed(Status::Refused, cause));
        }
        if let Some(command) = &manifest.build {
            let sandbox = self.baselines.sandbox(self.context);
            let build = run_build_command(command, sandbox.as_ref(), &self.context.cancellation)?;
            submission.log = plain(build.log.text());
            if let Some(failure) = build.failure {
                let cause = plain(format!("The build failed. {failure}"));
                return Ok(submission.failed(Status::BuildFailed, cause));
            }
        }
        if let Some(cause) =
            reaches_outside(&manifest.run, folder).or(preflight::check(&manifest.run).err())
        {
            return Ok(submission.failed(Status::ScreenFailed, plain(cause)));
        }
        let options =
            BotOptions { protocol: manifest.protocol, ..BotOptions::default() }.or(self.options);
        let id = BotId::of([&submission.id, &submission.hash]);
        let bot = options.bot(submission.id.clone(), id, Program::Command(manifest.run), None);
        Ok(Submission { status: Status::Ok, bot: Some(bot), ..submission })
    }

    /// A bot fails if it forfeits from both seats against `easy`.
    fn screen(&self, mut submission: Submission) -> Result<Submission, Error> {
        let Some(bot) = submission.bot.clone() else { return Ok(submission) };
        let command = bot.program.to_string();
        let (seconds, mut forfeits) = match self.trial(bot)? {
            Ok(found) => found,
            Err(cause) => return Ok(submission.failed(Status::ScreenFailed, cause)),
        };
        submission.game_seconds = seconds;
        let (Some(forfeit), Some(_)) = (forfeits.pop(), forfeits.pop()) else {
            return Ok(submission);
        };
        submission.log +=
            &format!("\nIt was sent:\n{}\n\nIts last output:\n{}\n", forfeit.sent, forfeit.stderr);
        let cause = format!(
            "Run as `{}`, it forfeited both trial games ({}). {} {}",
            text::excerpt(&command, 100),
            forfeit.fault.reason,
            forfeit.fault.message,
            forfeit.likely_cause().unwrap_or("")
        );
        Ok(submission.failed(Status::ScreenFailed, cause))
    }

    /// Plays one pair against `easy`, and gives the seconds that a game took and the bot's forfeits.
    pub fn trial(&self, bot: Bot) -> Result<Result<(f64, Vec<Forfeit>), String>, Error> {
        let id = bot.id;
        let easy = BotOptions::default().robot(Robot::Easy).twin();
        let mut prepared = self.baselines.with(Tournament {
            bots: vec![bot, easy],
            design: Design::RoundRobin,
            pairs: 1,
            shard: None,
            ..self.baselines.tournament.clone()
        });
        if let Err(cause) = prepared.check() {
            return Ok(Err(cause.to_string()));
        }
        prepared.private_paths.extend(self.baselines.tournament.owned_paths());
        let games = prepared.all_games(&prepared.participants(&Probes::default(), self.context));
        let start = Instant::now();
        let finished =
            runner::play_list(games.into_iter(), 1, &self.context.cancellation, |_| false)?;
        let forfeits = finished.iter().filter_map(|game| game.forfeit_of(id)).cloned().collect();
        Ok(Ok((start.elapsed().as_secs_f64() / 2.0, forfeits)))
    }
}

/// A sandbox opens the installation that a command's program belongs to. So a submission may run
/// only what is its own, the system's, or on the staff's `PATH`.
fn reaches_outside(command: &Command, folder: &Path) -> Option<String> {
    let word = &command.words[0];
    let is_allowed = |program: PathBuf| {
        [folder, Path::new("/usr"), Path::new("/bin")].iter().any(|open| program.starts_with(open))
    };
    let is_foreign = word.contains('/')
        && find_program(command)
            .and_then(|program| program.canonicalize().ok())
            .is_some_and(|program| !is_allowed(program));
    (is_foreign || command.env.contains_key("PATH")).then(|| {
        format!("Its bot.toml sets PATH or names a program outside the submission: `{word}`.")
    })
}
