//! Rates anybody's list of games.

use std::path::PathBuf;

use bytesize::ByteSize;

use super::context::Context;
use super::error::Error;
use crate::domain::bad_input::BadInput;
use crate::domain::stats::{Prior, Ratings};
use crate::domain::tournament::find_bot;
use crate::report::{Anchor, Summary};
use crate::storage::game_list;
use crate::storage::input::TextFile;

const MAX_SIZE: ByteSize = ByteSize::gb(4);

pub struct Request {
    /// A CSV file with a row for each game.
    pub file: PathBuf,
    pub prior: Prior,
    /// Bots whose ratings are fixed, by name. A group can have one at most.
    pub anchors: Vec<(String, f64)>,
}

pub struct Rated {
    /// The bots' names, by their index in the summary.
    pub names: Vec<String>,
    pub summary: Summary,
}

pub fn rate(request: &Request, context: &Context) -> Result<Rated, Error> {
    let file = TextFile::read_up_to(&request.file, MAX_SIZE)?;
    if let Some(notice) = file.encoding_notice() {
        context.notify(notice);
    }
    let (owned_names, list) = game_list::parse(&file)?;
    drop(file);
    let names: Vec<&str> = owned_names.iter().map(String::as_str).collect();
    for notice in game_list::lookalikes(&names) {
        context.notify(notice);
    }

    let ratings = Ratings::fit(&list, request.prior);
    if request.prior == Prior::None && !ratings.all_bounded() {
        let cause = "some results are so one-sided that no finite ratings fit them best. Leave out --no-prior.";
        return Err(BadInput::in_file(&request.file, cause).into());
    }
    let anchors = find_anchors(&request.anchors, &names, &ratings).map_err(BadInput::new)?;
    let summary = Summary::new(&names, &list, ratings, &anchors);
    Ok(Rated { names: owned_names, summary })
}

fn find_anchors(
    wanted: &[(String, f64)],
    names: &[&str],
    ratings: &Ratings,
) -> Result<Vec<Anchor>, String> {
    let mut anchors: Vec<Anchor> = Vec::new();
    for (name, elo) in wanted {
        let bot = find_bot(name, names)?;
        let group = ratings.group(bot);
        if group.is_none() {
            return Err(format!("`{name}` has no result, so it cannot be an anchor"));
        }
        if let Some(other) = anchors.iter().find(|other| ratings.group(other.bot) == group) {
            let other = names[other.bot];
            return Err(format!(
                "`{name}` and `{other}` are in one group, which can have only one anchor"
            ));
        }
        anchors.push(Anchor { bot, elo: *elo });
    }
    Ok(anchors)
}
