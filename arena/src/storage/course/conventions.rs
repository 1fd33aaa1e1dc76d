//! Finds the one bot in a submission: by its `bot.toml`, or else by its language's conventions.

use super::download::Files;
use crate::domain::text;
use crate::domain::tournament::Protocol;
use crate::storage::bots::MANIFEST;
use crate::storage::files;

/// What the main file is usually called, the likeliest first.
const MAIN_NAMES: [&str; 6] = ["main", "bot", "agent", "player", "index", "run"];

/// Each language's extensions, and the signs of a file that can be its program.
const LANGUAGES: [(Language, &[&str], &[&str]); 7] = [
    (Language::Python, &["py"], &["stdin", "input(", "__main__"]),
    (Language::JavaScript, &["js", "mjs", "cjs"], &["stdin", "readFileSync(0"]),
    (Language::Java, &["java"], &["void main"]),
    (Language::Cpp, &["cpp", "cc", "cxx"], &["main(", "main ("]),
    (Language::C, &["c"], &["main(", "main ("]),
    (Language::Rust, &["rs"], &["fn main"]),
    (Language::Jar, &["jar"], &[]),
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Language {
    Python,
    JavaScript,
    Java,
    Cpp,
    C,
    Rust,
    Jar,
    /// A script with a `#!` line, or a compiled program.
    Executable,
}

struct Source<'a> {
    path: &'a str,
    language: Language,
    text: std::borrow::Cow<'a, str>,
    has_main: bool,
}

pub fn is_code(path: &str) -> bool {
    language_of(path).is_some()
}

fn language_of(path: &str) -> Option<(Language, &'static [&'static str])> {
    let extension = path.rsplit_once('.')?.1.to_lowercase();
    LANGUAGES
        .iter()
        .find(|(_, extensions, _)| extensions.contains(&extension.as_str()))
        .map(|&(language, _, signs)| (language, signs))
}

fn folder_and_name(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

fn stem(path: &str) -> &str {
    folder_and_name(path).1.split('.').next().unwrap_or("")
}

/// The folder that holds the bot's `bot.toml`. One is added to the files if they have none.
pub fn find_bot(files: &mut Files, protocol: Option<Protocol>) -> Result<String, String> {
    let manifests =
        files.0.keys().filter(|path| folder_and_name(path).1 == MANIFEST).map(String::as_str);
    if let Some(manifest) =
        the_best(manifests.collect(), |path| (*path, path.matches('/').count()))?
    {
        return Ok(folder_and_name(manifest).0.to_owned());
    }
    name_java_files(files);
    let sources: Vec<Source<'_>> =
        files.0.iter().filter_map(|(path, content)| Source::of(path, content)).collect();
    let Some(main) =
        the_best(sources.iter().collect(), |source| (source.path, source.unlikeliness()))?
    else {
        let found = if files.0.is_empty() {
            "It is empty.".to_owned()
        } else {
            format!("It holds only {}.", text::list(files.0.keys()))
        };
        return Err(format!(
            "There is no {MANIFEST}, and no program in Python, JavaScript, Java, C, C++ or Rust. {found} Archives must be zip or tar."
        ));
    };
    let (folder, build, run) = main.commands(&sources, protocol);
    let line = |key: &str, words: Vec<String>| {
        format!("{key} = {}\n", toml::Value::from(shell_words::join(words)))
    };
    let manifest = line("build", build) + &line("run", run);
    files.0.insert(
        format!("{folder}/{MANIFEST}").trim_start_matches('/').to_owned(),
        manifest.into_bytes(),
    );
    Ok(folder)
}

/// The candidate with the lowest rank, unless several share it.
fn the_best<'a, T: Copy, R: Ord>(
    mut candidates: Vec<T>,
    name_and_rank: impl Fn(&T) -> (&'a str, R),
) -> Result<Option<T>, String> {
    let best = candidates.iter().map(|candidate| name_and_rank(candidate).1).min();
    candidates.retain(|candidate| Some(name_and_rank(candidate).1) == best);
    match candidates.as_slice() {
        [_, _, ..] => Err(format!(
            "Any of {} could be the bot. Send one {MANIFEST} that says which.",
            text::list(candidates.iter().map(|it| name_and_rank(it).0))
        )),
        only => Ok(only.first().copied()),
    }
}

/// The word after `words` at the start of some line.
fn declared<'a>(text: &'a str, words: &str) -> Option<&'a str> {
    let rest = text
        .lines()
        .find_map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t']).strip_prefix(words))?;
    rest.trim_start()
        .split(|c: char| !c.is_alphanumeric() && !"_.$".contains(c))
        .next()
        .filter(|word| !word.is_empty() && word.len() < 200)
}

