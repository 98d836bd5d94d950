//! What the server prints and records. A reader that stalls must not stop the games.

use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

use super::lock;
use crate::error::explain;
use crate::record::{Record, RecordFile};
use crate::report;
use crate::text::count;

/// Further lines are lost until these are read.
const UNREAD_LINES: usize = 1000;

pub struct Journal {
    lines: SyncSender<String>,
    file: Option<Arc<Mutex<RecordFile>>>,
}

impl Journal {
    pub fn new(file: Option<RecordFile>) -> Self {
        let (lines, unread) = sync_channel::<String>(UNREAD_LINES);
        std::thread::spawn(move || unread.iter().try_for_each(|line| report::print(&line)));
        Self { lines, file: file.map(|file| Arc::new(file.into())) }
    }

    pub fn say(&self, lines: String) {
        let _ = self.lines.try_send(lines);
    }

    pub async fn keep(&self, record: Record) {
        self.say(summary(&record));
        if let Some(file) = self.file.clone() {
            let append = move || {
                let appended = lock(&file).append(&[record]);
                appended.unwrap_or_else(|error| report::warn(&explain(&error)));
            };
            let _ = tokio::task::spawn_blocking(append).await;
        }
    }
}

fn summary(Record { result, .. }: &Record) -> String {
    let winners: Vec<_> = result.winners.iter().map(|seat| &*result.players[seat].name).collect();
    let mut lines = format!(
        "Game {} won by {} after {} ({})\n",
        result.index,
        if winners.is_empty() { "nobody".into() } else { winners.join(" and ") },
        count(result.turns, "tick"),
        result.reason.as_deref().unwrap_or_default(),
    );
    for player in &result.players {
        let describe = |fault| report::describe_fault(&player.name, fault, "", "tick");
        lines.extend(player.faults.iter().map(describe));
    }
    lines
}
