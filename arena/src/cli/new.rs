//! `arena new`

use std::fs;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::output;
use crate::domain::bad_input::BadInput;
use crate::domain::text;
use crate::storage::files;

/// Start a bot of your own, in a new folder
#[derive(Args)]
#[command(after_help = "Example:\n  arena new my-bot --lang python")]
pub struct New {
    /// The folder, which must be new or empty
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The language
    #[arg(long, default_value = "python", ignore_case = true)]
    lang: Language,
}

#[derive(Clone, Copy, ValueEnum)]
enum Language {
    #[value(alias = "py")]
    Python,
    #[value(alias = "js")]
    Javascript,
    Java,
    #[value(alias = "c++")]
    Cpp,
    Rust,
}

/// The names and contents of a starter's files.
macro_rules! starter {
    ($language:literal: $($name:literal),*) => {
        &[
            $(($name, include_str!(concat!("../../../bots/starters/", $language, "/", $name))),)*
            ("README.md", include_str!("../../../bots/starters/README.md")),
        ]
    };
}

impl Language {
    /// The file with the strategy is first.
    fn files(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Python => {
                starter!("python": "strategy.py", "rules.py", "main.py", "test_rules.py", "bot.toml")
            }
            Self::Javascript => {
                starter!("javascript": "strategy.mjs", "rules.mjs", "main.mjs", "rules.test.mjs", "bot.toml")
            }
            Self::Java => {
                starter!("java": "Strategy.java", "Position.java", "Message.java", "Main.java", "RulesTest.java", "bot.toml")
            }
            Self::Cpp => {
                starter!("cpp": "strategy.hpp", "rules.hpp", "message.hpp", "main.cpp", "rules_test.cpp", "bot.toml")
            }
            Self::Rust => {
                starter!("rust": "strategy.rs", "rules.rs", "message.rs", "main.rs", "bot.toml")
            }
        }
    }
}

impl New {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { folder, lang } = self;
        let unusable =
            |error| BadInput::in_file(&folder, format!("cannot be a bot's folder: {error}"));
        fs::create_dir_all(&folder).map_err(unusable)?;
        if fs::read_dir(&folder)
            .map_err(unusable)?
            .flatten()
            .any(|entry| entry.file_name() != ".git")
        {
            return Err(BadInput::in_file(&folder, "is not empty. Choose a new folder.").into());
        }
        let whole = folder.canonicalize().map_err(unusable)?;
        let name = whole
            .file_name()
            .map_or("bot".to_owned(), |name| text::file_name(&name.to_string_lossy()));
        for (file, content) in lang.files() {
            files::replace(
                &folder.join(file),
                content.replace("\"my-bot\"", &format!("\"{name}\"")),
            )?;
        }
        // With a slash, a folder called `hard` is not taken for the robot.
        let bot = folder.join("").display().to_string();
        let (bot, strategy) = (shell_words::quote(&bot), folder.join(lang.files()[0].0));
        output::print(format!(
            "Your strategy goes in {}. Then:\n  arena check {bot}\n  arena run --bot {bot}\n",
            strategy.display()
        ))
    }
}
