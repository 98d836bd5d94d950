//! A map as a person draws it: a line for each row.

use std::str::FromStr;

use super::{LONGEST_SIDE, Map};
use crate::text;

const LEGEND: &str = "a tile is . (land), # (mountain), A to H (generals) or a number (city)";

enum Tile {
    Land,
    Mountain,
    General(usize),
    City(u32),
}

impl FromStr for Map {
    type Err = String;

    fn from_str(drawing: &str) -> Result<Self, String> {
        let mut map = Self::default();
        let drawing = drawing.replace("\r\n", "\n");
        for (number, line) in (1..).zip(drawing.split(['\n', '\r']).map(text::trim)) {
            if !line.is_empty() {
                map.add_row(line).map_err(|wrong| format!("line {number}: {wrong}"))?;
            }
        }
        if let Some(missing) = map.generals.iter().position(Option::is_none) {
            return Err(format!("it has no general {}", char::from(b'A' + missing as u8)));
        }
        map.check().map(|()| map)
    }
}

impl Map {
    fn add_row(&mut self, mut line: &str) -> Result<(), String> {
        let (first, mut width) = (self.area(), 0);
        while let Some(tile) = next_tile(&mut line)? {
            if width.max(self.height) == LONGEST_SIDE {
                return Err(format!("a side has at most {LONGEST_SIDE} tiles"));
            }
            self.place(tile, first + width)?;
            width += 1;
        }
        if self.height > 0 && width != self.width {
            return Err(format!("it has {width} tiles, and the first row {}", self.width));
        }
        (self.width, self.height) = (width, self.height + 1);
        Ok(())
    }

    fn place(&mut self, tile: Tile, at: usize) -> Result<(), String> {
        match tile {
            Tile::Land => {}
            Tile::Mountain => self.mountains.push(at),
            Tile::City(army) => self.cities.push((at, army)),
            Tile::General(seat) => {
                self.generals.resize(self.generals.len().max(seat + 1), None);
                if self.generals[seat].replace(at).is_some() {
                    return Err(format!("there is a second {}", char::from(b'A' + seat as u8)));
                }
            }
        }
        Ok(())
    }
}

/// Takes a tile off the front of `row`. Only two numbers need a space between them.
fn next_tile(row: &mut &str) -> Result<Option<Tile>, String> {
    let rest = row.trim_start();
    let digits = rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len());
    let (word, after) = rest.split_at(rest.ceil_char_boundary(digits.max(1)));
    *row = after;
    Ok(Some(match word.as_bytes() {
        [] => return Ok(None),
        b"." => Tile::Land,
        b"#" => Tile::Mountain,
        &[letter @ (b'A'..=b'H' | b'a'..=b'h')] => {
            Tile::General(usize::from(letter.to_ascii_uppercase() - b'A'))
        }
        _ => Tile::City(
            word.parse().map_err(|_| format!("{} is no tile; {LEGEND}", text::quote(word)))?,
        ),
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn spaces_are_needed_only_between_numbers() {
        let expected = Map {
            width: 3,
            height: 2,
            generals: vec![Some(5), Some(0)],
            mountains: vec![1],
            cities: vec![(3, 40), (4, 7)],
            ..Map::default()
        };
        assert_eq!("B # .\n40 7 A\n".parse(), Ok(expected.clone()));
        assert_eq!("\u{feff}B#.\r\n\r\n40 7a".parse(), Ok(expected));
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (drawing, wrong) in [
            ("A.\n\n.B.", "line 3: it has 3 tiles, and the first row 2"),
            ("A.\r\n山B", "line 2: `山` is no tile"),
            ("AAB", "line 1: there is a second A"),
            ("A.C", "it has no general B"),
            ("A..", "it has 1 general"),
            ("A 2000000000 B", "its armies add up to over 1,000,000,000"),
        ] {
            assert!(drawing.parse::<Map>().unwrap_err().starts_with(wrong), "{drawing}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn what_is_read_has_each_mountain(drawing in "A[.#]{2}\n([.#.#9é ]{3}\n){0,2}B[.#]{2}") {
            if let Ok(map) = drawing.parse::<Map>() {
                prop_assert_eq!(map.mountains.len(), drawing.matches('#').count());
            }
        }
    }
}
