//! A tournament together with all that is needed to play it on this machine.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use kalah::robots::{Perfect, Robot};

use crate::app::context::Context;
use crate::domain::adapters;
use crate::domain::bad_input::BadInput;
use crate::domain::games::Header;
use crate::domain::schedule::Schedule;
use crate::domain::tournament::{Bot, BotId, Tournament, continuity};
use crate::execution::build::Build;
use crate::execution::process::sandbox::Sandbox;
use crate::execution::runner::{GameSpec, Participant, Probes};

/// The builds of a run, each under the digest and the folder of the bot that it was made from.
#[derive(Clone, Default)]
pub struct Builds(HashMap<(BotId, PathBuf), Arc<Build>>);

impl Builds {
    /// Keeps the build of a bot, and so of its twins. The bot must have an identity.
    pub fn insert(&mut self, bot: &Bot, build: Build) {
        let key = Self::key(bot).expect("a bot that was built has an identity");
        self.0.entry(key).or_insert_with(|| Arc::new(build));
    }

    pub fn of(&self, bot: &Bot) -> Option<&Arc<Build>> {
        self.0.get(&Self::key(bot)?)
    }

    fn key(bot: &Bot) -> Option<(BotId, PathBuf)> {
        Some((bot.identity.as_ref()?.digest, bot.command()?.folder.clone()))
    }
}

/// A tournament whose bots are built.
#[derive(Clone)]
pub struct PreparedTournament {
    pub tournament: Tournament,
    /// A bot that has none here runs as its command says.
    pub builds: Builds,
    /// What a sandbox hides from the bots, besides each other and the cache.
    pub private_paths: Vec<PathBuf>,
}

impl PreparedTournament {
    /// Returns another tournament among the same builds.
    pub fn with(&self, tournament: Tournament) -> Self {
        Self { tournament, builds: self.builds.clone(), private_paths: self.private_paths.clone() }
    }

    /// Checks that the tournament is valid, and that its bots can play it.
    pub fn check(&self) -> Result<(), BadInput> {
        self.tournament.check().map_err(BadInput::new)?;
        if self.has_perfect() {
            Perfect::check(self.tournament.setup).map_err(BadInput::new)?;
        }
        adapters::check(&self.tournament).map_err(BadInput::new)
    }

    /// Makes the tournament continue those in a journal, or refuses because its conditions differ.
    pub fn resume_from(&mut self, earlier: &[Header]) -> Result<(), BadInput> {
        let earlier: Vec<&Tournament> = earlier.iter().map(|header| &header.tournament).collect();
        continuity::keep_first_release_ids(&mut self.tournament.bots, &earlier);
        continuity::check(&self.tournament, &earlier).map_err(BadInput::new)
    }

    pub fn has_perfect(&self) -> bool {
        self.tournament.bots.iter().any(|bot| bot.robot() == Some(Robot::Perfect))
    }

    /// Returns the sandbox of this tournament, if it has one.
    pub fn sandbox(&self, context: &Context) -> Option<Sandbox> {
        let layers = self.tournament.sandbox?;
        let mut hidden: Vec<PathBuf> = self.tournament.owned_paths().collect();
        hidden.extend(self.private_paths.iter().cloned());
        hidden.push(context.cache.clone());
        Some(Sandbox::new(layers, hidden))
    }

    /// Returns the bots, in their order, as the runner takes them.
    pub fn participants(&self, probes: &Probes, context: &Context) -> Vec<Arc<Participant>> {
        let sandbox = self.sandbox(context);
        let participant = |bot: &Bot| {
            let build = self.builds.of(bot).cloned();
            Participant::new(bot.clone(), build, sandbox.as_ref(), &context.cache, probes.clone())
        };
        self.tournament.bots.iter().map(participant).map(Arc::new).collect()
    }

    /// Returns every game of a small tournament, with the pairings taking turns.
    pub fn all_games(&self, participants: &[Arc<Participant>]) -> Vec<GameSpec> {
        Schedule::new(&self.tournament)
            .interleaved(1)
            .map(|scheduled| GameSpec::of(scheduled, &self.tournament, participants))
            .collect()
    }
}
