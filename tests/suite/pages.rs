//! Web pages. What must hold in the browser is in `fixtures/pages`.

use std::fs;

use showdown_tests::{Desk, fixture, node};

const NASTY: &str = "</script><!--<img src=x onerror=alert(1)>\u{202e}";

fn inspect(desk: &Desk, checks: &str) {
    desk.shell_text(&format!("{} '{}'", node(), fixture(&format!("pages/{checks}.js"))));
}

/// Plays a match, and writes NAME.jsonl, NAME.html and NAME.json.
fn publish(desk: &Desk, name: &str, words: &str) {
    desk.shell_text(&format!("showdown --seed 1 --move-time 60s --record {name}.jsonl {words}"));
    desk.shell_text(&format!(
        "showdown replay {name}.jsonl --html {name}.html --json >{name}.json"
    ));
}

fn kilobytes(desk: &Desk, name: &str) -> u64 {
    fs::metadata(desk.path(name)).unwrap().len() / 1000
}

#[test]
fn duels_and_huaquan_can_be_watched() {
    let desk = Desk::stocked();
    desk.write("nasty.sh", format!("echo '{NASTY}'; sh scripted.sh ddrs | {{ read _; cat; }}"));
    desk.write("absent.sh", format!("echo '{NASTY}' >&2; exit 1"));
    publish(&desk, "duel", "sh nasty.sh -vs- sh scripted.sh sdxr");
    publish(&desk, "crash", "./libfaulty.so segfault -vs- builtin:copycat");
    publish(&desk, "absent", "sh absent.sh -vs- builtin:copycat");
    desk.shell_text("showdown replay duel.jsonl --at 2 --html part.html");

    publish(&desk, "any", "--game huaquan builtin:cycler -vs- builtin:copycat");
    let mut record = desk.json_lines("any.jsonl").remove(0);
    for (name, throw, times) in [("ties", "2 4,2 4;", 100_000), ("huaquan", "2 5,3 3;", 1000)] {
        record["moves"] = throw.repeat(times).into();
        desk.write("throws.jsonl", record.to_string());
        desk.shell_text(&format!("showdown replay throws.jsonl --html {name}.html"));
    }
    assert!(kilobytes(&desk, "ties.html") < 1000);
    inspect(&desk, "two_seats");
}

#[test]
fn generals_shows_the_engines_board_and_fog_in_under_a_megabyte() {
    let desk = Desk::stocked();
    desk.link("bot.py", &fixture("generals/scripted.py"));
    desk.write("map", "A . . . B #");
    let generals = "--game generals --tick 20s --max-turns";
    let talker = format!("bot.py a '2:chat_message game_local {NASTY}' '5:attack 0 0 0 1 false'");
    publish(&desk, "small", &format!("{generals} 8 --map map {talker} -vs- bot.py b"));

    let crowd = ["builtin:expander"; 8].join(" -vs- ");
    publish(&desk, "crowd", &format!("{generals} 2000 --size 40x40 {crowd}"));
    assert_eq!(desk.json_lines("crowd.json")[0]["turns"], 2000);
    assert!(kilobytes(&desk, "crowd.html") < 1000);
    desk.shell_text("showdown replay crowd.jsonl --at 777 --json >earlier.json");

    desk.link("game.gioreplay", &fixture("generals/replays/09-ffa4-trade.gioreplay"));
    desk.shell_text("showdown replay game.gioreplay --html official.html --json >official.json");
    inspect(&desk, "generals");
}

#[test]
fn tournaments_of_few_and_of_many_bots_can_be_read() {
    let desk = Desk::stocked();
    desk.write("bot.sh", "echo \"$1\"; sh scripted.sh $2 | { read _; cat; }");
    desk.shell_text(&format!(
        "showdown tournament --seed 1 --games 20 --move-time 60s --db three.db --json \
         sh bot.sh '{NASTY}' s -vs- sh bot.sh fumbler x -vs- sh bot.sh loader r >three.json"
    ));
    desk.shell_text("showdown merge --db three.db --html three.html");

    let many: Vec<_> = (0..40).map(|bot| format!("builtin:randomizer bot{bot}")).collect();
    desk.shell_text(&format!(
        "showdown tournament --seed 1 --format swiss --rounds 3 --html many.html --json {} >many.json",
        many.join(" -vs- ")
    ));
    inspect(&desk, "tournament");
}

#[test]
fn a_page_never_replaces_a_file_that_the_command_needs() {
    let desk = Desk::new();
    let bots = "builtin:copycat -vs- builtin:shuffler";
    desk.shell_text(&format!("showdown tournament --db a.db --record a.jsonl {bots}"));
    desk.shell_text("ln a.jsonl hard.html && ln -s a.jsonl soft.html");
    desk.write("cup.toml", "bots = ['builtin:copycat', 'builtin:shuffler']");
    let contents =
        || ["a.db", "a.jsonl", "cup.toml"].map(|name| fs::read(desk.path(name)).unwrap());
    let before = contents();
    for line in [
        "replay a.jsonl --html ./a.jsonl",
        "replay a.jsonl --html hard.html",
        "replay a.jsonl --html soft.html",
        "merge --db all.db --html a.db a.db",
        "merge --db a.db --html out --csv out",
        "tournament --html cup.toml cup.toml",
        "tournament --record a.jsonl --html a.jsonl cup.toml",
    ] {
        desk.shell(&format!("showdown {line}")).expect_refusal("needs that file", "another file");
    }
    assert!(contents() == before);
    desk.shell("showdown replay a.jsonl --html no/page.html")
        .expect_refusal("cannot write", "folder");
}
