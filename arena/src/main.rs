//! `arena`: the referee's side of the pipe. `docs/architecture.md` shows how the modules fit.
#![cfg_attr(fuzzing, no_main, allow(unused, reason = "only the parsers are called"))]

mod advantage;
mod analysis;
mod check;
mod cli;
mod config;
mod course;
mod files;
mod foreign;
#[cfg(fuzzing)]
mod fuzz;
mod game_lists;
mod input;
mod journal;
mod merge;
mod position_lists;
mod process;
mod referee;
mod report;
mod runner;
mod schedule;
mod stats;
mod text;
mod tournament;
mod venue;

#[cfg(not(fuzzing))]
fn main() -> std::process::ExitCode {
    cli::main()
}
