//! Turns entries into bots: what each runs, what it is called, and what identifies it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kalah::robots::Robot;

use super::bot_folder::{BotFolder, MANIFEST};
use super::{BotEntry, BotOptions, ConfigError, Settings, find_bot, preflight, sources};
use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::domain::tournament::{Bot, BotId, Command, Layers, Limits, MAX_BOTS, Program, Protocol};
use crate::execution::process::sandbox::Sandbox;

const MAX_NAME: usize = 100;

/// A bot before it has its final name.
struct Entrant {
    program: Program,
    id: BotId,
    /// What it could be called, the shortest first.
    names: Vec<String>,
    folder: Option<BotFolder>,
}

pub(super) fn resolve(
    entries: &[BotEntry],
    settings: &Settings,
    layers: Option<Layers>,
    notify: &mut dyn FnMut(String),
) -> Result<Vec<Bot>, ConfigError> {
    if let Some(extra) = entries.get(MAX_BOTS) {
        return Err(extra
            .place
            .refuse(format!("a tournament takes at most {}", text::count(MAX_BOTS, "bot")))
            .into());
    }
    let mut entrants = entries.iter().map(Entrant::new).collect::<Result<Vec<_>, _>>()?;
    drop_copied_names(&mut entrants);
    let names = choose_names(entries, &entrants)?;
    for name in settings.options_by_name.keys() {
        find_bot(name, &names.iter().map(String::as_str).collect::<Vec<_>>())
            .map_err(BadInput::new)?;
    }
    let owned =
        entrants.iter().filter_map(Entrant::command).flat_map(|command| command.owns.clone());
    let sandbox = layers.map(|layers| Sandbox::new(layers, owned.chain(settings.venue().hidden())));

    let mut twins = HashMap::<BotId, u32>::new();
    let mut bots = Vec::new();
    for ((entry, entrant), name) in entries.iter().zip(entrants).zip(names) {
        if let Some(folder) = entrant.folder.as_ref().filter(|folder| folder.needs_build()) {
            notify(format!("Building {name}."));
            let build = folder.build(sandbox.as_ref(), &|| false)?;
            if let Some(failure) = build.failure {
                let cause = format!("the build of {name} failed. {failure}\n{}", build.log.text());
                return Err(ConfigError::Unbuilt(entry.place.refuse(cause)));
            }
        }
        let which = entrant.folder.as_ref().map(|_| format!("{name} cannot start: "));
        let refuse = |cause: String| entry.place.refuse(which.unwrap_or_default() + &cause);
        entrant.command().map_or(Ok(()), preflight::check).map_err(refuse)?;

        let by_flag = settings.options_by_name.get(&name).copied().unwrap_or_default();
        let own = BotOptions {
            protocol: entrant.folder.as_ref().and_then(|folder| folder.protocol),
            ..BotOptions::default()
        };
        let options = by_flag.or(entry.options).or(own).or(settings.defaults());
        let mut bot = make_bot(name, entrant.id, entrant.program, options);
        let earlier_twins = *twins.entry(bot.id).and_modify(|count| *count += 1).or_default();
        if earlier_twins > 0 {
            bot.id = BotId::of([bot.id.to_string(), earlier_twins.to_string()]);
        }
        bots.push(bot);
    }
    Ok(bots)
}

/// Gives a program its options. `perfect` keeps no limits, and a robot needs no adapter.
pub fn make_bot(name: String, id: BotId, program: Program, options: BotOptions) -> Bot {
    let mut bot =
        Bot { name, id, program, limits: options.limits(), fresh: options.fresh.unwrap_or(false) };
    if bot.robot() == Some(Robot::Perfect) {
        (bot.limits, bot.fresh) = (Limits::NONE, false);
    }
    if let (Program::Command(command), Some(protocol @ (Protocol::Manchester | Protocol::Kgp))) =
        (&mut bot.program, options.protocol)
    {
        command.protocol = protocol;
        bot.id = BotId::of([id.to_string(), protocol.to_string()]);
        bot.fresh |= protocol == Protocol::Manchester;
    }
    bot
}

pub fn robot_bot(robot: Robot, options: BotOptions) -> Bot {
    let program = Program::Robot { name: robot.to_string(), version: robot.version() };
    make_bot(robot.to_string(), BotId::of([program.to_string()]), program, options)
}

impl Entrant {
    fn new(entry: &BotEntry) -> Result<Self, BadInput> {
        if let Some(robot) = Robot::named(&entry.command) {
            let Bot { id, program, .. } = robot_bot(robot, BotOptions::default());
            return Ok(Self { id, program, names: vec![robot.to_string()], folder: None });
        }
        let folder = entry.folder()?;
        let words = preflight::split(&entry.command).map_err(|cause| entry.place.refuse(cause));
        let only_word = words
            .iter()
            .flatten()
            .next()
            .filter(|_| words.as_ref().is_ok_and(|words| words.len() == 1));
        let named_folder =
            [Some(&entry.command), only_word].into_iter().flatten().filter(|word| !word.is_empty());
        let named_folder = named_folder.map(|word| folder.join(word)).find_map(|path| {
            match path.ends_with(MANIFEST) {
                true => path.parent().map(Path::to_owned),
                false => path.is_dir().then_some(path),
            }
        });
        match named_folder {
            Some(path) => Self::in_folder(entry, &path),
            None => Self::from_command(
                entry,
                Command { words: words?, folder, env: entry.env.clone(), ..Command::default() },
            ),
        }
    }

