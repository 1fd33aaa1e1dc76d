//! The command line: a file for each command, and the only place that prints.

mod advantage;
mod analyze;
mod bot;
mod exit;
mod flags;
mod matches;
mod openings;
mod output;
mod rate;
mod replay;
mod report;
mod run;
mod session;
mod solve;
mod solving;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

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

A BOT is a robot (easy, normal, priorities, hard, search:N), a command in quotes, or a folder with a
bot.toml. Put NAME= in front to name it.";

#[derive(Subcommand)]
enum Command {
    Run(run::Run),
    Match(matches::Match),
    Advantage(advantage::Advantage),
    Solve(solve::Solve),
    Analyze(analyze::Analyze),
    Openings(openings::Openings),
    Report(report::ReportCommand),
    Replay(replay::ReplayCommand),
    Rate(rate::Rate),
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
    exit::status_of(match Cli::parse().command {
        Command::Run(command) => command.run(),
        Command::Match(command) => command.run(),
        Command::Advantage(command) => command.run(),
        Command::Solve(command) => command.run(),
        Command::Analyze(command) => command.run(),
        Command::Openings(command) => command.run(),
        Command::Report(command) => command.run(),
        Command::Replay(command) => command.run(),
        Command::Rate(command) => command.run(),
        Command::Bot(command) => command.run(),
        Command::Completions { shell } => completions(shell),
        Command::Keep => crate::process::keep().map_err(Into::into),
    })
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "arena", &mut script);
    output::print(String::from_utf8_lossy(&script))
}
