//! Both ends of any game's protocol on stdin and stdout.

use std::fs::File;

use anyhow::Result;
use serde_json::Value;

use super::{assert_harmless, save};
use crate::bot::{Guest, Lines};
use crate::entrant::{Code, InProcess};
use crate::games::{Dialogue, Game, Listener, Lull, Wait};
use crate::referee::{Keys, Reply};
use crate::{error, text};

/// Referees a bot that prints `output`. Its opponent plays what the record says that it played.
pub fn referee<G: Game>(output: &[u8], options: Value) -> Option<()> {
    let options = serde_json::from_value(options).expect("the game's options");
    let mut game = G::new(&options, 2, Keys { seed: 1, index: 0 });
    let (mut dialogue, mut lines) = (G::Dialogue::default(), Lines::default());
    lines.feed(output);
    listen(&mut dialogue, &mut lines)?;
    let names = [text::bot_name(&dialogue.name(), "bot"), "echo".into()];
    loop {
        dialogue.tell(&game.view(0), &names, &mut String::new());
        listen(&mut dialogue, &mut lines)?;
        let reply = dialogue.reply(&game.view(0), false);
        dialogue.take_nonsense().inspect(|nonsense| assert_harmless(&nonsense.help));

        let recorded = reply.to_string();
        assert!(!recorded.contains([',', ';']), "{recorded:?} parts a record");
        let echo: Reply<G::Move> = recorded.parse().ok().expect("a recorded move is read");
        assert_eq!(echo.to_string(), recorded);
        if game.step(&[reply, echo]).is_some() || dialogue.wait() == Wait::Over {
            dialogue.part(Some(&game.view(0)), &mut String::new());
            return Some(());
        }
    }
}

/// A blank line stands for a pause, where the protocol has pauses.
fn listen<L: Listener>(listener: &mut L, lines: &mut Lines) -> Option<()> {
    while !matches!(listener.wait(), Wait::Nothing | Wait::Over) {
        let line = text::decode(lines.take().ok()??);
        L::redact(&line);
        match (text::trim(&line), listener.wait()) {
            ("", Wait::Reading) => listener.lull(Lull::Awaited),
            ("", Wait::Tick { .. }) => listener.lull(Lull::TimeUp { is_idle: true }),
            (line, _) => listener.hear(line.into()),
        }
    }
    Some(())
}

/// Plays `showdown example randomizer` with this on its stdin.
pub fn guest<G: Game>(input: &[u8]) -> Result<()> {
    let name = String::from("randomizer");
    let code = Code::Builtin(name.clone());
    let bot = InProcess { word: name, code, args: Vec::new(), folder: ".".into() };
    let stdin = File::open(save("stdin", input)).expect("a scratch file");
    let stdout = File::create("/dev/null").expect("the null device");
    let mut guest = Guest::enter_on_files(stdin, stdout, &bot).expect("every game has one");
    G::play_as_guest(&mut guest).inspect_err(|why| assert_harmless(&error::explain(why)))
}