    fn in_folder(entry: &BotEntry, path: &Path) -> Result<Self, BadInput> {
        if !path.join(MANIFEST).is_file() {
            let cause = format!(
                "the folder {} has no {MANIFEST}. Add one, or give the command that runs the bot.",
                path.display()
            );
            return Err(entry.place.refuse(cause));
        }
        let folder = BotFolder::read(path, &entry.env)?;
        let names =
            folder.name.iter().cloned().chain(names_from_path(&folder.run.folder)).collect();
        Ok(Self {
            program: Program::Command(folder.run.clone()),
            id: folder.id,
            names,
            folder: Some(folder),
        })
    }

    fn from_command(entry: &BotEntry, mut command: Command) -> Result<Self, BadInput> {
        let mut files = sources::named_by(&command)?;
        let main = files.first().cloned().unwrap_or_else(|| command.words[0].clone().into());
        command.owns = sources::owned_paths(&files);
        if entry.owns_base {
            files.extend(sources::in_folder(&command.folder, None)?);
            command.owns.push(command.folder.clone());
        }
        let id = sources::identify(&command, &files)?;
        Ok(Self {
            program: Program::Command(command),
            id,
            names: names_from_path(&main.with_extension("")),
            folder: None,
        })
    }

    fn command(&self) -> Option<&Command> {
        if let Program::Command(command) = &self.program { Some(command) } else { None }
    }
}

/// `c`, `b-c` and `a-b-c` for the path `a/b/c`.
fn names_from_path(path: &Path) -> Vec<String> {
    let parts: Vec<_> = PathBuf::from_iter(path.components())
        .iter()
        .map(|part| text::excerpt(&part.to_string_lossy(), 30))
        .collect();
    let parts: Vec<&str> = parts
        .iter()
        .map(String::as_str)
        .filter(|part| !["/", ".", "..", ""].contains(part))
        .collect();
    (1..=parts.len().min(3)).map(|length| parts[parts.len() - length..].join("-")).collect()
}

/// Copies of a folder have the same name in their `bot.toml`, so their folders name them.
fn drop_copied_names(entrants: &mut [Entrant]) {
    let written = |entrant: &Entrant| entrant.folder.as_ref()?.name.clone();
    let all: Vec<String> = entrants.iter().filter_map(written).collect();
    for entrant in entrants {
        if written(entrant).is_some_and(|own| all.iter().filter(|name| **name == own).count() > 1) {
            entrant.names.remove(0);
        }
    }
}

/// Gives each bot the name that the user chose, or else its shortest that no other could have, or
/// else its shortest with a number.
fn choose_names(entries: &[BotEntry], entrants: &[Entrant]) -> Result<Vec<String>, BadInput> {
    let mut claims = HashMap::<&str, usize>::new();
    let mut taken: Vec<String> = Vec::new();
    for (entry, entrant) in entries.iter().zip(entrants) {
        let wanted = entry.name.as_ref().map_or(entrant.names.as_slice(), std::slice::from_ref);
        wanted
            .iter()
            .collect::<std::collections::HashSet<_>>()
            .into_iter()
            .for_each(|name| *claims.entry(name).or_default() += 1);
        if let Some(name) = &entry.name {
            check_name(name).map_err(|cause| entry.place.refuse(cause))?;
            if taken.contains(name) {
                return Err(entry.place.refuse(format!("two bots are called `{name}`")));
            }
            taken.push(name.clone());
        }
    }
    let choose = |(entry, entrant): (&BotEntry, &Entrant)| {
        entry.name.clone().unwrap_or_else(|| {
            let shortest = entrant.names.first().map_or("bot", String::as_str);
            let unique = entrant
                .names
                .iter()
                .map(String::as_str)
                .find(|name| claims[name] == 1)
                .unwrap_or(shortest);
            let mut numbered = std::iter::once(unique.to_owned())
                .chain((2..).map(|number| format!("{shortest}-{number}")));
            let name =
                numbered.find(|name| !taken.contains(name)).expect("the numbers never run out");
            taken.push(name.clone());
            name
        })
    };
    Ok(entries.iter().zip(entrants).map(choose).collect())
}

pub(super) fn check_name(name: &str) -> Result<(), String> {
    if name.is_empty()
        || name.trim() != name
        || name.chars().count() > MAX_NAME
        || name.chars().any(text::needs_escaping)
    {
        let name = text::excerpt(name, MAX_NAME);
        return Err(format!(
            "the name `{name}` must be 1 to {MAX_NAME} printable characters, with no space at either end"
        ));
    }
    Ok(())
}
