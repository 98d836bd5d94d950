//! Where people reach an arena's website.

use std::fmt;
use std::net::IpAddr;
use std::str::FromStr;

use hyper::Uri;

/// A scheme, a host and perhaps a port. The site's links begin at the top, so it has no path.
#[derive(Clone, Debug)]
pub struct Address {
    pub is_secure: bool,
    /// In lower case.
    authority: String,
    host: String,
    port: Option<u16>,
}

impl Address {
    pub(crate) fn authority(&self) -> &str {
        &self.authority
    }

    pub(crate) fn host_and_port(&self) -> (&str, u16) {
        (&self.host, self.port.unwrap_or(if self.is_secure { 443 } else { 80 }))
    }

    /// Whether a token that is sent there could be read on its way.
    pub fn is_exposed(&self) -> bool {
        let is_loopback =
            self.host == "localhost" || self.host.parse().is_ok_and(|it: IpAddr| it.is_loopback());
        !self.is_secure && !is_loopback
    }
}

/// An error does not quote the word, which may be a link with a token.
impl FromStr for Address {
    type Err = &'static str;

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let uri: Uri = word.trim().to_ascii_lowercase().parse().ok()?;
            let is_secure =
                uri.scheme_str().filter(|it| ["http", "https"].contains(it))? == "https";
            let authority =
                uri.authority().filter(|it| !it.host().is_empty() && !it.as_str().contains('@'))?;
            let (host, port) = (authority.host(), authority.port_u16());
            let is_plain = uri.path() == "/" && !word.contains(['?', '#']);
            let is_port_valid = port.is_some_and(|port| port > 0) || host == authority.as_str();
            (is_plain && is_port_valid).then(|| Self {
                is_secure,
                authority: authority.to_string(),
                host: host.trim_matches(['[', ']']).into(),
                port,
            })
        };
        parse().ok_or("give the site's address without a path, such as https://arena.example.org")
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "http{}://{}", if self.is_secure { "s" } else { "" }, self.authority)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_a_scheme_a_host_and_a_port() {
        for (word, shown, place, is_exposed) in [
            (
                "HTTPS://Arena.Example.org/",
                "https://arena.example.org",
                ("arena.example.org", 443),
                false,
            ),
            ("http://[::1]:8080", "http://[::1]:8080", ("::1", 8080), false),
            ("http://192.0.2.7", "http://192.0.2.7", ("192.0.2.7", 80), true),
        ] {
            let address: Address = word.parse().unwrap();
            assert_eq!(
                (&*address.to_string(), address.host_and_port(), address.is_exposed()),
                (shown, place, is_exposed)
            );
        }
        for word in [
            "host:80",
            "ftp://host",
            "http://a@host",
            "http://host/a",
            "http://host/#a",
            "http://host:0",
            "http://host:99999",
        ] {
            assert!(word.parse::<Address>().is_err(), "{word}");
        }
    }
}
