//! `arena rate`

use std::path::PathBuf;

use bytesize::ByteSize;
use clap::Args;

use super::output;
use crate::app::config;
use crate::domain::bad_input::BadInput;
use crate::domain::stats::{Prior, Ratings};
use crate::domain::text;
use crate::report::{Anchor, Summary, terminal};
use crate::storage::game_list;
use crate::storage::input::TextFile;

const MAX_SIZE: ByteSize = ByteSize::gb(4);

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
        let (names, list) = game_list::parse(&TextFile::read_up_to(&self.file, MAX_SIZE)?)?;
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        game_list::lookalikes(&names).into_iter().for_each(output::tell);
        let ratings = Ratings::fit(&list, if self.no_prior { Prior::None } else { Prior::Firth });
        if self.no_prior && !ratings.all_bounded() {
            let cause = "some results are so one-sided that no finite ratings fit them best. Leave out --no-prior.";
            return Err(BadInput::in_file(&self.file, cause).into());
        }
        let anchors = self.anchors(&names, &ratings).map_err(BadInput::new)?;
        let summary = Summary::new(&names, &list, ratings, &anchors);
        if self.json {
            return output::print(summary.json());
        }
        let (games, distinct) =
            (text::count(summary.games, "game"), text::number(summary.distinct_games));
        let standings = terminal::standings(&summary, |bot| names[bot].to_owned());
        output::print(format!(
            "{games} ({distinct} distinct)\n\n{standings}{}",
            terminal::notes(&summary.notes)
        ))
    }

    fn anchors(&self, names: &[&str], ratings: &Ratings) -> Result<Vec<Anchor>, String> {
        let mut anchors: Vec<Anchor> = Vec::new();
        for (name, elo) in &self.anchors {
            let bot = config::find_bot(name, names)?;
            ratings
                .group(bot)
                .ok_or_else(|| format!("`{name}` has no result, so it cannot be an anchor"))?;
            if let Some(other) =
                anchors.iter().find(|other| ratings.group(other.bot) == ratings.group(bot))
            {
                return Err(format!(
                    "`{name}` and `{}` are in one group, which can have only one anchor",
                    names[other.bot]
                ));
            }
            anchors.push(Anchor { bot, elo: *elo });
        }
        Ok(anchors)
    }
}
