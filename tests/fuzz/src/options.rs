//! The values of options that have a syntax of their own.

use showdown_arena::Address;
use showdown_arena::invitations::parse_class_list;
use showdown_arena::time::Time;
use showdown_contest::stats::{Outcomes, Sprt};
use showdown_contest::tune::Param;
use showdown_net::bridge;

/// As `--param`, `--pairs`, `--deadline`, `--url`, `--server` and a class list.
pub fn option(bytes: &[u8]) {
    let word = String::from_utf8_lossy(bytes);
    if let Ok(param) = word.parse::<Param>() {
        for position in [0.0, param.position_of(param.start), 1.0] {
            assert!((param.min..=param.max).contains(&param.value_at(position)));
        }
    }
    if let Ok(time) = word.parse::<Time>() {
        assert_eq!(time.to_string().parse(), Ok(time));
    }
    if let Ok(address) = word.parse::<Address>() {
        assert_eq!(
            address.to_string().parse::<Address>().map(|it| it.to_string()),
            Ok(address.to_string())
        );
    }
    if let Ok(url) = bridge::Address::parse(&word).map(|address| address.websocket(4)) {
        assert!(bridge::Address::parse(&url).is_ok(), "{url}");
    }
    match parse_class_list(&word) {
        Ok(names) => names.iter().for_each(|name| crate::assert_harmless(&name.to_string())),
        Err(error) => crate::assert_harmless(&error),
    }
    if let Ok(pairs) = word.parse::<Outcomes>() {
        let figures = [pairs.elo(), pairs.elo_error(), Some(Sprt::new(0.0, 10.0).llr(pairs))];
        assert!(figures.into_iter().flatten().all(f64::is_finite));
    }
}
