//! The command line: a file for each command, and the only place that prints.

mod advantage;
mod analyze;
mod bot;
mod check;
mod course;
mod exit;
mod flags;
#[cfg(fuzzing)]
mod fuzz;
mod matches;
mod merge;
mod new;
mod openings;
mod output;
mod play;
mod rate;
mod replay;
mod report;
mod run;
mod session;
mod slurm;
mod solve;
mod solving;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::app::config::Settings;
use crate::domain::bad_input::BadInput;

/// A tournament arena for Kalah bots
#[derive(Parser)]
#[command(name = "arena", version, max_term_width = 100, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  arena run                                     the built-in robots play each other
  arena run --bot \"python3 bot.py\" --bot hard   your bot plays one of them
  arena match new/ old/ --sprt                  is the new bot stronger?
  arena new my-bot && arena check my-bot        start a bot of your own
  arena advantage                               what is moving first worth?
  arena course run class.zip --out marking      from submissions to marks

A BOT is a robot (easy, normal, priorities, hard, perfect, search:N), a command in quotes, or a
folder with a bot.toml. Put NAME= in front to name it.";

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Match(matches::Match),
    New(new::New),
    Check(check::Check),
    Play(play::Play),
    Advantage(advantage::Advantage),
    Solve(solve::Solve),
    Analyze(analyze::Analyze),
    Openings(openings::Openings),
    Report(report::ReportCommand),
    Replay(replay::ReplayCommand),
    Rate(rate::Rate),
    #[command(subcommand)]
    Course(course::CourseCommand),
    Merge(merge::Merge),
    Slurm(slurm::Slurm),
    Bot(bot::Bot),
    /// Print the script that completes arena's commands in a shell
    #[command(after_help = "Example:\n  source <(arena completions bash)")]
    Completions {
        shell: clap_complete::Shell,
    },
    /// Start bots for another arena process
    #[command(hide = true)]
    Keep,
}

pub fn main() -> ExitCode {
    let words = matches::with_bounds_attached(std::env::args_os());
    exit::status_of(match Cli::parse_from(words).command {
        Command::Run(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Advantage(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Openings(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Rate(command) => command.run(),
        Command::New(command) => command.run(),
        Command::Check(command) => command.run(),
        Command::Play(command) => command.run(),
        Command::Course(command) => command.run(),
        Command::Merge(command) => command.run(),
        Command::Slurm(command) => command.run(),
        Command::Bot(command) => command.run(),
        Command::Completions { shell } => completions(shell),
        Command::Keep => crate::execution::process::keep().map_err(Into::into),
    })
}

/// The settings of the command that some arguments would run, if it can be cut into shards.
fn settings_of(arguments: &[String]) -> Result<Settings, BadInput> {
    let words = ["arena"].into_iter().chain(arguments.iter().map(String::as_str));
    let cli = Cli::try_parse_from(words)
        .map_err(|error| BadInput::new(error.to_string().trim_start_matches("error: ")))?;
    match cli.command {
        Command::Run(command) => command.settings(),
        Command::Course(course::CourseCommand::Run(command)) => Ok(command.course()?.settings),
        _ => Err(BadInput::new("only `run` and `course run` can be cut into shards")),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "arena", &mut script);
    output::print(String::from_utf8_lossy(&script))
}
