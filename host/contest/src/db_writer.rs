//! Stores results on a thread of its own, so that no job waits for the disk.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, SyncSender};
use std::thread::JoinHandle;
use std::time::Duration;

use anyhow::Result;
use showdown_core::record::RecordFile;

/// The run waits when so many results do.
const BACKLOG: usize = 1024;
const PAUSE: Duration = Duration::from_millis(100);

pub struct DbWriter<Database, Row> {
    rows: SyncSender<Row>,
    thread: JoinHandle<Result<Database>>,
}

/// What the writer does after a commit.
pub enum Pace {
    GoOn,
    Pause,
}

impl<Database: Send + 'static, Row: Send + 'static> DbWriter<Database, Row> {
    /// `records` is synced before each commit, so the database has no match that it lacks.
    pub fn start(
        mut database: Database,
        records: Option<&RecordFile>,
        commit: impl Fn(&mut Database, &[Row]) -> Result<Pace> + Send + 'static,
    ) -> Result<Self> {
        let records = records.map(RecordFile::try_clone).transpose()?;
        let (rows, receiver) = mpsc::sync_channel(BACKLOG);
        let thread = std::thread::Builder::new().spawn(move || {
            while let Ok(first) = receiver.recv() {
                // All that came during the last commit goes into one.
                let batch: Vec<_> =
                    [first].into_iter().chain(receiver.try_iter().take(BACKLOG)).collect();
                records.iter().try_for_each(RecordFile::sync)?;
                if let Pace::Pause = commit(&mut database, &batch)? {
                    std::thread::park_timeout(PAUSE);
                }
            }
            Ok(database)
        })?;
        Ok(Self { rows, thread })
    }

    /// Breaks if the writer has failed. [`finish`](Self::finish) then says why.
    pub fn write(&self, row: Row) -> ControlFlow<()> {
        self.rows.send(row).map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    /// Waits until all is stored.
    pub fn finish(self) -> Result<Database> {
        drop(self.rows);
        self.thread.thread().unpark();
        self.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }
}
