//! `arena advantage`

use std::path::{Path, PathBuf};

use clap::Args;
use kalah::game::{Board, Game, Moves, Position, Setup};
use kalah::solver::{Situation, Watch, is_quick_to_solve};

use super::flags::{GameFlags, LimitFlags, RunFlags};
use super::session::{self, Session};
use super::{output, solving};
use crate::app::config::{self, BotEntry, DEFAULT_PAIRS, Purpose, Settings};
use crate::domain::analysis::movers_sign;
use crate::domain::bad_input::BadInput;
use crate::domain::games::Header;
use crate::domain::study::{self, Exact, Part, Section, Study};
use crate::domain::text;
use crate::domain::tournament::{OpeningSource, Tournament};
use crate::execution::runner::Interrupt;
use crate::report;
use crate::storage::journal::{self};

const LADDER: [&str; 7] =
    ["easy", "normal", "priorities", "search:2", "search:4", "search:6", "hard"];
/// A board with more first turns than this is studied on a sample of them.
const MAX_FIRST_TURNS: u32 = 100;

/// Measure what moving first is worth, beside its exact value
///
/// Each bot plays against itself from the true start position. The last one also plays each first
/// turn, the other rules, other boards, and the pie rule.
#[derive(Args)]
#[command(after_help = "\
Examples:
  arena advantage
  arena advantage --bot easy --section skill --pairs 5000
  arena advantage --bot my-bot/ --section variants --boards 4x4,7x7")]
pub struct Advantage {
    /// A player. Repeat it, the strongest last [default: the robots from easy to hard]
    #[arg(long = "bot", value_name = "BOT")]
    bots: Vec<String>,
    /// Do only this part of the study. Repeat it for several
    #[arg(long = "section")]
    sections: Vec<Section>,
    /// The other boards to compare
    #[arg(long, value_delimiter = ',', default_value = "4x4,6x3,6x6", value_name = "BOARD,...")]
    boards: Vec<Board>,
    /// Leave out the exact values
    #[arg(long)]
    no_exact: bool,
    /// Print advantage.json instead of tables
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    game: GameFlags,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    run: RunFlags,
}

impl Advantage {
    pub fn run(self) -> anyhow::Result<()> {
        let mut settings = Settings::default();
        self.game.apply(&mut settings);
        self.limits.clone().apply(&mut settings);
        self.run.clone().apply(&mut settings);
        let study =
            settings.out.as_deref().map(crate::storage::study_file::read).transpose()?.flatten();
        settings
            .out
            .as_deref()
            .filter(|_| study.is_none())
            .map_or(Ok(()), journal::refuse_other_results)?;
        let rng_seed = settings.rng_seed.or(study.as_ref().map(|study| study.rng_seed));
        settings.rng_seed = Some(rng_seed.map_or_else(config::draw_rng_seed, Ok)?);
        let parts = self.parts(&settings)?;

        let folder = settings.out.clone().map_or_else(session::dated_folder, Ok)?;
        let mut study = study.unwrap_or_default();
        (study.rng_seed, study.command) = (parts[0].1.rng_seed, session::command_line());
        study.parts.clear();
        output::tell(format!("Studying {} with --rng-seed {}.", settings.setup(), study.rng_seed));
        let interrupt = Interrupt::listen()?;
        let mut venue = settings.venue();
        venue.private.push(folder.clone());
        for (part, tournament) in parts.iter().take_while(|_| interrupt.check().is_ok()) {
            output::tell(format!(
                "{}: {} at {}",
                part.section.name(),
                tournament.bots[0].name,
                tournament.setup
            ));
            let resume = |earlier: &[Header]| Ok(config::go_on_from(earlier, tournament.clone())?);
            let mut session = Session::begin(Some(&folder.join(&part.folder)), resume)?;
            study.parts.push(part.clone());
            crate::storage::study_file::write(&mut study, &folder)?;
            session.play(&venue, &interrupt)?;
        }
        if !self.no_exact && interrupt.check().is_ok() {
            let solved = solve_missing(&mut study, &parts, &settings, &interrupt);
            crate::storage::study_file::write(&mut study, &folder)?;
            solved.or_else(|error| interrupt.check().map_or(Ok(()), |()| Err(error)))?;
        }
        write_and_print(&study, &folder, self.json)?;
        session::stop_if_interrupted(&interrupt, &settings, &folder)
    }

