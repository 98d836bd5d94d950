//! Hands out the matchmaker's choices as series, and has their results stored.

use std::collections::HashMap;
use std::ops::ControlFlow;

use anyhow::Result;
use showdown_contest::db_writer::{DbWriter, Pace};
use showdown_contest::tournament::LeftOut;
use showdown_core::error::{explain, seat_to_blame};
use showdown_core::record::RecordFile;
use showdown_core::seed::{MatchSeed, seed_from};
use showdown_core::text;
use showdown_runner::config::MatchConfig;
use showdown_runner::scheduler::{Scheduler, Series};
use showdown_runner::spec::BotSpec;
use showdown_runner::tally::{Block, FaultCounts};

use super::copies::Copies;
use super::matchmaker::Matchmaker;
use super::pairing::{Pairing, seated};
use crate::arena::Arena;
use crate::db::{NewReplay, PairTotals, Version, VersionId};
use crate::standings::Field;

/// A pairing holds a byte for each map that is still to be played from the other side.
const MOST_IN_PAIRING: u64 = 1 << 20;
/// However long the league has run, a round's matches are spread over at least so many pairings.
const FEWEST_PAIRINGS: u64 = 16;
/// With fewer changes in a commit, the writer waits for more.
const MANY_CHANGES: usize = 256;

/// Matches among the bots that are in play when it begins.
pub struct Round<'a> {
    /// `None` for as many as `progress` allows.
    pub games: Option<u64>,
    /// Each pairing's seed is derived from it, and says nothing of it or of another's.
    pub seed: u64,
    pub records: Option<RecordFile>,
    /// Is told how many matches have been played. With `Break`, no further pairing begins.
    pub progress: &'a dyn Fn(u64) -> ControlFlow<()>,
    /// Whether even the pairings that have begun are to stop.
    pub is_called_off: &'a dyn Fn() -> bool,
}

/// What came of a round.
pub struct Played {
    pub games: u64,
    /// The bots that this machine could not start. That costs them nothing.
    pub left_out: Vec<LeftOut>,
}

/// One half of a pairing.
#[derive(Clone, Copy)]
pub struct Seating {
    pairing: u64,
    /// Which of its bots has seat 0.
    first_seat: usize,
}

enum Change {
    Results([VersionId; 2], PairTotals),
    Faults(VersionId, FaultCounts),
    Replays(Vec<NewReplay>),
}

pub struct LeagueScheduler<'a> {
    round: Round<'a>,
    played: Played,
    /// Those in play, with `None` for one that is left out.
    bots: Vec<(Version, Option<BotSpec>)>,
    template: MatchConfig,
    has_map: bool,
    matchmaker: Matchmaker,
    /// The matches of the round that are in no pairing yet.
    unassigned: u64,
    is_closing: bool,
    pairings: HashMap<u64, Pairing>,
    /// It begins at the arena's count of matches, so that a round's seed can be used again.
    next_number: u64,
    second_half: Option<Series<Seating>>,
    writer: DbWriter<Arena, Change>,
}

impl<'a> LeagueScheduler<'a> {
    pub fn new(copies: &mut Copies, round: Round<'a>) -> Result<Self> {
        let (arena, game) = (copies.arena.clone(), copies.game);
        let (field, games) =
            arena.read(|db| Ok((Field::load(db, &db.settings()?)?, db.games()?)))?;
        let (ratings, in_play) = (field.fit(), &field.versions[..field.in_play]);
        let strength = |bot| ratings.cautious_strength(bot).unwrap_or_default();
        let strengths: Vec<_> = (0..field.versions.len()).map(strength).collect();
        let has_uploads = in_play.iter().any(|version| version.upload.is_some());
        let mut scheduler = Self {
            played: Played { games: 0, left_out: Vec::new() },
            bots: in_play.iter().map(|version| (version.clone(), None)).collect(),
            template: arena.template(game, has_uploads)?,
            has_map: game.has_map,
            matchmaker: Matchmaker::new(field.in_play, &strengths, &field.results),
            unassigned: round.games.unwrap_or(u64::MAX),
            is_closing: false,
            pairings: HashMap::new(),
            next_number: games,
            second_half: None,
            writer: DbWriter::start(arena, round.records.as_ref(), |arena, changes| {
                store(arena, changes)
            })?,
            round,
        };
        copies.keep_only(in_play);
        for (bot, version) in in_play.iter().enumerate() {
            match copies.spec_of(version, has_uploads) {
                Ok(spec) => scheduler.bots[bot].1 = Some(spec),
                Err(error) => scheduler.leave_out(bot, &error),
            }
        }
        Ok(scheduler)
    }

    /// Every bot that may play.
    pub fn specs(&self) -> Vec<BotSpec> {
        self.bots.iter().filter_map(|(_, spec)| spec.clone()).collect()
    }

    pub(crate) fn left_out(&self) -> &[LeftOut] {
        &self.played.left_out
    }

    pub fn template(&self) -> &MatchConfig {
        &self.template
    }

    /// The most processes that a match has.
    pub fn processes(&self) -> usize {
        MatchConfig { bots: self.specs(), ..self.template.clone() }.processes().min(2)
    }

    /// Waits until all results are on the disk. It must be called however the round ends.
    pub fn finish(self) -> Result<Played> {
        // A pairing that was cut short is never taken up again, so its seed may be shown.
        for pairing in self.pairings.into_values() {
            let _ = self.writer.write(Change::Replays(pairing.replays));
        }
        self.writer.finish().map(|_| self.played)
    }

