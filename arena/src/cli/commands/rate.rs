//! `arena rate`

use std::path::PathBuf;

use clap::Args;

use crate::app::rate::{self, Rated, Request};
use crate::cli::terminal::{Terminal, print};
use crate::domain::stats::Prior;
use crate::domain::text;
use crate::report::terminal;

/// Rate any list of games
#[derive(Args)]
#[command(after_help = "\
The file needs the columns first, second and result (1, 0.5 or 0 for the first bot). It may have
opening, moves, pair and reason too.

Examples:
  arena rate games.csv
  arena rate club.csv --anchor normal=1500 --json")]
pub struct Rate {
    /// The games, one a row
    #[arg(value_name = "FILE.csv")]
    file: PathBuf,
    /// Fit by plain maximum likelihood, without Firth's penalty
    #[arg(long)]
    no_prior: bool,
    /// Fix a bot's rating, and give the others relative to it. Once for each group
    #[arg(long = "anchor", value_name = "BOT=ELO", value_parser = anchor)]
    anchors: Vec<(String, f64)>,
    /// Print the same object as a run's summary.json
    #[arg(long)]
    json: bool,
}

fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let anchor = text
        .rsplit_once('=')
        .and_then(|(bot, elo)| Some((bot.to_owned(), elo.trim().parse::<f64>().ok()?)));
    anchor
        .filter(|(_, elo)| elo.abs() <= 1e6)
        .ok_or("write a name and a rating of at most 1,000,000, as in normal=1500")
}

impl Rate {
    pub fn run(self) -> anyhow::Result<()> {
        let prior = if self.no_prior { Prior::None } else { Prior::Firth };
        let request = Request { file: self.file, prior, anchors: self.anchors };
        let Rated { names, summary } =
            Terminal::new(None, None).call(|context| rate::rate(&request, context))?;
        if self.json {
            return print(summary.json());
        }
        print(format!(
            "{} ({} distinct)\n\n{}{}",
            text::count(summary.games, "game"),
            text::number(summary.distinct_games),
            terminal::standings(&summary, |bot| names[bot].clone()),
            terminal::notes(&summary.notes)
        ))
    }
}
