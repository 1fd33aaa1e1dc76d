//! `arena course trial`

use std::path::PathBuf;

use clap::{Args, value_parser};

use crate::app::course::{self, TrialRequest};
use crate::cli::terminal::{Terminal, print};
use crate::domain::settings::{BotOptions, MAX_JOBS};
use crate::domain::tournament::{Clock, Memory, Time};

/// Let one student's bot play the baselines with other limits, for an appeal. No mark changes
#[derive(Args)]
#[command(after_help = "Example:\n  arena course trial marking 1001 --move-time 1s")]
pub struct Trial {
    /// The course's results folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The student's id, as in marks.csv
    #[arg(value_name = "ID")]
    student: String,
    /// The most that one move may take [default: as in the marking]
    #[arg(long, value_name = "TIME")]
    move_time: Option<Time>,
    /// A time for the whole game and an increment [default: as in the marking]
    #[arg(long, value_name = "TIME+TIME")]
    clock: Option<Clock>,
    /// The wait for the bot to be ready [default: as in the marking]
    #[arg(long, value_name = "TIME")]
    start_time: Option<Time>,
    /// The resident memory of all the bot's processes [default: as in the marking]
    #[arg(long, value_name = "SIZE")]
    memory: Option<Memory>,
    /// Pairs of games against each baseline [default: as in the marking]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=50_000))]
    pairs: Option<u32>,
    /// Games to play at once [default: the cores available]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(MAX_JOBS)))]
    jobs: Option<u32>,
}

impl Trial {
    pub fn run(self) -> anyhow::Result<()> {
        let limits = BotOptions {
            move_time: self.move_time,
            clock: self.clock,
            start_time: self.start_time,
            memory: self.memory,
            ..BotOptions::default()
        };
        let request =
            TrialRequest { folder: self.folder, student: self.student, limits, pairs: self.pairs };
        let terminal = Terminal::new(self.jobs, None).catching_signals()?;
        let trial = terminal.call(|context| course::trial(&request, context))?;
        print(format!("{}Open {}\n", trial.table, trial.folder.join("report.html").display()))
    }
}
