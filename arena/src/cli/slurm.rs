//! `arena slurm`, and the shard that a Slurm array's environment names.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, bail};
use clap::{Args, value_parser};

use super::output;
use crate::app::config::Settings;
use crate::domain::bad_input::BadInput;
use crate::domain::tournament::Shard;
use crate::storage::files;

/// Submit a tournament or a course to Slurm, as an array of shards and a merge that waits for them
///
/// The nodes must see this folder, the bots and the arena at the same paths. Submitting the same
/// command again resumes.
#[derive(Args)]
#[command(after_help = "\
Examples:
  arena slurm --shards 20 --out league -- run league.toml --rng-seed 1
  arena slurm --shards 50 --sbatch=--time=4:00:00 --out marks -- course run class.zip --rng-seed 1")]
pub struct Slurm {
    /// How many tasks share the games
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=i64::from(Shard::MAX)))]
    shards: u32,
    /// The folder for the whole. The shards and Slurm's logs go in its `shards`
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// An option for sbatch, as in --sbatch=--partition=short. Repeat it
    #[arg(long = "sbatch", value_name = "OPTION", allow_hyphen_values = true)]
    options: Vec<String>,
    /// The arguments of `arena run` or `arena course run`, with --rng-seed but no --out
    #[arg(last = true, required = true, value_name = "COMMAND")]
    command: Vec<String>,
}

impl Slurm {
    pub fn run(self) -> anyhow::Result<()> {
        let settings = super::settings_of(&self.command)?;
        if settings.rng_seed.is_none()
            || settings.shard.is_some()
            || self.command.iter().any(|word| word.split('=').next() == Some("--out"))
        {
            return Err(BadInput::new("the command after -- needs --rng-seed, so that all shards agree, and no --out or --shard").into());
        }
        which::which("sbatch").map_err(|_| BadInput::new("sbatch is not on the PATH. Without Slurm, run each --shard K/N yourself and then `arena merge`."))?;
        let out = std::path::absolute(&self.out)?;
        let (shards, arena) = (out.join("shards"), quoted(&std::env::current_exe()?));
        let work =
            (self.command[0] == "course").then(|| format!(" --work {}", quoted(&out.join("work"))));
        let (command, count, folder) =
            (shell_words::join(&self.command), self.shards, quoted(&shards));
        let play = format!(
            "{command}{} --shard \"$SLURM_ARRAY_TASK_ID/{count}\" --out {folder}/\"$SLURM_ARRAY_TASK_ID\"",
            work.unwrap_or_default()
        );
        let merge = format!(
            "merge {} --out {}",
            (1..=count).map(|shard| format!("{folder}/{shard}")).collect::<Vec<_>>().join(" "),
            quoted(&out)
        );

        let array = self.submit(
            &shards,
            "shard",
            &format!("{arena} {play}"),
            &[format!("--array=1-{count}"), "--requeue".to_owned()],
        )?;
        let after =
            [format!("--dependency=afterok:{array}"), "--kill-on-invalid-dep=yes".to_owned()];
        let merge = self.submit(&shards, "merge", &format!("{arena} {merge}"), &after)?;
        output::print(format!(
            "Submitted the shards as job {array} and the merge as job {merge}. Logs are in {}.\n",
            shards.display()
        ))
    }

    /// Submits a script that runs `command`, and returns the job's id.
    fn submit(
        &self,
        folder: &Path,
        name: &str,
        command: &str,
        options: &[String],
    ) -> anyhow::Result<String> {
        let script = folder.join(format!("{name}.sh"));
        files::replace(&script, format!("#!/bin/sh\nexec {command}\n"))?;
        let log = format!(
            "{}/{name}{}.log",
            folder.display().to_string().replace('%', "%%"),
            if name == "shard" { "-%a" } else { "" }
        );
        let mut sbatch = Command::new("sbatch");
        sbatch.args([
            "--parsable",
            "--open-mode=append",
            &format!("--job-name=arena-{name}"),
            &format!("--output={log}"),
        ]);
        let answer = sbatch
            .args(&self.options)
            .args(options)
            .arg(script)
            .stderr(Stdio::inherit())
            .output()
            .context("cannot run sbatch")?;
        let id = String::from_utf8_lossy(&answer.stdout)
            .trim()
            .split(';')
            .next()
            .unwrap_or("")
            .to_owned();
        if !answer.status.success() || id.parse::<u64>().is_err() {
            bail!("sbatch did not accept the {name} job");
        }
        Ok(id)
    }
}

fn quoted(path: &Path) -> String {
    shell_words::quote(&path.to_string_lossy()).into_owned()
}

/// In a task of a Slurm array, plays that task's shard unless the settings name one.
pub fn take_shard(settings: &mut Settings) -> Result<(), BadInput> {
    let number =
        |name: &str| std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse::<u32>().ok();
    let (None, Some(id), Some(count)) = (settings.shard, number("ID"), number("COUNT")) else {
        return Ok(());
    };
    let first = number("MIN").unwrap_or(1);
    let is_plain = first <= 1
        && number("MAX").is_none_or(|last| last.checked_sub(first) == count.checked_sub(1));
    let shard = id
        .checked_sub(first)
        .filter(|_| is_plain)
        .and_then(|before| format!("{}/{count}", before.saturating_add(1)).parse().ok());
    let shard = shard.ok_or_else(|| BadInput::new("this Slurm array does not count its tasks from 0 or 1 without gaps, so give --shard K/N"))?;
    output::tell(format!(
        "This is a task of a Slurm array, so it plays shard {shard}. For all the games, give --shard 1/1."
    ));
    settings.shard = Some(shard);
    Ok(())
}
