//! The study of the first player's advantage: which games it needs, and what they show.
//!
//! In every figure a bot plays against itself, so that the seat is the only difference. Each part
//! is an ordinary results folder, and `study.json` lists them with the exact values.

mod findings;

use std::path::PathBuf;

use kalah::game::{Board, Moves, Rules, Setup};
use serde::{Deserialize, Serialize};

pub use findings::Finding;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Section {
    /// Each bot, from the start position
    Skill,
    /// The last bot, after each possible first turn
    FirstTurns,
    /// The last bot, under other rules, on other boards and with the pie
    Variants,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Study {
    pub format: u32,
    pub rng_seed: u64,
    pub command: Vec<String>,
    pub parts: Vec<Part>,
    pub exact: Vec<Exact>,
}

/// The games of one bot against itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    pub section: Section,
    /// Its results folder, within the study's.
    pub folder: PathBuf,
}

/// The first seat's margin under perfect play after an opening.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Exact {
    #[serde(flatten)]
    pub setup: Setup,
    pub opening: Moves,
    pub value: i32,
}

impl Section {
    pub const ALL: [Self; 3] = [Self::Skill, Self::FirstTurns, Self::Variants];

    pub fn name(self) -> &'static str {
        ["skill", "first-turns", "variants"][self as usize]
    }
}

/// The games to compare: `base` under both capture rules with and without the pie, then on `boards`.
pub fn variants(base: Setup, boards: &[Board]) -> Vec<Setup> {
    let rules = [base.rules, Rules::Kalah, Rules::Bantumi];
    let same_board = rules
        .into_iter()
        .flat_map(|rules| [false, true].map(|pie| Setup::new(rules, base.board).with_pie(pie)));
    let other_boards = boards.iter().map(|&board| Setup::new(base.rules, board).with_pie(base.pie));
    same_board.chain(other_boards).fold(Vec::new(), |mut setups, setup| {
        setups.extend((!setups.contains(&setup)).then_some(setup));
        setups
    })
}

impl Study {
    pub fn exact_value(&self, setup: Setup, opening: &Moves) -> Option<i32> {
        self.exact
            .iter()
            .find(|exact| exact.setup == setup && exact.opening == *opening)
            .map(|exact| exact.value)
    }
}
