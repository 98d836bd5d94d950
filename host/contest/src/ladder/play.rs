//! Plays a challenge between fresh copies of the bots, so that nothing they write outlives it.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use showdown_core::error::UsageError;
use showdown_core::fault::{Fault, FaultKind};
use showdown_core::game::GameInfo;
use showdown_core::text;
use showdown_runner::config::MatchConfig;
use showdown_runner::context::{RunContext, RunEnd};
use showdown_runner::ordered_run::OrderedRun;
use showdown_runner::run_dir::RunDir;
use showdown_runner::sandbox::SandboxPolicy;
use showdown_runner::snapshot::Snapshot;
use showdown_runner::spec::BotSpec;
use showdown_runner::tally::{Block, TRIES_TO_START, Tally};

use super::challenge::{CHALLENGER, CHAMPION, Challenge, ChallengeResult};
use crate::stats::Score;

/// Once the records of a challenge take so much, later matches are only counted.
const RECORD_BYTES: usize = 128 << 20;
/// An opponent that forfeits at once, so that a match is over as soon as the other has started.
const NO_OPPONENT: [&str; 3] = ["/bin/sh", "-c", ":"];
const ONLY_ITS_FILES: &str = "a bot plays from a copy of its own files: to bring more of them, \
    name them among its words or put them in a folder with a bot.toml";

/// Where and how a challenge is played.
pub struct ChallengeRun<'a> {
    pub context: &'a RunContext,
    pub game: &'static GameInfo,
    /// The ladder's terms, without bots or a seed. Limits that its policy adds to those terms bind
    /// only the challenger.
    pub template: &'a MatchConfig,
    /// An absolute path that nothing else uses. It is emptied first.
    pub folder: &'a Path,
    pub log_folder: Option<PathBuf>,
}

/// Is told how many matches are over.
pub(super) type Progress<'a> = &'a dyn Fn(u64);
/// What a run gives unless it is interrupted.
type Played<T> = Result<ControlFlow<RunEnd, T>>;

impl Challenge {
    /// Plays the bot against the champion, or, if there is none, only sees that it starts.
    ///
    /// A [`UsageError`] means that no match was played.
    pub fn play(&self, run: &ChallengeRun) -> Played<ChallengeResult> {
        self.play_with_progress(run, &|_| ())
    }

    pub(super) fn play_with_progress(
        &self,
        run: &ChallengeRun,
        progress: Progress,
    ) -> Played<ChallengeResult> {
        let mut template = MatchConfig { seed: self.seed, ..run.template.clone() };
        template.policy.relax(CHAMPION, &self.champion_policy()?);
        let run = &ChallengeRun { template: &template, log_folder: run.log_folder.clone(), ..*run };
        let copies = empty_folder_in(run.folder)?;
        let challenger = run.unpack(&self.bot, &copies.path().join("challenger"), "ladder")?;
        let Some(champion) = &self.champion else { return run.check_start(challenger) };
        let folder = copies.path().join("champion");
        let champion = (champion.bot.unpack(&folder))
            .and_then(|()| Ok(champion.bot.resolve(&folder, run.game)?))
            .map_err(champion_error)?;
        match run.play_matches([champion, challenger.clone()], self.terms.rules.games, progress) {
            Ok(played) => Ok(played.map_continue(|block| conclude(block, &challenger, run))),
            // The error does not say which bot caused it.
            Err(error) if error.is::<UsageError>() => match run.check_start(challenger)? {
                ControlFlow::Continue(_) => Err(champion_error(error)),
                interrupted => Ok(interrupted),
            },
            Err(error) => Err(error),
        }
    }

    fn champion_policy(&self) -> Result<SandboxPolicy> {
        let terms = &self.terms.matches;
        Ok(SandboxPolicy::new(terms.sandbox, terms.memory_limit()?, terms.restart)?)
    }
}

