//! The ladder's copy of a bot, and bots that do not start.

use super::*;

#[test]
fn the_champion_outlives_its_files_and_moves_with_the_database() {
    let (script, loader) = (always("killer", "shoot"), "#!/bin/sh\n. \"${0%/*}/moves\"\n");
    for words in
        ["src/moves.sh", "sh \"$PWD/src/run\" src/../src/moves", "src/run src/moves", "src"]
    {
        let (old, new) = (desk(), desk());
        old.write("src/moves.sh", &script);
        old.link("src/moves", "moves.sh");
        old.write("src/run", loader);
        old.write("src/bot.toml", "command = './run'");
        old.shell_text("chmod +x src/run");
        crown(&old, words);
        old.write("src/moves.sh", always("edited", "reload"));
        assert_killer_defends(&old);

        fs::rename(old.path("l.db"), new.path("l.db")).unwrap();
        drop(old);
        assert_killer_defends(&new);
        assert_eq!(replay(&new, &ladder(&new, "show")["challenges"][0])["winners"], json!([0]));
    }
}

#[test]
fn neither_a_bot_nor_a_reader_changes_what_defends() {
    let desk = desk();
    let script = format!("echo exit >moves; {}", always("killer", "shoot"));
    desk.write("team/moves", &script);
    desk.write("team/bot.toml", r#"command = ["sh", "-c", "eval \"$(cat moves)\""]"#);
    crown(&desk, "victim.sh");
    let state = challenge(&desk, "Bob team");
    assert_eq!(
        (code(&state, "team/moves"), desk.read("team/moves")),
        (script.clone(), script.clone())
    );
    fs::write(format!("{}/team/moves", state["champion"]["code"].as_str().unwrap()), "").unwrap();
    assert_killer_defends(&desk);
    assert_killer_defends(&desk);
    assert_eq!(code(&ladder(&desk, "show"), "team/moves"), script);
}

#[test]
fn a_ladder_in_the_bots_folder_is_not_part_of_the_bot() {
    let desk = Desk::new();
    desk.write("victim.sh", always("victim", "reload"));
    desk.write("killer.sh", always("killer", "shoot"));
    desk.write("bot.toml", "command = 'sh killer.sh'");
    crown(&desk, "victim.sh");
    let code = challenge(&desk, "Bob .")["champion"]["code"].take();
    let names = desk.shell_text(&format!("find {code} -type f | sed 's|.*/||' | sort"));
    assert_eq!(names, "bot.toml\nkiller.sh\nvictim.sh\n");
}

#[test]
fn what_a_folder_names_outside_itself_gets_a_warning() {
    let desk = desk();
    desk.write("team/bot.toml", format!("command = ['sh', {:?}]", desk.path("killer.sh")));
    let ran = attempt(&desk, "Ann team").expect_status(0);
    assert!(ran.stderr.contains("keeps no copy of") && ran.stderr.contains("killer.sh"), "{ran:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_sandbox_stays_on_and_a_link_does_not_get_round_it() {
    for (option, name) in [("", "secret"), ("--sandbox", "barred")] {
        let desk = desk();
        desk.write("private", "secret");
        desk.link("team/link", "../private");
        desk.write("team/bot.sh", always("$(cat link || echo barred)", "shoot"));
        desk.write("team/bot.toml", "command = 'sh bot.sh'");
        crown(&desk, &format!("{option} victim.sh"));
        assert_eq!(challenge(&desk, "Bob team")["champion"]["name"], name);
    }
}

#[test]
fn a_bot_that_does_not_start_is_never_crowned() {
    let desk = desk();
    desk.write("junk.so", "junk");
    attempt(&desk, "Ann ./nope").expect_refusal("no program", "check the path");
    assert!(!desk.path("l.db").exists());
    attempt(&desk, "Ann --game huaquan sh -c 'exit 3'")
        .expect_refusal("does not start", "status 3");
    attempt(&desk, "Ann junk.so").expect_refusal("not a shared library", "build it");
    assert_eq!(ladder(&desk, "show")["champion"], Value::Null);

    crown(&desk, "victim.sh");
    let ran = attempt(&desk, "Bob junk.so").expect_status(2);
    assert!(!ran.stderr.contains("champion"), "{ran:?}");
    assert_eq!(outcomes(&challenge(&desk, "Bob sh -c 'exit 3'")), ["lost"]);
}

#[test]
fn a_champion_forfeits_for_its_own_fault_but_not_for_the_machines() {
    let desk = desk();
    desk.write("bin/lingo", "#!/bin/sh\n[ -z \"$SULK\" ] && . \"./$1\"\n");
    let challenge = format!("PATH=$PWD/bin:$PATH {CHALLENGE} --json {PATIENT}");
    desk.shell_text(&format!("chmod +x bin/lingo; {challenge} --owner Ann lingo killer.sh"));
    let before = ladder(&desk, "show");
    attempt(&desk, "Bob victim.sh").expect_refusal("the champion cannot be started", "PATH");
    assert_eq!(ladder(&desk, "show"), before);

    let state = desk.shell_json(&format!("SULK=1 {challenge} --owner Bob victim.sh"));
    assert_eq!(
        (outcomes(&state), &state["challenges"][0]["reason"]),
        (vec!["won"], &json!("forfeit"))
    );
}
