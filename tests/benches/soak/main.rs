//! `cargo bench --bench soak [WORD]`: a million matches between prompt and broken bots on every
//! transport, with more jobs than most machines have cores and beside a busy loop. It fails on a
//! wrong verdict, a lost result, a process left behind or a leak.
//!
//! With WORD, only the runs that have it in their name are played. It needs Linux, for `/proc`.

#![allow(clippy::unwrap_used, reason = "a panic is how a benchmark fails")]

mod script;
mod usage;

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::time::Duration;
use std::{env, hint, thread};

use serde_json::Value;
use showdown_tests::{TestDir, fixture, node, repository};

use crate::script::Form::{self, Plugin, Process};
use crate::usage::Growth;

const OPTIONS: &str = "--jobs 8 --json --record soak.jsonl";
/// A persistent bot that hangs in a forfeited match is waited for as long as for a start. Later results
/// pile up meanwhile, which for the default 10 s looks like a leak.
const CLOCKS: &str = "--move-time 250ms --start-time 1s";
const SAMPLE_EVERY: Duration = Duration::from_millis(50);

/// A bot of `scripted.c`: its first word, and its form.
type Scripted = (&'static str, Form);
const BATCHED: Scripted = ("./batched.so", Plugin);
const PLUGIN: Scripted = ("./plugin.so", Plugin);
const THREADED: Scripted = ("./threaded.so", Plugin);
const PROCESS: Scripted = ("./process", Process);
const PERSISTENT: Scripted = ("persistent", Process);

/// One `bulk`.
struct Run {
    name: &'static str,
    matches: u64,
    options: &'static str,
    bots: Bots,
}

enum Bots {
    /// Each has each of its bugs about [`BUGS`] times in the run.
    Scripted([Scripted; 2]),
    /// The first pair must play the matches of the second.
    SameAs(&'static str, &'static str),
}

/// Says of each record in turn whether it is right.
type Judge = Box<dyn FnMut(&Value) -> bool>;

const BUGS: u64 = 20;
const BUILT_INS: &str = "builtin:randomizer -vs- builtin:randomizer";

const RUNS: &[Run] = &[
    Run::scripted("batches", 500_000, "", [BATCHED, BATCHED]),
    Run::scripted("plugins", 200_000, "", [PLUGIN, BATCHED]),
    Run::scripted("plugin and its own process", 50_000, "", [PLUGIN, THREADED]),
    Run::scripted("persistent and plugin", 50_000, "", [PERSISTENT, PLUGIN]),
    Run::scripted("persistent", 50_000, "", [PERSISTENT, PERSISTENT]),
    Run::scripted("process and persistent", 10_000, "", [PROCESS, PERSISTENT]),
    Run::scripted("plugin and process", 10_000, "", [BATCHED, PROCESS]),
    Run::scripted("sandbox, plugins", 10_000, "--sandbox", [PLUGIN, THREADED]),
    Run::scripted("sandbox, process", 4_000, "--sandbox --memory 256M", [PROCESS, PLUGIN]),
    Run::scripted("sandbox, batches", 80_000, "--sandbox --no-restart", [BATCHED, BATCHED]),
    Run::scripted("sandbox, persistent", 30_000, "--sandbox --no-restart", [PLUGIN, PERSISTENT]),
    Run {
        name: "huaquan, batches",
        matches: 5_000,
        options: "--game huaquan",
        bots: Bots::SameAs("builtin:randomizer -vs- librandomizer.so", BUILT_INS),
    },
    Run {
        name: "huaquan, process",
        matches: 500,
        options: "--game huaquan",
        bots: Bots::SameAs("showdown example randomizer -vs- librandomizer.so", BUILT_INS),
    },
    Run {
        name: "generals, process",
        matches: 500,
        options: "--game generals --max-turns 200 --tick 20s",
        bots: Bots::SameAs("builtin:randomizer -vs- showdown example randomizer", BUILT_INS),
    },
    Run {
        name: "generals, socket",
        matches: 100,
        options: "--game generals --size 8x8 --max-turns 60 --tick 20s",
        bots: Bots::SameAs(
            "socket:./client 4 websocket -vs- builtin:expander",
            "./client stdio -vs- builtin:expander",
        ),
    },
];

fn main() {
    // `cargo test --all-targets` starts this too, but without the flag.
    if !env::args().any(|arg| arg == "--bench") {
        return;
    }
    let word = env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let dir = TestDir::with_stock_bots();
    build_bots(&dir);
    thread::spawn(|| {
        loop {
            hint::spin_loop();
        }
    });

    println!(
        "{:28}{:>8}{:>8}{:>7}{:>6}{:>9}",
        "run", "matches", "faults", "wrong", "left", "seconds"
    );
    let runs = RUNS.iter().zip(1..).filter(|(run, _)| run.name.contains(&word));
    let failed: Vec<_> = runs.filter(|(run, seed)| !run.passes(&dir, *seed)).collect();
    assert!(failed.is_empty(), "failed: {:?}", Vec::from_iter(failed.iter().map(|it| it.0.name)));
}

fn build_bots(dir: &TestDir) {
    let source = repository("tests/benches/soak/scripted.c");
    let client = format!("#!/bin/sh\nexec {} '{}' \"$@\"\n", node(), fixture("socketio/seated.js"));
    dir.write("client", client);
    dir.shell_text("chmod +x client");
    dir.write("persistent/bot.toml", "command = './process'\npersistent = true\n");
    for output in ["process", "persistent/process", "plugin.so"] {
        dir.compile(&source, output);
    }
    for name in ["batched", "threaded"] {
        dir.write("variant.c", format!("#define {}\n#include \"{source}\"\n", name.to_uppercase()));
        dir.compile("variant.c", &format!("{name}.so"));
    }
}

impl Run {
    const fn scripted(
        name: &'static str,
        matches: u64,
        options: &'static str,
        bots: [Scripted; 2],
    ) -> Self {
        Self { name, matches, options, bots: Bots::Scripted(bots) }
    }

    /// Plays the run and prints its row.
    fn passes(&self, dir: &TestDir, seed: u64) -> bool {
        let Self { name, matches, options, .. } = *self;
        let bulk = format!("showdown bulk {matches} --seed {seed} {options}");
        let one_in = matches / BUGS;
        let (bots, mut is_right): (_, Judge) = match self.bots {
            Bots::Scripted([(a, first), (b, second)]) => (
                format!("{CLOCKS} {a} {one_in} -vs- {b} {one_in}"),
                Box::new(move |record| script::is_right(record, [first, second], one_in)),
            ),
            Bots::SameAs(bots, others) => {
                dir.shell_text(&format!("rm -f same.jsonl; {bulk} --record same.jsonl {others}"));
                (bots.into(), Box::new(same_as(records(dir, "same.jsonl"))))
            }
        };

        let mut run = dir.start(&format!("{bulk} {OPTIONS} {bots}"));
        let mut samples = Vec::new();
        while !run.has_ended() {
            samples.push(usage::sample(dir));
            thread::sleep(SAMPLE_EVERY);
        }
        let left = dir.processes().len();
        let report = run.finish().expect_status(0).json();

        let (mut totals, mut wrong) = (Totals::default(), 0);
        for record in records(dir, "soak.jsonl") {
            if !is_right(&record) || record["index"] != totals.games {
                println!("wrong: {record}");
                wrong += 1;
            }
            totals.add(&record);
        }
        fs::remove_file(dir.path("soak.jsonl")).unwrap();

        let (growth, seconds) = (Growth::of(&samples), report["seconds"].as_f64().unwrap());
        let Totals { games, faults, .. } = totals;
        println!("{name:28}{games:8}{faults:8}{wrong:7}{left:6}{seconds:9.1}  {}", growth.text());
        (games, wrong, left) == (matches, 0, 0)
            && totals == Totals::of(&report)
            && !growth.is_leak()
    }
}

fn records(dir: &TestDir, name: &str) -> impl Iterator<Item = Value> + use<> {
    let lines = BufReader::new(File::open(dir.path(name)).unwrap()).lines();
    lines.map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

fn same_as(mut others: impl Iterator<Item = Value>) -> impl FnMut(&Value) -> bool {
    move |record| {
        let other = others.next().unwrap();
        ["winners", "reason", "turns", "moves"].iter().all(|field| record[field] == other[field])
    }
}

/// What the report and the records must agree on.
#[derive(Default, PartialEq)]
struct Totals {
    games: u64,
    wins: [u64; 2],
    faults: u64,
}

impl Totals {
    fn of(report: &Value) -> Self {
        let number = |value: &Value| value.as_u64().unwrap();
        let kinds = [0, 1].map(|seat| report["players"][seat]["faults"].as_object().unwrap());
        Self {
            games: number(&report["games"]),
            wins: [0, 1].map(|seat| number(&report["wins"][seat])),
            faults: kinds.iter().flat_map(|it| it.values()).map(|it| number(&it["count"])).sum(),
        }
    }

    fn add(&mut self, record: &Value) {
        self.games += 1;
        for seat in 0..2 {
            self.wins[seat] += u64::from(record["winners"][0] == seat);
            self.faults += record["players"][seat]["faults"].as_array().unwrap().len() as u64;
        }
    }
}
