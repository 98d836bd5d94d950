//! An arena that is a ladder.

use serde_json::json;
use showdown_tests::wait_until;

use super::{add, arena, duellist, show, submit};

#[test]
fn the_ladders_rules_and_points_hold_without_a_server() {
    let dir = arena("--ladder --games 3 --tries 1", &[("ann", "sh scripted.sh r")]);
    let refusal =
        |words: &str| dir.shell(&format!("showdown arena {words}")).expect_status(1).stderr;
    assert!(refusal("add a --name ANN builtin:nash").contains("their own bot"));
    assert!(refusal("add a --name bob sh scripted.sh r").contains("a copy"));
    assert!(refusal("retire a ann").contains("no earlier champion"));
    add(&dir, "bob", "sh scripted.sh s");
    add(&dir, "cy", "sh scripted.sh rr");
    assert!(refusal("add a --name cy builtin:nash").contains("no tries left"));
    dir.shell_text("showdown arena award a cy --points -3");
    let ladder = show(&dir);
    assert_eq!((&ladder["champion"]["owner"], &ladder["games"]), (&"bob".into(), &6.into()));
    assert_eq!(ladder["points"], json!({"bob": 20, "ann": 0, "cy": -3}));
    dir.shell_text("showdown arena award a ann --points 21; showdown arena show a --csv all.csv");
    assert!(
        dir.read("all.csv").contains("\r\n1,ann,ann v1,")
            && dir.read("all.csv").ends_with(",playing,-3\r\n")
    );
    let history = ladder["challenges"].as_array().unwrap();
    assert_eq!([&history[0]["outcome"], &history[1]["outcome"]], ["won", "lost"]);

    assert!(refusal("set a --deadline 2020-06-30T18:00Z").contains("would close for good"));
    let set = dir.shell_text("showdown arena retire a bob; showdown arena set a --deadline now");
    assert!(set.contains("is closed") && refusal("set a --deadline off").contains("is closed"));
    assert!(refusal("add a --name dee builtin:nash").contains("closed"));
    let closed = dir.shell_json("showdown arena run a --json");
    assert_eq!(closed["points"], json!({"ann": 221, "bob": 20, "cy": -3}));
    assert_eq!([&closed["closed"], &closed["played"]], [&json!(true), &json!(0)]);
}

#[test]
fn no_wrapped_copy_token_or_revoked_upload_gets_the_title() {
    let dir = arena("--ladder", &[]);
    let ([ann, bob], server) = (["Ann", "Bob"].map(|name| dir.invite(name)), dir.serve_arena(""));
    let refusal = |file| submit(&dir, &server, &bob, file).expect_status(1).stderr;
    dir.write("ann/bot.py", duellist("", "reload"));
    for file in ["secrets", "ann/.env", "ann/tools/.envrc"] {
        dir.write(file, format!("SHOWDOWN_TOKEN={ann}"));
    }
    dir.link("ann/.env.local", "../secrets");
    submit(&dir, &server, &ann, "ann").expect_status(0);
    let files = server.stranger().get("/versions/1/download").expect(200, "reload").body;
    assert!(!files.contains(&ann));
    dir.write("taken.tar", files);
    assert!(refusal("taken.tar").contains("a copy") && refusal("ann/bot.py").contains("a copy"));

    dir.write("bob/bot.py", duellist("", "shoot"));
    dir.write("bob/send.txt", format!("SHOWDOWN_TOKEN={bob} showdown arena submit"));
    assert!(refusal("bob").contains("send.txt` holds an invitation's token"));
    dir.shell_text("showdown arena set a --pause");
    submit(&dir, &server, &bob, "bob/bot.py").expect_status(0);
    dir.shell_text("showdown arena revoke a Bob; showdown arena set a --resume --deadline now");
    assert_eq!(show(&dir)["points"], json!({"Ann": 200}));
}

#[test]
fn only_the_champions_code_is_public_and_an_upload_in_time_plays_before_the_closing() {
    let dir = arena("--ladder", &[]);
    let (tokens, server) = (["Ann", "Bob"].map(|name| dir.invite(name)), dir.serve_arena(""));
    let stranger = server.stranger();
    dir.write("ann.py", duellist("# PEACE", "reload"));
    dir.write("bob.py", duellist("# WAR", "shoot"));
    assert!(
        submit(&dir, &server, &tokens[0], "ann.py")
            .expect_status(0)
            .stdout
            .contains("first champion")
    );
    assert!(
        submit(&dir, &server, &tokens[0], "bob.py")
            .expect_status(1)
            .stderr
            .contains("their own bot")
    );
    assert!(submit(&dir, &server, &tokens[1], "ann.py").expect_status(1).stderr.contains("a copy"));
    stranger.get("/versions/1/code").expect(200, "PEACE");
    stranger.get("/versions/1/download").expect(200, "PEACE");
    server.sign_in(&tokens[1]).get("/uploads/1").expect(403, "");

    dir.shell_text("showdown arena set a --pause");
    assert!(submit(&dir, &server, &tokens[1], "bob.py").expect_status(0).stdout.contains("pause"));
    stranger.get("/versions/3/code").expect(401, "");
    dir.shell_text("showdown arena set a --deadline now");
    assert_eq!(show(&dir)["closed"], false);
    dir.shell_text("showdown arena set a --resume");
    wait_until("it is closed", || stranger.get("/api/standings").json()["closed"] == true);
    assert_eq!(stranger.get("/api/standings").json(), show(&dir));
    assert_eq!(show(&dir)["points"], json!({"Bob": 220, "Ann": 0}));
    stranger.get("/versions/3/code").expect(200, "WAR");
    stranger.get("/versions/1/code").expect(401, "");
    stranger.get("/history").expect(200, "took the title");

    let teacher = server.sign_in(&dir.invite("Teacher --organiser"));
    let post = |action: &str, fields| {
        teacher.post(
            &format!("/organiser/{action}"),
            &format!("{fields}&form_token={}", teacher.form_token()),
        )
    };
    post("award", "entrant=1&points=7").expect(303, "");
    post("withdraw", "entrant=2").expect(409, "closed");
    assert_eq!(show(&dir)["points"], json!({"Bob": 220, "Ann": 7}));
    teacher.get("/organiser/pairs.csv").expect(200, "\r\nAnn,Bob,0,1,0\r\n");
    let links = post("reinvite", "entrant=1");
    server
        .sign_in(links.between("/signin#", "<").unwrap())
        .get("/uploads/1")
        .expect(200, "was the first champion");
    stranger.post("/signin", &format!("token={}", tokens[0])).expect(401, "not valid");
}
