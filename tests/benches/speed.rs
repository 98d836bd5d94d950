//! `cargo bench --bench speed [WORD]`: whole runs of the release binary, each beside a baseline.
//!
//! Machines differ and are noisy, so the figure to quote is the ratio. With WORD, only the races
//! that have it in their name are run.

#![allow(clippy::unwrap_used, reason = "a panic is how a benchmark fails")]

use std::time::Instant;
use std::{env, fs, thread};

use showdown_tests::{Desk, median, repository};

const ROUNDS: usize = 3;

/// Two command lines that each play `$N` matches.
struct Race {
    name: &'static str,
    cores: usize,
    matches: u32,
    ours: &'static str,
    baseline: &'static str,
}

const RACES: &[Race] = &[
    Race {
        name: "duel: plugins / bare_loop",
        cores: 1,
        matches: 10_000_000,
        ours: "showdown bulk $N --jobs 1 librandomizer.so -vs- librandomizer.so",
        baseline: "./bare_loop $N",
    },
    Race {
        name: "duel: processes / bare_referee",
        cores: 1,
        matches: 300,
        ours: "showdown bulk $N --jobs 1 ./dodger -vs- ./dodger",
        baseline: "./bare_referee $N 100 ./dodger",
    },
    Race {
        name: "duel: --jobs 2 / --jobs 1",
        cores: 2,
        matches: 10_000_000,
        ours: "showdown bulk $N --jobs 2 librandomizer.so -vs- librandomizer.so",
        baseline: "showdown bulk $N --jobs 1 librandomizer.so -vs- librandomizer.so",
    },
];

fn main() {
    // `cargo test --all-targets` starts this too, but without the flag.
    if !env::args().any(|arg| arg == "--bench") {
        return;
    }
    let word = env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let desk = Desk::stocked();
    compile_baselines(&desk);

    println!("Matches a second, medians of {ROUNDS} runs\n");
    println!("{:36}{:>6}{:>12}{:>12}{:>7}", "race", "cores", "showdown", "baseline", "ratio");
    for race @ Race { name, cores, .. } in RACES.iter().filter(|race| race.name.contains(&word)) {
        match on_cores(*cores, || race.rates(&desk)) {
            Some([ours, baseline]) => {
                println!("{name:36}{cores:6}{ours:12.0}{baseline:12.0}{:7.2}", ours / baseline);
            }
            None => println!("{name:36}{cores:6}  skipped: this machine has fewer cores"),
        }
    }
}

fn compile_baselines(desk: &Desk) {
    for entry in fs::read_dir(repository("tests/benches/baselines")).unwrap() {
        let source = entry.unwrap().path();
        desk.compile(source.to_str().unwrap(), source.file_stem().unwrap().to_str().unwrap());
    }
}

impl Race {
    /// The two lines take turns, so that a change in the machine's load meets both.
    fn rates(&self, desk: &Desk) -> [f64; 2] {
        let rate = |line| {
            let start = Instant::now();
            desk.shell(&format!("N={}; {line}", self.matches)).expect_status(0);
            f64::from(self.matches) / start.elapsed().as_secs_f64()
        };
        let rounds = [(); ROUNDS].map(|()| [self.ours, self.baseline].map(rate));
        [0, 1].map(|side| median(rounds.map(|round| round[side])))
    }
}

/// Works on a thread of its own, because pinning lasts for a thread and all that it starts.
fn on_cores<T: Send>(cores: usize, work: impl FnOnce() -> T + Send) -> Option<T> {
    let pinned = || {
        pin(cores);
        work()
    };
    let has_enough = thread::available_parallelism().unwrap().get() >= cores;
    has_enough.then(|| thread::scope(|scope| scope.spawn(pinned).join().unwrap()))
}

#[cfg(target_os = "linux")]
fn pin(cores: usize) {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let (allowed, mut chosen) = (sched_getaffinity(None).unwrap(), CpuSet::new());
    for core in (0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).take(cores) {
        chosen.set(core);
    }
    sched_setaffinity(None, &chosen).unwrap();
}

#[cfg(not(target_os = "linux"))]
fn pin(cores: usize) {
    eprintln!("warning: this system cannot hold the next race to {cores} of its cores");
}