    /// The matches that the bot still had to play go to others.
    fn leave_out(&mut self, bot: usize, why: &anyhow::Error) {
        let (version, spec) = &mut self.bots[bot];
        *spec = None;
        let reason = text::printable_lines(&explain(why));
        self.played.left_out.push(LeftOut { bot: version.entrant.name.clone(), reason });
        self.matchmaker.leave_out(bot);
        let dropped = self.pairings.extract_if(|_, pairing| pairing.bots.contains(&bot));
        self.unassigned += dropped.map(|(_, pairing)| pairing.outstanding).sum::<u64>();
    }

    /// The least and the most matches for the next pairing. Each starts its bots afresh, so a long
    /// round has no more pairings than let all bots meet a few times.
    fn pairing_size(&self) -> [u64; 2] {
        let bots = self.bots.len() as u64;
        let sizes = self.round.games.map_or([2, MOST_IN_PAIRING], |games| {
            [games / FEWEST_PAIRINGS.max(2 * bots * bots), games / FEWEST_PAIRINGS]
        });
        sizes.map(|size| (size & !1).clamp(2, MOST_IN_PAIRING).min(self.unassigned))
    }

    /// Gives the two halves, of which the second may have no match.
    fn begin_pairing(&mut self) -> Option<[Option<Series<Seating>>; 2]> {
        let [least, most] = self.pairing_size();
        let (bots, games) = self.matchmaker.choose(least..=most)?;
        let number = self.next_number;
        self.next_number += 1;
        self.unassigned -= games;
        let versions = bots.map(|bot| self.bots[bot].0.id);
        self.pairings.insert(number, Pairing::new(bots, versions, games, self.has_map));

        let keys = MatchSeed { seed: self.round.seed, index: number };
        // Drawn, so that no seat gains by odd counts or by pairings that are cut short.
        let opener = (keys.game_key() & 1) as usize;
        Some([0, 1].map(|half| {
            let (first_seat, count) = (opener ^ half, (games + 1 - half as u64) / 2);
            let key = keys.seat_key(if self.has_map { 0 } else { half });
            let specs =
                seated(bots, first_seat).into_iter().flat_map(|bot| self.bots[bot].1.clone());
            let seed = seed_from(key);
            (count > 0).then(|| Series {
                tag: Seating { pairing: number, first_seat },
                config: MatchConfig { seed, bots: specs.collect(), ..self.template.clone() },
                indexes: std::iter::once(0..count).collect(),
                log_folder: None,
            })
        }))
    }

    /// Gives the changes that a block makes.
    fn take_in(&mut self, seating: Seating, mut block: Block) -> Result<Vec<Change>> {
        let Some(pairing) = self.pairings.get_mut(&seating.pairing) else { return Ok(Vec::new()) };
        let seats = seated(pairing.bots, seating.first_seat).map(|bot| &self.bots[bot].0);
        block.records.iter_mut().for_each(|record| Version::name_players(seats, record));
        self.round.records.iter_mut().try_for_each(|file| file.append(&block.records))?;
        let totals = pairing.receive(seating.first_seat, &block.tally, block.records);
        self.matchmaker.learn(pairing.bots, totals.score);
        self.played.games += block.tally.games;
        self.is_closing |= (self.round.progress)(self.played.games).is_break();

        let mut changes = vec![Change::Results(pairing.versions, totals)];
        for (tally, version) in block.tally.seats.into_iter().zip(seats) {
            if tally.faults.values().next().is_some() {
                changes.push(Change::Faults(version.id, tally.faults));
            }
        }
        if pairing.outstanding == 0 {
            changes.extend(
                self.pairings.remove(&seating.pairing).map(|it| Change::Replays(it.replays)),
            );
        }
        Ok(changes)
    }
}

impl Scheduler for LeagueScheduler<'_> {
    type Tag = Seating;

    fn next(&mut self) -> Result<Option<Series<Seating>>> {
        if let Some(series) = self.second_half.take().filter(|series| self.wants(series.tag)) {
            return Ok(Some(series));
        }
        if self.unassigned == 0 || self.is_closing || (self.round.is_called_off)() {
            return Ok(None);
        }
        let [first_half, second_half] = self.begin_pairing().unwrap_or_default();
        self.second_half = second_half;
        Ok(first_half)
    }

    fn wants(&self, seating: Seating) -> bool {
        self.pairings.contains_key(&seating.pairing) && !(self.round.is_called_off)()
    }

    fn backlog(&self) -> u64 {
        self.unassigned
    }

    fn receive(
        &mut self,
        seating: Seating,
        _: u64,
        played: Result<Block>,
    ) -> Result<ControlFlow<()>> {
        match played {
            Ok(block) => {
                let changes = self.take_in(seating, block)?;
                Ok(changes.into_iter().try_for_each(|change| self.writer.write(change)))
            }
            Err(error) => {
                let Some(seat @ 0..2) = seat_to_blame(&error) else { return Err(error) };
                if let Some(pairing) = self.pairings.get(&seating.pairing) {
                    self.leave_out(seated(pairing.bots, seating.first_seat)[seat], &error);
                }
                Ok(ControlFlow::Continue(()))
            }
        }
    }
}

fn store(arena: &Arena, changes: &[Change]) -> Result<Pace> {
    arena.write(|db| {
        let mut has_new_replays = false;
        for change in changes {
            match change {
                Change::Results(versions, totals) => db.add_results(*versions, *totals)?,
                Change::Faults(version, faults) => db.add_faults(*version, faults)?,
                Change::Replays(replays) => {
                    for replay in replays {
                        has_new_replays |= db.offer_replay(replay)?;
                    }
                }
            }
        }
        if has_new_replays { db.limit_replays() } else { Ok(()) }
    })?;
    Ok(if changes.len() < MANY_CHANGES { Pace::Pause } else { Pace::GoOn })
}
