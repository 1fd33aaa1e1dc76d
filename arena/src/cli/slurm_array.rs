//! The shard that the environment of a Slurm array's task names.

use super::terminal::tell;
use crate::domain::bad_input::BadInput;
use crate::domain::settings::Settings;
use crate::domain::tournament::Shard;

/// In a task of a Slurm array, sets that task's shard, unless the settings name one.
pub fn apply(settings: &mut Settings) -> Result<(), BadInput> {
    let (None, Some(id), Some(count)) = (settings.shard, variable("ID"), variable("COUNT")) else {
        return Ok(());
    };
    let Some(shard) = shard_of_task(id, count) else {
        return Err(BadInput::new(
            "this Slurm array does not count its tasks from 0 or 1 without gaps, so give --shard K/N",
        ));
    };
    tell(format!(
        "This is a task of a Slurm array, so it plays shard {shard}. For all the games, give --shard 1/1."
    ));
    settings.shard = Some(shard);
    Ok(())
}

fn shard_of_task(id: u32, count: u32) -> Option<Shard> {
    let first = variable("MIN").unwrap_or(1);
    let has_no_gaps =
        variable("MAX").is_none_or(|last| last.checked_sub(first) == count.checked_sub(1));
    if first > 1 || !has_no_gaps {
        return None;
    }
    Shard::new(id.checked_sub(first)?.checked_add(1)?, count)
}

fn variable(name: &str) -> Option<u32> {
    std::env::var(format!("SLURM_ARRAY_TASK_{name}")).ok()?.parse().ok()
}
