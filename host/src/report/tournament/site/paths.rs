//! Where each page of a site lies.

use std::collections::{HashMap, HashSet};

use showdown_contest::tournament::{Standings, Status};

pub const INDEX: &str = "index.html";
pub const ENTRANTS: &str = "entrants";
pub const MATCHES: &str = "matches";

/// Two of them and a number make the name of a match's file.
const LONGEST_STEM: usize = 80;

/// Paths start from the site's folder. They are made of the entrants' ids, so that a link still
/// holds after an update has changed the ranks.
pub struct Paths {
    /// By id.
    stems: HashMap<String, String>,
}

impl Paths {
    pub fn of(standings: &Standings) -> Self {
        let mut submissions = Vec::from_iter(&standings.submissions);
        submissions.sort_by_key(|it| (matches!(it.status, Status::Skipped { .. }), &it.bot));
        let (mut stems, mut taken) = (HashMap::new(), HashSet::new());
        let mut last_numbers = HashMap::new();
        for submission in submissions {
            let plain = stem(&submission.bot);
            let (mut stem, number) =
                (plain.clone(), last_numbers.entry(plain.clone()).or_insert(1));
            while !taken.insert(stem.clone()) {
                *number += 1;
                stem = format!("{plain}-{number}");
            }
            stems.insert(submission.bot.clone(), stem);
        }
        Self { stems }
    }

    pub fn entrant(&self, bot: &str) -> String {
        format!("{ENTRANTS}/{}.html", self.stems[bot])
    }

    /// `bots` are by seat, and `number` tells their matches apart. No stem has a `_`.
    pub fn of_match(&self, bots: [&str; 2], number: usize) -> String {
        let [first, second] = bots.map(|bot| &self.stems[bot]);
        format!("{MATCHES}/{first}_vs_{second}_{number}.html")
    }
}

/// Only small letters, digits and `-`, so that it means the same to any file system and in a URL.
fn stem(id: &str) -> String {
    let id = id.to_lowercase();
    let words = id.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    let joined = words.collect::<Vec<_>>().join("-");
    match &joined[..joined.floor_char_boundary(LONGEST_STEM)] {
        "" => "bot".into(),
        stem => stem.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stem_is_harmless_as_a_file_name_and_in_a_link() {
        for (id, expected) in [
            ("Zoë O'Neil (7001)", "zoë-o-neil-7001"),
            ("../../.git/a_b?c#d%2e", "git-a-b-c-d-2e"),
            ("李 雷", "李-雷"),
            ("..", "bot"),
        ] {
            assert_eq!(stem(id), expected);
        }
        assert_eq!(stem(&"李".repeat(100)), "李".repeat(26));
    }
}
