//! What a run holds while it goes on, from `/proc`.

use std::fs;
use std::path::Path;

use showdown_tests::TestDir;

/// Results wait behind a slow match, up to 4 MB for each of 8 jobs, and the allocator keeps that room.
const WAITING_KIB: usize = 8 * 4096;
/// Each metric, by how much it may grow in every quarter of a run, and by how much once. They vary
/// with what the bots are doing.
const METRICS: [(&str, usize, usize); 3] =
    [("KiB", 2048, WAITING_KIB), ("descriptors", 4, 16), ("processes", 4, 16)];

/// The memory and descriptors of the referee's largest process, and the processes with the bots.
pub type Sample = [usize; METRICS.len()];

pub fn sample(dir: &TestDir) -> Sample {
    let processes = dir.processes();
    let usages = processes.iter().filter_map(|entry| referee_usage(entry));
    let most = usages.fold((0, 0), |most, one| (one.0.max(most.0), one.1.max(most.1)));
    [most.0, most.1, processes.len()]
}

fn referee_usage(entry: &Path) -> Option<(usize, usize)> {
    let status = fs::read_to_string(entry.join("status")).ok()?;
    let resident = status.strip_prefix("Name:\tshowdown\n")?.split_once("VmRSS:")?.1;
    let descriptors = fs::read_dir(entry.join("fd")).ok()?.count();
    Some((resident.split_whitespace().next()?.parse().ok()?, descriptors))
}

/// Each metric's median in each quarter of a run but the first.
pub struct Growth([[usize; 3]; METRICS.len()]);

impl Growth {
    pub fn of(samples: &[Sample]) -> Self {
        let quarter = samples.len() / 4;
        assert!(quarter > 0, "the run was too short to show a leak");
        let median = |metric: usize, start: usize| {
            let mut values =
                Vec::from_iter(samples[start..][..quarter].iter().map(|it| it[metric]));
            *values.select_nth_unstable(quarter / 2).1
        };
        Self(std::array::from_fn(|metric| [1, 2, 3].map(|it| median(metric, it * quarter))))
    }

    pub fn is_leak(&self) -> bool {
        let mut metrics = self.0.iter().zip(METRICS);
        metrics.any(|(&[early, middle, late], (_, steadily, once))| {
            early == 0
                || late > early + once
                || middle > early + steadily && late > middle + steadily
        })
    }

    pub fn text(&self) -> String {
        let metrics = self.0.iter().zip(METRICS);
        let texts = metrics.map(|(medians, (name, ..))| format!("{medians:?} {name}"));
        Vec::from_iter(texts).join(", ")
    }
}
