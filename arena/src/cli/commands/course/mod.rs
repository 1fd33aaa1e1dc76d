//! `arena course`

mod autograde;
mod course_flag;
mod init;
mod run;

use clap::Subcommand;

/// Run a coursework competition, from the download to the marks
#[derive(Subcommand)]
#[allow(clippy::large_enum_variant, reason = "only one is ever made")]
pub enum CourseCommand {
    Init(init::Init),
    Run(run::Run),
    Autograde(autograde::Autograde),
}

impl CourseCommand {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Init(command) => command.run(),
            Self::Run(command) => command.run(),
            Self::Autograde(command) => command.run(),
        }
    }
}
