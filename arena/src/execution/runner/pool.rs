//! One worker's processes between games: a few are kept, frozen, for their bot's next game.

use std::sync::Arc;

use tokio::time::Instant;

use super::bot_process::BotProcess;
use super::participant::Participant;
use crate::execution::process::{IdleSupervisor, Launch, Launcher, ProcessError};

/// How many idle processes a worker keeps, and how many idle supervisors.
const MAX_IDLE: usize = 6;

pub(super) struct Pool {
    /// The least recently used first.
    idle: Vec<BotProcess>,
    /// Supervisors whose process has exited, each with the bot that it can start again.
    supervisors: Vec<(Arc<Participant>, IdleSupervisor)>,
    launcher: Launcher,
}

impl Pool {
    pub fn new() -> Result<Self, ProcessError> {
        Ok(Self { idle: Vec::new(), supervisors: Vec::new(), launcher: Launcher::new()? })
    }

    /// Takes an idle process of this bot, if there is one.
    pub fn take_idle(&mut self, participant: &Arc<Participant>) -> Option<BotProcess> {
        let is_its = |process: &BotProcess| Arc::ptr_eq(&process.participant, participant);
        let index = self.idle.iter().position(is_its)?;
        Some(self.idle.remove(index))
    }

    /// Starts a new process. The inner error says why the bot's program cannot be run.
    pub async fn launch(
        &mut self,
        participant: &Arc<Participant>,
    ) -> Result<Result<BotProcess, String>, ProcessError> {
        let request = &participant.request;
        if let Some(supervisor) = self.take_supervisor(participant)
            && let Some(child) = supervisor.launch_again(request).await
        {
            return Ok(Ok(BotProcess::new(participant, child)));
        }
        let mut launch = self.launcher.launch(request).await;
        if launch.is_err() {
            // The idle processes may hold just what the machine has run short of.
            self.close().await;
            launch = self.launcher.launch(request).await;
        }
        Ok(match launch? {
            Launch::Unrunnable(cause) => Err(cause),
            Launch::Running(child) => Ok(BotProcess::new(participant, child)),
        })
    }

    fn take_supervisor(&mut self, participant: &Arc<Participant>) -> Option<IdleSupervisor> {
        let index = self.supervisors.iter().position(|(its, _)| Arc::ptr_eq(its, participant))?;
        let (_, supervisor) = self.supervisors.remove(index);
        Some(supervisor)
    }

    /// Keeps the idle processes off the core.
    pub fn freeze_idle(&mut self) {
        for process in &mut self.idle {
            // A closed pipe shows at its next game.
            process.child.flush().ok();
            process.child.set_frozen(true);
        }
    }

    /// Takes back the processes of a game that is over. Their queued messages are sent when the
    /// next game begins, so one that plays on is woken once for both the end and the start.
    pub async fn release(&mut self, processes: impl Iterator<Item = BotProcess>) {
        let mut leaving = Vec::new();
        for mut process in processes {
            process.save_log();
            if process.participant.bot.fresh {
                leaving.push(process)
            } else {
                self.idle.push(process)
            }
        }
        let surplus = self.idle.len().saturating_sub(MAX_IDLE);
        leaving.extend(self.idle.drain(..surplus));
        self.shut_down(leaving).await;
    }

    /// Ends every idle process.
    pub async fn close(&mut self) {
        let idle = std::mem::take(&mut self.idle);
        self.shut_down(idle).await;
        self.supervisors.clear();
    }

    /// Ends the input of some processes, and kills those that do not exit in time.
    async fn shut_down(&mut self, mut processes: Vec<BotProcess>) {
        if processes.is_empty() {
            return;
        }
        processes.iter_mut().for_each(BotProcess::close_input);
        let closed_at = Instant::now();
        for mut process in processes {
            let time_left =
                process.participant.probes.exit_time.saturating_sub(closed_at.elapsed());
            if process.child.exit(time_left).await.is_none() {
                process.participant.lock_stats().failed_to_exit = true;
            } else if let Some(supervisor) = IdleSupervisor::of(&mut process.child) {
                self.supervisors.push((Arc::clone(&process.participant), supervisor));
            }
        }
        let surplus = self.supervisors.len().saturating_sub(MAX_IDLE);
        self.supervisors.drain(..surplus);
    }
}
