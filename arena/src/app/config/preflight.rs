//! Finds the reasons why a command could not even start, and says how to mend each.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use kalah::robots::Robot;
use rustix::fs::Access;

use super::sources;
use crate::domain::text;
use crate::domain::tournament::Command;

/// Splits a command as a shell would. There is at least one word.
pub(super) fn split(command: &str) -> Result<Vec<String>, String> {
    match shell_words::split(command) {
        Ok(words) if words.is_empty() => Err("a bot's command cannot be empty".to_owned()),
        Ok(_) if command.contains('\0') => {
            Err("a bot's command cannot hold a null character".to_owned())
        }
        Ok(words) => Ok(words),
        Err(_) => Err(format!(
            "the command `{}` has a quote that is not closed",
            text::excerpt(command, 100)
        )),
    }
}

pub(super) fn check(command: &Command) -> Result<(), String> {
    let word = &command.words[0];
    if let Some((name, _)) = command
        .env
        .iter()
        .find(|(name, value)| name.is_empty() || name.contains(['=', '\0']) || value.contains('\0'))
    {
        return Err(format!(
            "the environment variable `{}` cannot be set",
            text::excerpt(name, 60)
        ));
    }
    let program =
        command.program().filter(|program| program.is_file()).ok_or_else(|| not_found(command))?;
    if rustix::fs::access(&program, Access::EXEC_OK).is_err() {
        return Err(format!(
            "`{word}` is not executable. Run `chmod +x {word}`{}.",
            or_with_interpreter(word)
        ));
    }
    check_first_line(word, &program)?;
    let script = command.words.iter().skip(1).find(|word| !word.starts_with('-'));
    match script.filter(|script| {
        !script.contains(char::is_whitespace) && sources::is_runnable(Path::new(script))
    }) {
        Some(script) if !command.folder.join(script).exists() => {
            Err(format!("`{script}` does not exist in {}", command.folder.display()))
        }
        _ => Ok(()),
    }
}

fn not_found(command: &Command) -> String {
    let word = text::excerpt(&command.words[0], 100);
    if word.contains('/') {
        return format!("`{word}` does not exist in {}", command.folder.display());
    }
    if command.folder.join(&word).is_file() {
        return format!(
            "`{word}` is a file here, not a command. Write `./{word}`{}.",
            or_with_interpreter(&word)
        );
    }
    let robots = Robot::LADDER.map(|robot| robot.to_string());
    let hint = text::suggestion(&word, robots.iter().map(String::as_str).chain(["perfect"]));
    let (robots, deepest) = (robots.join(", "), Robot::MAX_DEPTH);
    format!(
        "`{word}` is not a robot, a folder or a program on the PATH.{hint} The robots are {robots}, perfect and search:1 to search:{deepest}."
    )
}

fn or_with_interpreter(script: &str) -> String {
    let interpreter = match Path::new(script).extension().and_then(|extension| extension.to_str()) {
        Some("py") => "python3",
        Some("js" | "mjs") => "node",
        Some("jar") => "java -jar",
        Some("sh") => "sh",
        _ => return String::new(),
    };
    format!(", or give the whole command in quotes: \"{interpreter} {script}\"")
}

/// Checks the `#!` line of a script.
fn check_first_line(word: &str, program: &Path) -> Result<(), String> {
    let mut start = Vec::new();
    // A program need not be readable to be run.
    if File::open(program).and_then(|file| file.take(256).read_to_end(&mut start)).is_err()
        || start.contains(&0)
    {
        return Ok(());
    }
    let start = String::from_utf8_lossy(&start);
    let line = start.split('\n').next().unwrap_or("");
    let instead = or_with_interpreter(word);
    match line.strip_prefix("#!").map(|rest| rest.split_whitespace().next().unwrap_or("")) {
        None if line.starts_with("\u{feff}#!") => Err(format!(
            "`{word}` has a byte-order mark before its #! line. Save it without one{instead}."
        )),
        None => {
            Err(format!("`{word}` has no #! line that names its interpreter. Add one{instead}."))
        }
        Some(_) if line.ends_with('\r') => Err(format!(
            "the #! line of `{word}` has a Windows line ending (CRLF). Save it with LF endings{instead}."
        )),
        Some(interpreter) if !Path::new(interpreter).is_file() => Err(format!(
            "the #! line of `{word}` names `{}`, which does not exist",
            text::excerpt(interpreter, 100)
        )),
        Some(_) => Ok(()),
    }
}
