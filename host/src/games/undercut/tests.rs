//! The proof that a new game needs no change to the transports or the match loop.

use std::path::Path;
use std::process::Command;

use serde_json::json;
use tokio::runtime::Runtime;

use super::*;
use crate::bot::{Bot, PluginBot, ProcessBot};
use crate::entrant::{Entrant, Transport};
use crate::games::registry::entry;
use crate::record;
use crate::referee::{FaultKind, Referee, Scoresheet, TimeLimit, Witness};
use crate::run::{Page, Plan};

/// It always picks 4, as the plugin does.
const PROCESS: &[&str] = &["sh", "-c", "echo four; while read heard; do echo 4; done"];
const CHEAT: &[&str] = &["sh", "-c", "echo six; while read heard; do echo 6; done"];
const CHASER: &[&str] = &["builtin:chaser"];

const PLUGIN_SOURCE: &str = r#"
    #include <string.h>
    static void *open(void) { return "four"; }
    static unsigned start(void) { return 0; }
    static unsigned play(void *bot, const unsigned *heard, unsigned *pick) { *pick = 4; return 0; }
    static void *table[] = {open, start, play, 0, start};
    void *showdown_query(const char *name) { return strcmp(name, "undercut/1") ? 0 : table; }
"#;

struct Moves(String);

impl Witness<u32> for Moves {
    fn sheet_changed(&mut self, _: &Scoresheet) {}

    fn turn_played(&mut self, replies: &[Reply<u32>]) -> Result<()> {
        record::write_turn(replies, &mut self.0);
        Ok(())
    }
}

fn plan(bots: [&[&str]; 2], folder: &Path) -> Plan {
    let (game, off) = (entry::<Undercut>(), Some(TimeLimit(None)));
    let resolve = |words: &[&str]| {
        let words: Vec<_> = words.iter().map(|&word| word.into()).collect();
        Entrant::resolve(&words, folder, game).unwrap()
    };
    Plan {
        game: game.name().into(),
        options: json!({}),
        seed: 0,
        entrants: bots.map(resolve).into(),
        limits: game.limits(&json!({}), off, off).unwrap(),
        confinement: Default::default(),
        recording: true,
        listing: false,
        sparring: false,
        logging: Default::default(),
    }
}

/// Gives the totals as a replay of the moves has them, and the second bot's faults.
fn play(bots: [&[&str]; 2], folder: &Path) -> ([u64; 2], Vec<FaultKind>) {
    let (plan, runtime, page) =
        (plan(bots, folder), Runtime::new().unwrap(), Page::create(0).unwrap().0);
    let seat = |(seat, entrant): (usize, &Entrant)| -> Box<dyn Bot<Undercut>> {
        match &entrant.transport {
            Transport::InProcess(bot) => Box::new(PluginBot::open(bot, seat, &page).unwrap().0),
            Transport::Process(program) => {
                Box::new(ProcessBot::new(program, seat, &plan, &runtime).unwrap())
            }
        }
    };
    let bots = plan.entrants.iter().enumerate().map(seat).collect();
    let (mut referee, mut moves) =
        (Referee::new(bots, Scoresheet::new(2), false, None), Moves(String::new()));
    let verdict = referee.play(&mut Undercut::default(), plan.keys(0), &mut moves).unwrap();

    let mut replay = entry::<Undercut>().playback(&plan.options, 2, plan.keys(0)).unwrap();
    replay.play(&moves.0, None, &mut |_| {}).unwrap();
    assert_eq!(replay.verdict(), Some(verdict));
    let faults = referee.sheet.cards()[1].faults.iter().map(|fault| fault.kind);
    ([0, 1].map(|seat| replay.standing(seat)["total"].as_u64().unwrap()), faults.collect())
}

#[test]
fn a_fourth_game_is_played_through_both_transports() {
    // A plugin is created in its folder, so this is the one that the tests are in already.
    let (here, built) = (std::env::current_dir().unwrap(), tempfile::tempdir().unwrap());
    let [source, library] = ["four.c", "four.so"].map(|name| built.path().join(name));
    std::fs::write(&source, PLUGIN_SOURCE).unwrap();
    let mut cc = Command::new("cc");
    assert!(
        cc.args(["-shared", "-fPIC", "-o"]).arg(&library).arg(source).status().unwrap().success()
    );
    let plugin = &[library.to_str().unwrap()];

    // The chaser's 5 is undercut by the 4, and its 3 then undercuts that nine times.
    assert_eq!(play([CHASER, PROCESS], &here), ([9 * 7, 9], vec![]));
    assert_eq!(play([CHASER, plugin], &here), ([9 * 7, 9], vec![]));
    assert_eq!(play([plugin, PROCESS], &here), ([40, 40], vec![]));
    assert_eq!(play([PROCESS, CHEAT], &here), ([40, 0], vec![FaultKind::Invalid]));
}
