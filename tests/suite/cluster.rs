//! `tournament --dask`

use std::fs;
use std::net::TcpListener;
use std::path::{Path, PathBuf};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use showdown_tests::{Desk, Running, fixture, python, wait_until};

/// Every transport, and bots that crash, never start and cannot be loaded.
const FIELD: &str = "--seed 7 --start-time off --move-time off builtin:randomizer -vs- libcopycat.so \
                     -vs- team -vs- libfaulty.so segfault 5 -vs- false -vs- torn.so -vs- ./staller";

struct Cluster {
    address: String,
    scheduler: Running,
    /// Not the referee's.
    desk: Desk,
}

impl Cluster {
    fn without_workers() -> Self {
        let (desk, script) = (Desk::new(), fixture("cluster/cluster.py"));
        let line = format!("env STALL=\"$PWD/stall\" {} '{script}' >address 2>log", python());
        let scheduler = desk.start(&line);
        let address = || fs::read_to_string(desk.path("address")).unwrap_or_default();
        wait_until("the scheduler listens", || address().ends_with('\n'));
        Self { address: address().trim().into(), scheduler, desk }
    }

    fn start() -> Self {
        let cluster = Self::without_workers();
        cluster.desk.write("workers", "");
        cluster
    }

    fn tournament(&self, words: &str) -> String {
        on_dask(&format!("{} {words}", self.address))
    }

    /// Starts a tournament, and gives the entry in `/proc` of a bot that holds it up.
    fn stall(&self, desk: &Desk, words: &str) -> (Running, PathBuf) {
        let _ = fs::remove_file(self.desk.path("stall.pid"));
        self.desk.write("stall", "");
        let referee = desk.start(&self.tournament(words));
        self.desk.wait_for_file("stall.pid");
        (referee, Path::new("/proc").join(self.desk.read("stall.pid").trim()))
    }

    fn wait_until_clean(&self) {
        wait_until("only Dask runs", || self.desk.processes().iter().all(|it| is_python(it)));
    }
}

impl Drop for Cluster {
    fn drop(&mut self) {
        self.scheduler.signal_group(Signal::KILL);
    }
}

fn on_dask(words: &str) -> String {
    format!("env SHOWDOWN_PYTHON={} showdown tournament --json --dask {words}", python())
}

fn is_python(process: &Path) -> bool {
    fs::read_to_string(process.join("comm")).is_ok_and(|name| name.starts_with("python"))
}

/// The Dask worker that a bot descends from.
fn worker_above(process: &Path) -> Pid {
    let status = fs::read_to_string(process.join("status")).unwrap();
    let id = status.lines().find_map(|line| line.strip_prefix("PPid:")).unwrap().trim();
    let parent = Path::new("/proc").join(id);
    if is_python(&parent) {
        Pid::from_raw(id.parse().unwrap()).unwrap()
    } else {
        worker_above(&parent)
    }
}

fn desk() -> Desk {
    let desk = Desk::stocked();
    desk.link("staller", &fixture("cluster/staller.sh"));
    desk.write("team/bot.toml", "command = './bot rdsrs'");
    fs::copy(fixture("showdown/scripted.sh"), desk.path("team/bot")).unwrap();
    desk.write("lost.sh", "echo lost; echo \"$0\" >&2; exit 3");
    desk.write("torn.so", "no library");
    desk.write("random.py", "raise SystemExit('the driver has imported a bot')");
    desk
}

fn results(report: &Value) -> [&Value; 3] {
    assert!(report["games"].as_u64().unwrap() > 0);
    ["games", "standings", "pairs"].map(|field| &report[field])
}

fn local(desk: &Desk, words: &str) -> Value {
    desk.shell_json(&format!("showdown tournament --json {words}"))
}

#[test]
#[cfg(target_os = "linux")]
fn a_killed_worker_or_referee_changes_no_result_and_leaves_nothing() {
    let (cluster, desk) = (Cluster::start(), desk());
    let words = |games| format!("--db results.db --games {games} {FIELD}");

    for signal in [Signal::INT, Signal::KILL] {
        let (referee, _) = cluster.stall(&desk, &words(6));
        referee.signal_group(signal);
        assert_eq!(referee.finish().status, (signal == Signal::INT).then_some(130));
        cluster.wait_until_clean();
        wait_until("the driver has ended", || desk.processes().is_empty());
        let files = || cluster.desk.shell("find dask -name 'showdown*'").stdout;
        wait_until("the workers have removed the files", || files().is_empty());
    }

    let (referee, bot) = cluster.stall(&desk, &words(12));
    assert!(cluster.desk.processes().contains(&bot), "the bot is to run from a copy");
    kill_process(worker_above(&bot), Signal::KILL).unwrap();
    let report = referee.finish().expect_status(0).json();
    cluster.wait_until_clean();
    assert_eq!(results(&report), results(&local(&desk, &format!("--games 12 {FIELD}"))));
    assert_eq!(report["games"], 10 * 12);
}

#[test]
fn late_workers_play_any_tournament_as_it_is_played_here() {
    let (cluster, desk) = (Cluster::without_workers(), desk());
    let huge = "--seed 1 --games 300001 builtin:randomizer -vs- builtin:shuffler";
    let referee = desk.start(&format!("{} 2>said", cluster.tournament(huge)));
    let said = || fs::read_to_string(desk.path("said")).unwrap_or_default();
    wait_until("it says what it waits for", || said().contains("has no workers"));
    cluster.desk.write("workers", "");
    assert_eq!(results(&referee.finish().expect_status(0).json()), results(&local(&desk, huge)));

    let sandbox = if cfg!(target_os = "linux") { "--sandbox" } else { "" };
    let swiss = format!("--format swiss --rounds 3 --games 4 {sandbox} {FIELD}");
    let swiss = swiss.replace("false -vs- torn.so", "lost.sh");
    let there = desk.shell_json(&cluster.tournament(&format!("--record there.jsonl {swiss}")));
    assert_eq!(results(&there), results(&local(&desk, &format!("--record here.jsonl {swiss}"))));
    assert_eq!(desk.shell_text("sort there.jsonl"), desk.shell_text("sort here.jsonl"));

    desk.write("far/bot.toml", "command = '../scripted.sh s'");
    let ran = desk.shell(&cluster.tournament("far -vs- builtin:copycat")).expect_status(1);
    assert!(ran.stderr.contains("on the worker tcp://127.0.0.1:"), "{ran:#?}");
    assert!(ran.stderr.contains("there is no program `../scripted.sh`"), "{ran:#?}");
}

#[test]
fn what_is_missing_is_named() {
    let desk = Desk::new();
    // It listens, and never answers.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let words = format!("{} builtin:randomizer -vs- builtin:copycat", silent.local_addr().unwrap());
    desk.shell_text("python3 -m venv --without-pip bare");
    for (program, cause) in [
        ("bare/bin/python", "--dask needs Dask"),
        ("no-python", "--dask needs Python"),
        ("false", "ended with exit status 1"),
    ] {
        desk.shell(&format!("SHOWDOWN_PYTHON={program} showdown tournament --dask {words}"))
            .expect_refusal(cause, "pip install distributed");
    }
    for words in [format!("pigeon://{words}"), words] {
        desk.shell(&on_dask(&words)).expect_refusal("cannot reach a Dask scheduler", "tcp://");
    }
}
