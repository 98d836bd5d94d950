//! A scripted server and a scripted bot, for the tests of `showdown generals connect`.

use serde_json::{Value, json};
use showdown_tests::{Desk, Ran, Running, fixture, node, wait_until};

pub const PUPPET: &str = "python3 puppet.py";

pub struct Stage {
    pub desk: Desk,
    /// The server's folder, so that `desk` holds only the bridge's processes.
    pub backstage: Desk,
    pub port: String,
    _server: Running,
}

impl Stage {
    /// `kind` and `script` are as `scripted-server.js` says, and `cues` as `puppet.py` does.
    pub fn new(kind: &str, script: &Value, cues: &Value) -> Self {
        let (desk, backstage) = (Desk::stocked(), Desk::new());
        desk.link("puppet.py", &fixture("socketio/puppet.py"));
        desk.link("backstage", backstage.path("").to_str().unwrap());
        desk.write("cues.json", cues.to_string());
        backstage.write("script.json", script.to_string());
        let server = fixture("socketio/scripted-server.js");
        let server = backstage.start(&format!("{} '{server}' {kind}", node()));
        backstage.wait_for_file("port");
        Self { desk, port: backstage.read("port"), backstage, _server: server }
    }

    pub fn line(&self, rest: &str) -> String {
        format!("showdown generals connect --server http://127.0.0.1:{} {rest}", self.port)
    }

    pub fn connect(&self, rest: &str) -> Ran {
        self.run(&self.line(rest))
    }

    pub fn run(&self, line: &str) -> Ran {
        let ran = self.desk.start(line).finish();
        self.desk.expect_no_processes();
        ran
    }

    /// All that the server was sent, which must end with a clean farewell.
    pub fn events(&self) -> Value {
        wait_until("the server has seen the bridge go", || {
            let events = std::fs::read_to_string(self.backstage.path("events.jsonl"));
            events.is_ok_and(|events| events.contains("[\"disconnect\"") && events.ends_with('\n'))
        });
        let mut events = self.backstage.json_lines("events.jsonl");
        assert_eq!(events.pop().unwrap(), json!(["disconnect", "client namespace disconnect"]));
        events.into()
    }
}

/// The step that starts a duel, with the bot as player 1.
pub fn duel() -> Value {
    json!(["emit", "game_start", {
        "playerIndex": 1, "replay_id": "r1", "chat_room": "game_1", "usernames": ["Ann", "[Bot] B"]
    }])
}

pub const DUEL: &str = "game_start\n1\nr1\ngame_1\n2\nAnn\n[Bot] B\n1 2\n";

/// The step that sends an update of that duel, with these fields changed. Its board is 2 by 1, so
/// the bot has just one move.
pub fn update(changes: &Value) -> Value {
    let mut update = json!({
        "turn": 1, "map_diff": [0, 6, 2, 1, 0, 5, -1, 1], "cities_diff": [0], "generals": [-1, 1],
        "scores": [{"i": 1, "total": 5, "tiles": 1}, {"i": 0, "total": 1, "tiles": 1}]
    });
    update.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!(["emit", "game_update", update])
}

#[track_caller]
pub fn expect_failure(ran: Ran, cause: &str) -> Ran {
    let ran = ran.expect_status(1);
    let error = ran.stderr.lines().rfind(|line| line.starts_with("error: "));
    assert!(error.is_some_and(|error| error.contains(cause)), "no {cause:?} in {ran:#?}");
    ran
}
