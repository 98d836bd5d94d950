//! Text from bots, made safe to show.

use std::borrow::Cow;

use unicode_width::UnicodeWidthStr;

const NAME_LIMIT: usize = 64;
const QUOTE_LIMIT: usize = 120;

/// Reads UTF-8, or else Latin-1, which is what old Windows editors save.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    match str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => (bytes.utf8_chunks())
            .flat_map(|chunk| {
                let rest = chunk.invalid().iter().copied().map(char::from);
                chunk.valid().chars().chain(rest)
            })
            .collect(),
    }
}

/// A line without the space, `\r` and byte order mark round it.
pub fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}')
}

/// One line in which nothing can steer a terminal or turn the text round.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '\t' => shown.push(' '),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200e}' | '\u{200f}' => {
                shown.extend(c.escape_unicode());
            }
            _ if c.is_control() => shown.extend(c.escape_debug()),
            _ => shown.push(c),
        }
    }
    shown
}

/// [`printable`] for each line.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}

/// A printable line of at most `limit` characters.
pub fn shorten(text: &str, limit: usize) -> String {
    let start: String = text.chars().take(limit + 1).collect();
    let shown = printable(&start);
    if shown.chars().count() <= limit {
        return shown;
    }
    shown.chars().take(limit - 1).chain(['…']).collect()
}

/// A bot's line, for quoting in a message.
pub fn quote(line: &str) -> String {
    format!("`{}`", shorten(line, QUOTE_LIMIT))
}

/// The name that a bot gave, or else `label`.
pub fn bot_name(given: &str, label: &str) -> String {
    let given = trim(given);
    shorten(if given.is_empty() { label } else { given }, NAME_LIMIT)
}

/// Like [`bot_name`], with room for the number that [`tell_apart`] may have added.
pub(crate) fn numbered_name(name: &str, label: &str) -> String {
    let is_number = |end: &str| end.strip_suffix(')').is_some_and(|it| it.parse::<u16>().is_ok());
    match name.rsplit_once(" (").filter(|(given, end)| !trim(given).is_empty() && is_number(end)) {
        Some((given, end)) => format!("{} ({}", bot_name(given, label), shorten(end, 6)),
        None => bot_name(name, label),
    }
}

/// Numbers each name that an earlier one already has.
pub fn tell_apart<'a>(names: impl IntoIterator<Item = &'a mut String>) {
    let mut taken = std::collections::HashSet::new();
    let mut last_numbers = std::collections::HashMap::new();
    for name in names {
        let given = name.clone();
        let number = last_numbers.entry(given.clone()).or_insert(1);
        while !taken.insert(name.clone()) {
            *number += 1;
            *name = format!("{given} ({number})");
        }
    }
}

/// How many wrong, missing, extra or swapped letters lie between two words, whatever their case.
pub fn typos(one: &str, other: &str) -> usize {
    strsim::osa_distance(&one.to_lowercase(), &other.to_lowercase())
}

/// Fills `text` up with spaces to `width` columns of a terminal.
pub fn pad(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Text that was made for a terminal, without its styles and its last newline.
pub fn unstyled(text: &str) -> String {
    anstream::adapter::strip_str(text.trim_end()).to_string()
}

/// Joins the parts that are not empty, with a blank line between them.
pub fn paragraphs(parts: &[&str]) -> String {
    let parts: Vec<_> = parts.iter().copied().filter(|part| !part.is_empty()).collect();
    parts.join("\n")
}

/// Words for a shell, in quotes where they need them.
pub fn shell_line<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    // It fails only on a zero byte, which no argument can hold.
    shlex::try_join(words).unwrap_or_default()
}

/// The same for a terminal or a page, when the words are a bot's or a user's.
pub fn printable_command(words: &[impl AsRef<str>]) -> String {
    printable(&shell_line(words.iter().map(AsRef::as_ref)))
}

/// A whole number with commas between the thousands.
pub fn thousands(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// A number and a noun that agrees with it.
pub fn count(number: impl Into<u64>, noun: &str) -> String {
    let number = number.into();
    let ending = match number {
        1 => "",
        _ if noun.ends_with("ch") => "es",
        _ => "s",
    };
    format!("{} {noun}{ending}", thousands(number))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn latin_1_and_utf_8_are_both_read() {
        assert_eq!(decode(b"Jos\xe9 \xe9\x95\xbf"), "José 长");
    }

    #[test]
    fn alike_names_get_numbers_that_are_free() {
        let mut names = ["n", "n (2)", "n", "n"].map(String::from);
        tell_apart(&mut names);
        assert_eq!(names, ["n", "n (2)", "n (3)", "n (4)"]);
    }

    #[test]
    fn thousands_have_commas() {
        assert_eq!([0, 999, 1000, 20_003_400].map(thousands), ["0", "999", "1,000", "20,003,400"]);
    }

    #[test]
    fn wide_characters_take_two_columns() {
        assert_eq!(pad("长江", 6), "长江  ");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn any_bytes_make_a_short_harmless_name(bytes: Vec<u8>) {
            let name = bot_name(&decode(&bytes), "label");
            prop_assert!((1..=NAME_LIMIT).contains(&name.chars().count()));
            prop_assert!(!name.chars().any(char::is_control));
            prop_assert_eq!(bot_name(&name, "label"), name);
        }
    }
}
