//! King of the hill, for any game. `docs/ladder.md` gives the rules and the file's format.

mod annex;
mod book;
mod owner;
mod ring;
mod standings;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub use book::FORMAT;
pub use owner::Owner;
pub use ring::{Bout, Ring};
pub use standings::{Outcome, Standings};

use annex::Annex;
use book::{Book, Champion};

use crate::entrant::Snapshot;
use crate::run::Terms;
use crate::store::{Access, Store};

pub const FOR_A_TITLE: i32 = 20;
pub const FOR_THE_LAST_TITLE: i32 = 200;

pub struct Ladder {
    store: Store,
    annex: Annex,
}

impl Ladder {
    pub fn open(path: &Path, access: Access) -> Result<Self> {
        let store = Store::open(path, &FORMAT, access)?;
        Ok(Self { annex: Annex::beside(store.path()), store })
    }

    /// All that the ladder keeps on the disk.
    pub fn files(&self) -> Vec<PathBuf> {
        self.store.files().into_iter().chain([self.annex.path().into()]).collect()
    }

    pub fn terms(&mut self) -> Result<Option<Terms>> {
        Book(self.store.read()?).terms()
    }

    /// Also lays out the champion's code and the records, where the standings say they are.
    pub fn standings(&mut self) -> Result<Standings> {
        let mut standings = Book(self.store.read()?).standings()?;
        self.annex.exhibit(&mut standings)?;
        Ok(standings)
    }

    pub fn award(&mut self, owner: &Owner, points: i32) -> Result<()> {
        let book = Book(self.store.write()?);
        book.pay(book.enrol(owner)?, points, "award")?;
        book.commit()
    }

    /// Gives false if the ladder was closed already, and then pays nothing.
    pub fn close(&mut self) -> Result<bool> {
        let book = Book(self.store.write()?);
        if book.is_closed()? {
            return Ok(false);
        }
        if let Some(champion) = book.champion()? {
            book.pay(champion.owner_id, FOR_THE_LAST_TITLE, "last title")?;
        }
        book.close()?;
        book.commit().map(|()| true)
    }

    /// Waits until the earlier challenges are over, and refuses one that the rules forbid.
    pub fn await_turn<'a>(&'a mut self, owner: &'a Owner) -> Result<Turn<'a>> {
        let book = Book(self.store.write()?);
        if book.is_closed()? {
            bail!("the ladder is closed\nhelp: begin another with a new --db");
        }
        let champion = book.champion()?;
        let owner_id = book.find(owner)?;
        if let Some(own) = champion.as_ref().filter(|it| Some(it.owner_id) == owner_id) {
            bail!(
                "nobody may challenge their own bot, and the champion {} belongs to {}\n\
                 help: wait until another owner has taken the title",
                own.name,
                own.owner,
            );
        }
        Ok(Turn { book, annex: &self.annex, owner, champion })
    }
}

/// One owner's hold on the ladder. It changes the ladder all at once, or, if dropped, not at all.
pub struct Turn<'a> {
    book: Book<'a>,
    annex: &'a Annex,
    owner: &'a Owner,
    champion: Option<Champion>,
}

impl Turn<'_> {
    pub fn terms(&self) -> Result<Option<Terms>> {
        self.book.terms()
    }

    pub fn champion(&self) -> Option<&Snapshot> {
        self.champion.as_ref().map(|champion| &champion.bot)
    }

    pub fn ring(&self) -> Result<Ring> {
        Ring::set_up(self.annex.ring())
    }

    /// Takes down how `bot` did, and crowns it if it came first or won.
    pub fn settle(self, terms: &Terms, bot: &Snapshot, bout: &Bout) -> Result<()> {
        let Self { book, .. } = self;
        let owner = book.enrol(self.owner)?;
        match self.champion.zip(bout.record.as_ref()) {
            None => {
                book.set_terms(terms)?;
                book.crown(owner, &bout.name, bot)?;
            }
            Some((champion, record)) => {
                let outcome = ring::outcome(record);
                book.add_challenge(owner, &bout.name, champion.id, outcome, record)?;
                if outcome == Outcome::Won {
                    book.pay(owner, FOR_A_TITLE, "title")?;
                    book.crown(owner, &bout.name, bot)?;
                }
            }
        }
        book.commit()
    }
}
