//! The process behind the pipes: this one's own child, or that of a fork server.

use std::process::ExitStatus;
use std::sync::Arc;
use std::time::Duration;

use tokio::process::Child;

use crate::context::Reaper;
use crate::fork_server::ForkServer;
use crate::sys::{self, Pid};

/// How long a watching launcher gets to end the processes below it.
pub const WATCHER_TIME: Duration = Duration::from_secs(5);

pub enum Process {
    Spawned { child: Child, pid: Pid, is_watched: bool, reaper: Reaper },
    Forked { server: Arc<ForkServer>, status: Option<ExitStatus> },
}

impl Process {
    /// It may be cancelled.
    pub async fn wait(&mut self) -> ExitStatus {
        match self {
            Self::Spawned { child, .. } => child.wait().await.unwrap_or_default(),
            Self::Forked { status: Some(status), .. } => *status,
            Self::Forked { server, status } => *status.insert(server.wait().await),
        }
    }

    pub fn try_wait(&mut self) -> Option<ExitStatus> {
        match self {
            Self::Spawned { child, .. } => child.try_wait().ok().flatten(),
            Self::Forked { server, status } => {
                *status = status.or_else(|| server.try_wait());
                *status
            }
        }
    }

    /// Ends it and its process group. Closing stdout asks a watching launcher to do that.
    pub async fn kill(&mut self, close_stdout: impl FnOnce()) {
        match self {
            Self::Spawned { child, pid, is_watched, .. } => {
                if *is_watched {
                    close_stdout();
                    let _ = tokio::time::timeout(WATCHER_TIME, child.wait()).await;
                }
                sys::kill_group(*pid);
                // It may have moved to another group.
                let _ = child.kill().await;
            }
            Self::Forked { server, .. } => server.kill_child(),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Self::Spawned { pid, reaper, .. } = self {
            reaper.forget(*pid);
        }
    }
}