impl ChallengeRun<'_> {
    /// Gives the copy of a new bot in `folder`, and warns of files that it needs from elsewhere.
    /// `contest` is what the messages call the keeper of the copy.
    pub fn unpack(&self, bot: &Snapshot, folder: &Path, contest: &str) -> Result<BotSpec> {
        bot.unpack(folder)?;
        let spec = (bot.resolve(folder, self.game))
            .map_err(|error| error.within(&format!("the {contest}'s copy of the bot")))?;
        for file in spec.files_outside(folder) {
            let file = text::quote(&file.to_string_lossy());
            self.context.reporter.warn(&format!(
                "the {contest} keeps no copy of {file}; name it by a relative path in the bot's folder"
            ));
        }
        Ok(spec)
    }

    /// Gives a [`UsageError`] if the copy of a bot does not start.
    pub fn check_start(&self, bot: BotSpec) -> Played<ChallengeResult> {
        let opponent =
            BotSpec::resolve(&NO_OPPONENT.map(String::from), self.folder, self.game.into())?;
        let block = match self.play_matches([opponent, bot.clone()], 1, &|_| ())? {
            ControlFlow::Continue(block) => block,
            ControlFlow::Break(end) => return Ok(ControlFlow::Break(end)),
        };
        let name = name_in(&block, &bot);
        if let Some(fault) = start_fault(&block) {
            let fault = fault.describe(&name, "", self.game.turn_noun);
            let cause = format!("the bot does not start\n{}", fault.trim_end());
            bail!(UsageError::new(cause, ONLY_ITS_FILES));
        }
        let (score, tally, records) = Default::default();
        Ok(ControlFlow::Continue(ChallengeResult { name, score, tally, records }))
    }

    /// Gives them as one block.
    fn play_matches(&self, bots: [BotSpec; 2], games: u32, progress: Progress) -> Played<Block> {
        let config = MatchConfig { bots: bots.into(), recording: true, ..self.template.clone() };
        let ordered_run = OrderedRun {
            context: self.context,
            game: self.game,
            config: &config,
            indexes: 0..games.into(),
            log_folder: self.log_folder.clone(),
            spectator: None,
        };
        let (mut all, mut bytes) = (Block::default(), 0);
        let end = ordered_run.play(|mut block| {
            if bytes < RECORD_BYTES {
                bytes += block.bytes();
                all.records.append(&mut block.records);
            }
            all.tally.absorb(block.tally);
            progress(all.tally.games);
            if all.tally.games < games.into() && is_absent(&all.tally) {
                let played = all.tally.games;
                self.context.reporter.warn(&format!(
                    "the challenger did not start in any of {played} matches, so no more are played"
                ));
                return Ok(ControlFlow::Break(()));
            }
            Ok(ControlFlow::Continue(()))
        });
        match end {
            Ok(RunEnd::Done) => Ok(ControlFlow::Continue(all)),
            Ok(interrupted) => Ok(ControlFlow::Break(interrupted)),
            Err(error) if error.is::<UsageError>() && all.tally.games > 0 => {
                Err(anyhow!("{error:#}"))
            }
            Err(error) => Err(error),
        }
    }
}

fn empty_folder_in(place: &Path) -> Result<RunDir> {
    // What a killed challenge left does no harm if it cannot be removed.
    let _ = fs::remove_dir_all(place);
    let folder = fs::create_dir_all(place).and_then(|()| RunDir::new_in(place));
    folder.with_context(|| format!("cannot make {}", place.display()))
}

fn conclude(block: Block, challenger: &BotSpec, run: &ChallengeRun) -> ChallengeResult {
    let reporter = &run.context.reporter;
    if start_fault(&block).is_some() {
        reporter.warn(ONLY_ITS_FILES);
    }
    let recorded = block.records.len() as u64;
    if recorded < block.tally.games {
        reporter.warn(&format!(
            "every match counts, but only the first {} fit in a record of {} MiB",
            text::thousands(recorded),
            RECORD_BYTES >> 20,
        ));
    }
    ChallengeResult {
        name: name_in(&block, challenger),
        score: Score::from(&block.tally).for_seat(CHALLENGER),
        tally: block.tally,
        records: block.records,
    }
}

/// Such a challenger would hold up the ladder for a start time in every match.
fn is_absent(tally: &Tally) -> bool {
    let failures = tally.seats[CHALLENGER].faults.matches_with(FaultKind::NoName);
    failures == tally.games && failures >= TRIES_TO_START
}

/// The challenger's fault at start-up.
fn start_fault(block: &Block) -> Option<&Fault> {
    let faults = &block.records.first()?.result.players[CHALLENGER].faults;
    faults.iter().find(|fault| fault.turn == 0)
}

/// The challenger's own name. In the record it gets a number if the champion has the same.
fn name_in(block: &Block, challenger: &BotSpec) -> String {
    text::bot_name(&block.tally.seats[CHALLENGER].name, &challenger.label)
}

/// What this machine lacks must not cost the champion its title.
fn champion_error(error: anyhow::Error) -> anyhow::Error {
    error.context("the champion cannot be started here, so the ladder stays as it is")
}
