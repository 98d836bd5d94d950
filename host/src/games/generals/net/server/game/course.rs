//! A game from its room to its record, as a task of its own.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio::sync::mpsc::error::TryRecvError;
use tokio::time::{MissedTickBehavior, interval, sleep};

use super::{Game, Seat};
use crate::games::Rules;
use crate::games::generals::net::server::house::{Cue, HouseBot, Part, Report};
use crate::games::generals::net::server::lock;
use crate::games::generals::net::server::request::Act;
use crate::games::generals::net::server::room::Room;
use crate::games::generals::net::server::venue::{Licence, Venue};
use crate::games::generals::orders::Event;
use crate::games::generals::wire::name::with_prefix;
use crate::games::generals::{Generals, Options};
use crate::record::{self, Ended, Record};
use crate::referee::{Cut, CutReason, Keys, SHORTEST_LAP, Seats, TimeLimit, Verdict};
use crate::text;

/// From `pre_game_start` to `game_start`.
const COUNTDOWN_TICKS: u32 = 3;

struct Course {
    game: Arc<Mutex<Game>>,
    venue: Arc<Venue>,
    options: Options,
    keys: Keys,
    tick: Duration,
    /// They have the first seats.
    clients: usize,
    house: Vec<HouseBot>,
    moves: String,
}

/// Begins the game of `room`, in which house bots take the seats that `teams` has to spare.
pub fn start(room: &Room, teams: Vec<u8>, venue: Arc<Venue>, licence: Licence) -> Arc<Mutex<Game>> {
    let (clients, players, keys) = (room.members.len(), teams.len(), venue.next_keys());
    let tick = venue.tick.div_f64(room.speed).max(SHORTEST_LAP);
    let options = Options { teams, tick: Some(TimeLimit(Some(tick))), ..venue.options.clone() };
    let licence = Arc::new(licence);

    let mut seats: Vec<_> =
        room.members.iter().map(|it| Seat::new(it.name.clone(), Some(it.peer.clone()))).collect();
    let mut house = Vec::new();
    for (seat, bot) in (clients..players).zip(venue.house.iter().cycle()) {
        seats.push(Seat::new(with_prefix(&bot.label), None));
        let part = Part { bot: bot.clone(), seat, options: options.clone(), keys };
        house.push(HouseBot::start(part, venue.clone(), licence.clone()));
    }
    let game = Game {
        rules: Generals::new(&options, players, keys),
        map: options.map(players, keys.game()),
        seats,
        replay_id: format!("{:016x}", rand::random::<u64>()),
    };
    game.watchers(None).for_each(|peer| peer.signal("pre_game_start"));

    let (game, moves) = (Arc::new(Mutex::new(game)), String::new());
    let course = Course { game: game.clone(), venue, options, keys, tick, clients, house, moves };
    tokio::spawn(course.run(room.address.game_type(), room.speed, licence));
    game
}

impl Course {
    async fn run(mut self, game_type: &'static str, speed: f64, licence: Arc<Licence>) {
        let (venue, everyone) = (self.venue.clone(), 0..self.options.teams.len());
        let mut bell = venue.closing_bell();
        let ending = tokio::select! {
            biased;
            _ = bell.wait_for(|&is_closing| is_closing) => Err(forfeit(everyone.collect())),
            ending = self.play(game_type, speed) => ending,
        };
        // Whoever is told the result can count on the record.
        venue.journal.keep(self.record(ending)).await;
        self.send_ending(ending.is_ok());
        drop((self.house, licence, bell));
        sleep(self.tick).await;
        lock(&self.game).watchers(None).for_each(|peer| peer.signal("game_over"));
    }

    /// Plays until the rules decide, or else until every client has left.
    async fn play(&mut self, game_type: &str, speed: f64) -> Result<Verdict, Cut> {
        sleep(self.tick * COUNTDOWN_TICKS).await;
        for (seat, bot) in (self.clients..).zip(&mut self.house) {
            if let Some(Report { card, .. }) = bot.reports.recv().await {
                lock(&self.game).seats[seat].card.name = with_prefix(&card.name);
            }
        }
        self.introduce(game_type, speed);
        let mut clock = interval(self.tick);
        // After a pause, ticks in a burst would give nobody time to move.
        clock.set_missed_tick_behavior(MissedTickBehavior::Delay);
        loop {
            clock.tick().await;
            self.hear_house();
            let mut game = lock(&self.game);
            if game.watchers(None).next().is_none() {
                return Err(forfeit((0..self.clients).collect()));
            }
            let replies = game.collect_orders();
            let verdict = game.rules.step(&replies);
            record::write_turn(&replies, &mut self.moves);
            self.house.iter().for_each(|bot| drop(bot.cues.send(Cue::Tick(replies.clone()))));
            match verdict {
                Some(verdict) => return Ok(verdict),
                None => game.send_tick(),
            }
        }
    }

    fn introduce(&self, game_type: &str, speed: f64) {
        let mut game = lock(&self.game);
        text::tell_apart(game.seats.iter_mut().map(|seat| &mut seat.card.name));
        game.send_start(game_type, speed);
        self.house.iter().for_each(|bot| drop(bot.cues.send(Cue::Start(game.names()))));
        let players = game.names().join(", ");
        self.venue.journal.say(format!("Game {} begins: {players}\n", self.keys.index));
    }

    fn hear_house(&mut self) {
        let mut game = lock(&self.game);
        for (seat, bot) in (self.clients..).zip(&mut self.house) {
            loop {
                match bot.reports.try_recv() {
                    Err(TryRecvError::Empty) => break,
                    Err(TryRecvError::Disconnected) => break game.act(seat, Act::Leave),
                    Ok(Report { card, orders }) => {
                        game.seats[seat].card.faults = card.faults;
                        orders.march.inspect(|&march| game.act(seat, Act::Attack(march, None)));
                        orders.events.into_iter().for_each(|event| match event {
                            Event::Leave => game.act(seat, Act::Leave),
                            talk => game.talk(seat, talk),
                        });
                    }
                }
            }
        }
    }

    fn send_ending(&self, is_decided: bool) {
        let mut game = lock(&self.game);
        if is_decided {
            return game.send_tick();
        }
        game.seats.iter_mut().zip(0..).for_each(|(seat, index)| seat.send_result(index));
    }

    fn record(&mut self, ending: Result<Verdict, Cut>) -> Record {
        let game = lock(&self.game);
        let (ticks, cards) = (game.rules.board.tick(), game.seats.iter().map(|it| it.card.clone()));
        let ended = Ended {
            index: self.keys.index,
            turns: ticks,
            verdict: ending.unwrap_or_else(|cut| cut.verdict(&game.rules, game.seats.len())),
            cards: &cards.collect::<Vec<_>>(),
            cut: ending.err(),
            moves: std::mem::take(&mut self.moves),
        };
        let plan = self.venue.plan(&self.options, Vec::new());
        Record::new(&plan, ended, |seat| game.rules.standing(seat))
    }
}

fn forfeit(losers: Seats) -> Cut {
    Cut { reason: CutReason::Forfeit, losers }
}
