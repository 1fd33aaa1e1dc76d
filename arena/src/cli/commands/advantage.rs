//! `arena advantage`

use clap::Args;
use kalah::game::Board;

use crate::app::advantage::{self, Request};
use crate::app::report::FolderReport;
use crate::cli::flags::{GameFlags, LimitFlags, RunFlags};
use crate::cli::show;
use crate::cli::terminal::{Terminal, print, tell};
use crate::domain::settings::{BotEntry, Settings};
use crate::domain::study::Section;
use crate::report;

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
        let bots = self.bots.iter().map(|bot| BotEntry::from_argument(bot)).collect();
        let mut settings = Settings { bots, ..Settings::default() };
        self.game.apply(&mut settings);
        self.limits.apply(&mut settings);
        self.run.apply(&mut settings);
        let terminal = Terminal::new(settings.jobs, settings.cache.clone()).catching_signals()?;
        let request = Request {
            settings,
            sections: self.sections,
            boards: self.boards,
            wants_exact_values: !self.no_exact,
        };

        let finished = terminal.call(|context| advantage::study(&request, context))?;
        if self.json {
            print(report::advantage::json(&finished.report.study, &finished.report.findings))?;
            tell(show::folder::location(&finished.folder));
        } else {
            print(show::folder::report(&FolderReport::Study(finished.report), &finished.folder)?)?;
        }
        terminal.check_interrupt_of_run(&finished.folder, request.settings.out.as_deref())
    }
}
