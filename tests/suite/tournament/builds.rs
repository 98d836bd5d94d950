//! `build` in a `bot.toml`: the cache, the limits and the sandbox.

use rustix::process::Signal;
use showdown_tests::wait_until;

use super::*;

const PAIR: &str = "--games 2 --with killer.sh --with victim.sh";

/// A bot whose build runs `first`, and then makes its program.
fn write_bot(dir: &TestDir, folder: &str, first: &str) {
    let manifest = format!("build = '''{first}\ncp bot.txt bot.sh'''\ncommand = './bot.sh'");
    dir.write(&format!("{folder}/bot.toml"), manifest);
    dir.write(&format!("{folder}/bot.txt"), always("built", "shoot"));
}

#[test]
fn every_command_builds_a_bot_once_and_leaves_its_folder_alone() {
    let dir = dir();
    write_bot(&dir, "class/ann", &format!("echo >>{:?}; echo compiling", dir.path("builds")));
    let report = play(&dir, &format!("{PAIR} class"));
    assert_eq!(submission(&report, "ann")["build_log"], "compiling");
    dir.write("class/ann/.DS_Store", "");
    for line in [
        "tournament --with killer.sh class",
        "tournament class/ann -vs- killer.sh",
        "check class/ann",
        "bulk 2 --db class/ann/b.db class/ann -vs- victim.sh",
        "bulk 4 --db class/ann/b.db class/ann -vs- victim.sh && rm class/ann/b.db",
        "ladder challenge --db l.db --owner ann class/ann",
        "tune --games 4 --param x=1:0..2 class/ann {x} -vs- victim.sh",
    ] {
        dir.shell_text(&format!("showdown {line}"));
    }
    assert_eq!(dir.read("builds").len(), 1);
    assert_eq!(dir.shell_text("ls class/ann"), "bot.toml\nbot.txt\n");

    dir.write("class/ann/bot.txt", always("second", "shoot"));
    let played = dir.shell_json("showdown --json class/ann -vs- victim.sh");
    assert_eq!((&played["players"][0]["name"], dir.read("builds").len()), (&json!("second"), 2));

    dir.write("class/bob/bot.sh", always("bob", "shoot"));
    dir.write("class/bob/book.csv", "1,2");
    for line in [
        "--record class/ann/bot.toml class/ann -vs- victim.sh",
        "--record class/ann/notes class/ann -vs- victim.sh",
        "tournament --csv class/bob/book.csv class",
    ] {
        dir.write("class/ann/notes", "mine");
        assert_eq!(dir.shell(&format!("showdown {line}")).status, Some(2), "{line}");
    }
    assert_eq!([dir.read("class/ann/notes"), dir.read("class/bob/book.csv")], ["mine", "1,2"]);

    write_bot(&dir, "broken", "echo no such type >&2; exit 3");
    dir.shell("showdown broken -vs- victim.sh").expect_usage_error("exit status 3", "no such type");
}

#[test]
fn no_other_bot_runs_a_gauntlet_in_place_of_one_that_does_not_build() {
    let dir = dir();
    write_bot(&dir, "first", "echo no luck; exit 1");
    dir.shell_text("mkdir class; cp killer.sh victim.sh class");
    for bots in ["--with ./first class", "first -vs- killer.sh -vs- victim.sh"] {
        dir.shell(&format!("{TOURNAMENT} --format gauntlet {bots}"))
            .expect_usage_error("first` is to meet every other bot", "no luck");
    }
}

#[test]
fn what_a_bot_writes_to_its_folder_is_gone_in_the_next_run() {
    let dir = dir();
    dir.write(
        "class/ann/bot.sh",
        format!(
            "[ -e seen-$RUN ] || [ -z \"$(ls seen-*)\" ] || exit; touch seen-$RUN; {}",
            always("a", "shoot")
        ),
    );
    for run in 1..=2 {
        let report =
            dir.shell_json(&format!("RUN={run} {TOURNAMENT} --json --jobs 1 {PAIR} class"));
        assert_eq!(report["left_out"], json!([]));
    }
    assert_eq!(dir.shell_text("ls class/ann"), "bot.sh\n");
}

#[test]
fn a_build_that_passes_a_limit_is_that_students_result() {
    let dir = dir();
    write_bot(&dir, "class/chatty", "yes");
    write_bot(&dir, "class/missing", "no-such-compiler || exit");
    write_bot(&dir, "class/daemon", &format!("cd {:?}; sleep 600 & cd -", dir.path("")));
    let report = play(&dir, &format!("{PAIR} class"));
    expect_words(reason(&report, "chatty"), &["printed over 4 MiB"]);
    assert!(submission(&report, "chatty")["build_log"].as_str().unwrap().len() < 17_000);
    expect_words(reason(&report, "missing"), &["no-such-compiler", "install"]);
    assert!(ranked(&report).contains(&"daemon"));

    write_bot(&dir, "slow/ann", &format!("cd {:?}; sleep 600", dir.path("")));
    let report = play(&dir, &format!("--build-time 300ms {PAIR} slow"));
    expect_words(reason(&report, "ann"), &["took over 300ms", "--build-time"]);
    dir.expect_no_processes();
}

#[test]
fn no_build_outlives_the_command() {
    let dir = dir();
    write_bot(&dir, "class/ann", &format!("cd {:?}; touch begun; sleep 600", dir.path("")));
    for (line, signal, status) in [
        ("tournament --with killer.sh class", Signal::INT, Some(130)),
        ("tournament --with killer.sh class", Signal::KILL, None),
        ("class/ann -vs- killer.sh", Signal::INT, None),
    ] {
        let running = dir.start(&format!("env TMPDIR={:?} showdown {line}", dir.path("")));
        dir.wait_for_file("begun");
        running.signal(signal);
        assert_eq!(running.finish().status, status);
        wait_until("the build has ended", || dir.processes().is_empty());
        fs::remove_file(dir.path("begun")).unwrap();
    }
}

#[test]
#[cfg(target_os = "linux")]
fn in_the_sandbox_a_build_has_only_its_own_files() {
    let dir = dir();
    dir.write("answers.txt", "forty-two");
    write_bot(&dir, "class/ann", "true");
    for (student, attempt) in [
        ("reads", format!("cat {:?}", dir.path("answers.txt"))),
        ("peeks", format!("cat {:?}", dir.path("class/ann/bot.txt"))),
        ("writes", format!("touch {:?}", dir.path("written"))),
    ] {
        write_bot(&dir, &format!("class/{student}"), &format!("{attempt} || exit"));
    }
    // What is built without the sandbox is not used within it.
    assert_eq!(play(&dir, &format!("{PAIR} class"))["left_out"], json!([]));
    fs::remove_file(dir.path("written")).unwrap();
    let report = play(&dir, &format!("--sandbox {PAIR} class"));
    assert_eq!(ranked(&report), ["ann", "killer.sh", "victim.sh"]);
    for student in ["reads", "peeks", "writes"] {
        expect_words(reason(&report, student), &["Permission denied", "--sandbox"]);
    }
    assert!(!dir.path("written").exists() && !report.to_string().contains("forty-two"));
    dir.shell("showdown --sandbox class/reads -vs- killer.sh")
        .expect_usage_error("build", "denied");
}
