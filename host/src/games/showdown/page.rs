//! What `page.js` needs to draw the duel.

use showdown_plugin_api::showdown::Command;

use super::Showdown;
use crate::page::{Frame, Illustration, Stage};
use crate::referee::Reply;

pub const ILLUSTRATION: Illustration<Showdown> = Illustration {
    stage: Stage { script: include_str!("page.js"), style: include_str!("page.css") },
    pose,
};

fn pose(game: &Showdown, replies: &[Reply<Command>], frame: &mut Frame) {
    let views = [0, 1].map(|seat| game.duel.view(seat));
    let was_played = !replies.is_empty() && !replies.iter().any(Reply::is_late);
    let seen = |seat: usize| views[1 - seat].heard().filter(|_| was_played);
    let deed = |seat| if replies.is_empty() { "" } else { game.deed(seat, replies).0 };
    frame.numbers("seen", [0, 1].map(|seat| seen(seat).map_or(0, |seen| seen as u32)));
    frame.words("deed", [0, 1].map(|seat| deed(seat).into()));
    frame.numbers("bullets", views.map(|view| view.me.bullets));
    frame.numbers("dodges", views.map(|view| view.me.dodges));
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::games::Rules;
    use crate::games::showdown::rules::Options;
    use crate::page::Film;
    use crate::referee::{Answer, Keys};

    #[test]
    fn a_game_without_an_illustration_shows_its_commentary_unstyled() {
        let mut game = Showdown::new(&Options {}, 2, Keys { seed: 0, index: 0 });
        let (mut film, names) = (Film::default(), ["Tuco".into(), "Blondie".into()]);
        let replies = [Command::Reload, Command::Dodge].map(|it| Answer::Move(it).into());
        (Illustration::PLAIN.pose)(&game, &[], &mut film.frame(0, &names));
        game.step(&replies);
        (Illustration::PLAIN.pose)(&game, &replies, &mut film.frame(1, &names));

        let text = "turn  Tuco                  Blondie\n   1  ●●···· reloads        ●····· dodges";
        assert_eq!(
            json!(film)["notes"],
            json!([{"turn": 1, "seat": null, "kind": "story", "text": text}])
        );
    }
}