/// Java insists that a public class is in a file of its name, and learning systems rename files.
/// It also refuses a byte-order mark.
fn name_java_files(files: &mut Files) {
    let paths: Vec<String> =
        files.0.keys().filter(|path| path.ends_with(".java")).cloned().collect();
    for path in paths {
        let content = files.0.remove(&path).unwrap_or_default();
        let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&content);
        let text = String::from_utf8_lossy(content);
        let outer: String = text
            .lines()
            .filter(|line| line.starts_with("public"))
            .flat_map(|line| [line, "\n"])
            .collect();
        let class = declared(&outer, "public class ").or(declared(&outer, "public final class "));
        let named = class.map(|class| {
            format!("{}{class}.java", &path[..path.len() - folder_and_name(&path).1.len()])
        });
        files.0.insert(
            named.filter(|named| !files.0.contains_key(named)).unwrap_or(path),
            content.to_vec(),
        );
    }
}

impl<'a> Source<'a> {
    fn of(path: &'a str, content: &'a [u8]) -> Option<Self> {
        let is_executable = files::is_program(content);
        let (language, signs) =
            language_of(path).or(is_executable.then_some((Language::Executable, &[])))?;
        let text = if signs.is_empty() { "".into() } else { String::from_utf8_lossy(content) };
        let has_main = signs.iter().any(|sign| text.contains(sign));
        let is_made = path.split('/').any(|part| ["node_modules", "target"].contains(&part));
        (!is_made).then_some(Self { path, language, text, has_main })
    }

    fn is_test(&self) -> bool {
        let name = folder_and_name(self.path).1;
        let mut words = self.path.split(['/', '_', '.', '-']);
        words.any(|word| ["test", "tests"].contains(&word.to_lowercase().as_str()))
            || name.ends_with("Test.java")
            || name.starts_with("Test")
    }

    fn unlikeliness(&self) -> impl Ord + use<> {
        let name = MAIN_NAMES.iter().position(|name| name.eq_ignore_ascii_case(stem(self.path)));
        (
            self.is_test(),
            !self.has_main,
            name.unwrap_or(MAIN_NAMES.len()),
            self.path.matches('/').count(),
        )
    }

    /// The folder to run in, and the commands that build and run this main file.
    fn commands(
        &self,
        all: &[Self],
        protocol: Option<Protocol>,
    ) -> (String, Vec<String>, Vec<String>) {
        let words = |text: &str| text.split_whitespace().map(String::from).collect::<Vec<_>>();
        let with = |text: &str, files: Vec<String>| [words(text), files].concat();
        let (folder, name) = folder_and_name(self.path);
        let script = |interpreter: &str| {
            (folder.to_owned(), Vec::new(), with(interpreter, vec![format!("./{name}")]))
        };
        let is_linked = |other: &&Self| {
            other.path == self.path
                || other.language == self.language
                    && !other.is_test()
                    && (!other.has_main || self.language == Language::Java)
        };
        let linked = || {
            all.iter()
                .filter(is_linked)
                .map(|source| format!("./{}", source.path))
                .collect::<Vec<_>>()
        };
        let native = |build: Vec<String>| (String::new(), build, words("./arena-bot"));
        match self.language {
            // Manchester's bots were written for a referee that ran them so.
            Language::Python if protocol == Some(Protocol::Manchester) => script("python3 -u"),
            Language::Python => script("python3"),
            Language::JavaScript => script("node"),
            Language::Jar => script("java -jar"),
            Language::Executable => script(""),
            Language::Cpp => native(with("c++ -std=c++20 -O2 -pthread -o arena-bot", linked())),
            Language::C => {
                native([with("cc -O2 -pthread -o arena-bot", linked()), words("-lm")].concat())
            }
            Language::Rust => native(with(
                "rustc --edition 2021 -O --crate-name bot -o arena-bot",
                vec![format!("./{}", self.path)],
            )),
            Language::Java => {
                let package = declared(&self.text, "package ")
                    .map(|package| format!("{package}."))
                    .unwrap_or_default();
                let before_main = self.text.split("void main").next().unwrap_or("");
                let class = before_main
                    .lines()
                    .rev()
                    .filter(|line| !line.starts_with([' ', '\t']))
                    .find_map(|line| {
                        ["class ", "final class ", "public class ", "public final class "]
                            .iter()
                            .find_map(|words| declared(line, words))
                    });
                let class = package + class.unwrap_or(stem(self.path));
                (
                    String::new(),
                    with("javac -encoding UTF-8 -d build", linked()),
                    with("java -XX:+UseSerialGC -cp build", vec![class]),
                )
            }
        }
    }
}