    /// Every tournament of the study. All that is wrong is found here, before any game.
    fn parts(&self, settings: &Settings) -> anyhow::Result<Vec<(Part, Tournament)>> {
        let bots = if self.bots.is_empty() {
            LADDER.map(String::from).to_vec()
        } else {
            self.bots.clone()
        };
        let mut all = settings.clone();
        all.openings = Some(OpeningSource::Start);
        all.bots = bots.iter().map(|bot| BotEntry::from_argument(bot)).collect();
        let mut field = config::resolve(&all, Purpose::Field, &[], &mut output::tell)?;
        let (players, base) = (std::mem::take(&mut field.bots), field.setup);
        let strongest = players.last().expect("there is a bot");

        let mut parts = Vec::new();
        for section in Section::ALL
            .into_iter()
            .filter(|section| self.sections.is_empty() || self.sections.contains(section))
        {
            let games: Vec<_> = match section {
                Section::Skill => players.iter().map(|bot| (bot, base)).collect(),
                Section::FirstTurns => vec![(strongest, base)],
                Section::Variants => study::variants(base, &self.boards)
                    .into_iter()
                    .map(|setup| (strongest, setup))
                    .collect(),
            };
            for (bot, setup) in games {
                let mut tournament =
                    Tournament { setup, bots: vec![bot.clone(), bot.twin()], ..field.clone() };
                let mut name = format!("{}-{:.8}-{setup}", bot.name, bot.id.to_string());
                if section == Section::FirstTurns {
                    tournament.openings =
                        config::first_turns(setup, MAX_FIRST_TURNS, field.rng_seed);
                    tournament.pairs = settings
                        .pairs
                        .unwrap_or(DEFAULT_PAIRS)
                        .saturating_mul(tournament.openings.list.len() as u32);
                    name += " turns";
                }
                match config::go_on_from(&[], tournament) {
                    Ok(tournament) => {
                        parts.push((Part { section, folder: part_folder(&name) }, tournament))
                    }
                    Err(refusal) if section == Section::Skill => return Err(refusal.into()),
                    Err(refusal) => {
                        output::tell(format!("Left out of {}: {refusal}", section.name()))
                    }
                }
            }
        }
        if parts.is_empty() {
            Err(BadInput::new("no part of the study can be played").into())
        } else {
            Ok(parts)
        }
    }
}

fn part_folder(name: &str) -> PathBuf {
    Path::new("parts").join(name.split(' ').map(text::file_name).collect::<Vec<_>>().join("-"))
}

/// Adds the exact value of every opening that is quick to solve.
fn solve_missing(
    study: &mut Study,
    parts: &[(Part, Tournament)],
    settings: &Settings,
    interrupt: &Interrupt,
) -> anyhow::Result<()> {
    let mut missing: Vec<(Setup, &Moves)> = parts
        .iter()
        .flat_map(|(_, tournament)| {
            tournament.openings.list.iter().map(|opening| (tournament.setup, opening))
        })
        .filter(|&(setup, opening)| {
            is_quick_to_solve(&Position::start(setup.board))
                && study.exact_value(setup, opening).is_none()
        })
        .collect();
    missing.sort_by_cached_key(|&(setup, opening)| (setup.to_string(), opening));
    missing.dedup();
    let resources = settings.venue().resources(None);
    for alike in missing.chunk_by(|a, b| (a.0.rules, a.0.board) == (b.0.rules, b.0.board)) {
        let Setup { rules, board, .. } = alike[0].0;
        output::tell(format!("Solving {rules} {board}."));
        let solver = solving::prepare(
            rules,
            &Position::start(board),
            4 * alike.len() as u64,
            &resources,
            interrupt,
        )?;
        for &(setup, opening) in alike {
            let (game, watch) = (Game::after(setup, opening)?, Watch::default());
            let value = solving::watched(&watch, interrupt, || {
                solver.task(resources.threads, &watch).value(Situation::of(&game))
            });

            study.exact.extend(value.ok().map(|value| Exact {
                setup,
                opening: opening.clone(),
                value: movers_sign(&game) * value,
            }));
            interrupt.check()?;
        }
        solving::finish(solver);
    }
    Ok(())
}

pub fn write_and_print(study: &Study, folder: &Path, json: bool) -> anyhow::Result<()> {
    let mut findings = Vec::new();
    for part in &study.parts {
        findings.extend(
            study.findings(
                part.section,
                &crate::storage::journal::load(&folder.join(&part.folder))?,
            ),
        );
    }
    output::print(if json {
        report::advantage::json(study, &findings)
    } else {
        report::advantage::terminal(&findings)
    })?;
    report::advantage::write(study, &findings, folder)?;
    super::report::show_place(folder, json)
}
