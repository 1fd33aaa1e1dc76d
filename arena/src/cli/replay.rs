//! `arena replay`

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use kalah::game::{BySeat, Seat};
use kalah::protocol::Outcome;

use super::output;
use crate::app::venue::Venue;
use crate::domain::analysis::Analysis;
use crate::domain::bad_input::BadInput;
use crate::domain::games::{Games, Played};
use crate::domain::text;
use crate::domain::tournament::Bot;
use crate::execution::runner::{self, Direction, Field, Interrupt};
use crate::report::{self, Replay, Report, board};

/// Step through one recorded game, write it as a page, or have its bots play it again
#[derive(Args)]
#[command(after_help = "\
Examples:
  arena replay results/league 12
  arena replay results/league 12 --html game.html
  arena replay results/league 12 --wire")]
pub struct ReplayCommand {
    /// A results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The game's number, as in games.csv
    game: u32,
    /// Write a page with the replay viewer
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Run the recorded commands again, and print every line to and from them. Nothing is stored
    #[arg(long, conflicts_with = "html")]
    wire: bool,
}

impl ReplayCommand {
    pub fn run(self) -> anyhow::Result<()> {
        let results = crate::storage::journal::load(&self.folder)?;
        let game =
            self.game.checked_sub(1).and_then(|index| results.game(index)).ok_or_else(|| {
                let (played, last) =
                    (text::count(results.played.len(), "game"), results.schedule.games());
                BadInput::in_file(
                    &self.folder,
                    format!(
                        "has no game {}. It holds {played}, with numbers from 1 to {last}.",
                        self.game
                    ),
                )
            })?;
        if self.wire {
            return play_again(&results, game, &self.folder);
        }
        let analysis =
            crate::storage::analysis_cache::load(&self.folder, results.tournament().setup)?;
        let Some(path) = &self.html else { return step_through(&results, &analysis, game) };
        let game = game.clone();
        report::single_game_page(&Report::new(results, analysis), &game, path)?;
        output::print(format!("Open {}\n", path.display()))
    }
}

/// Shows one move at a time to a person, or all of them to a pipe.
fn step_through(results: &Games, analysis: &Analysis, game: &Played) -> anyhow::Result<()> {
    let replay = Replay::of(results, analysis, game)?;
    let names =
        BySeat::from_fn(|seat| results.tournament().bots[game.scheduled.bot(seat)].name.as_str());
    let (last, is_live) =
        (replay.steps.len() - 1, io::stdin().is_terminal() && io::stdout().is_terminal());
    output::print(format!(
        "Game {}: {} (first) against {}\n",
        game.scheduled.game(),
        names.first,
        names.second
    ))?;
    let mut number = 0;
    while let Some(step) = replay.steps.get(number) {
        let remark = step.remark.as_deref().unwrap_or("opening");
        let caption = if number == 0 {
            "The start position".to_owned()
        } else {
            let grade = step.grade.as_ref().map(|grade| format!("\n{grade}")).unwrap_or_default();
            format!("{number}. {} {} ({remark}){grade}", names[step.mover()], step.describe_move())
        };
        output::print(format!(
            "\n{caption}\n{}\n",
            board::draw(&step.board, names[step.south], names[step.south.other()])
        ))?;
        let mut answer = String::new();
        if is_live && number < last {
            output::print(format!("Enter: next, b: back, 0 to {last}: jump, q: quit > "))?;
            if io::stdin().read_line(&mut answer)? == 0 || answer.trim() == "q" {
                return Ok(());
            }
        }
        number = match answer.trim() {
            "b" => number.saturating_sub(1),
            other => other.parse().map_or(number + 1, |wanted: usize| wanted.min(last)),
        };
    }
    for forfeit in &replay.forfeits {
        output::print(format!(
            "\n{} forfeits ({}): {}\n{}\n",
            names[forfeit.seat], forfeit.fault.reason, forfeit.fault.message, forfeit.stderr
        ))?;
    }
    let result = match game.outcome {
        Some(Outcome::Win) => format!("{} wins", names.first),
        Some(Outcome::Loss) => format!("{} wins", names.second),
        Some(Outcome::Draw) => "A draw".to_owned(),
        None => "No result".to_owned(),
    };
    output::print(format!(
        "\n{result}; the stores are {} and {}.\n",
        game.stores.first, game.stores.second
    ))
}

fn play_again(results: &Games, game: &Played, folder: &std::path::Path) -> anyhow::Result<()> {
    let (start, interrupt) = (Instant::now(), Interrupt::listen()?);
    // The lines are printed by the dispatcher, so that a slow terminal is on nobody's clock.
    let (overheard, transcript) = std::sync::mpsc::channel();
    let tap = |bot: &Bot, direction: Direction, line: &[u8]| {
        let arrow = if direction == Direction::ToBot { "<-" } else { "->" };
        let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
        overheard
            .send(format!(
                "{milliseconds:9.3} ms  {} {arrow} {}\n",
                bot.name,
                String::from_utf8_lossy(line)
            ))
            .ok();
    };
    let venue = Venue { private: vec![folder.to_owned()], ..Venue::new(None, None) };
    let mut field = Field::new(results.tournament(), &venue);
    field.tap = Some(&tap);
    let (mut again, mut printed) = (None, Ok(()));
    runner::play(&field, std::iter::once(game.scheduled), 1, &interrupt, |finished| {
        again = again.take().or(finished);
        if printed.is_ok() {
            printed = transcript.try_iter().try_for_each(output::print);
        }
        Ok(true)
    })?;
    printed.and_then(|()| transcript.try_iter().try_for_each(output::print))?;
    interrupt.check()?;
    for seat in Seat::BOTH {
        let (bot, log) = (game.scheduled.bot(seat), field.log_of(game.scheduled.bot(seat)));
        if !log.is_empty() {
            output::print(format!(
                "\nThe log of {}:\n{log}\n",
                results.tournament().bots[bot].name
            ))?;
        }
    }
    let Some((_, again)) = again else { return Ok(()) };
    let faults: String = again
        .forfeits
        .iter()
        .map(|forfeit| format!("The {} seat forfeits: {}\n", forfeit.seat, forfeit.fault.message))
        .collect();
    let same = (&again.moves, again.reason()) == (&game.moves, game.reason);
    let verdict = if same { "is the same as" } else { "differs from" };
    output::print(format!(
        "\n{faults}This game ({}) {verdict} the recorded one ({}).\n",
        again.reason(),
        game.reason
    ))
}
