//! Ends a run that cannot go on: a case has hung, or the device is lost or out of memory.

use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::sync::OnceLock;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

const LONGEST_NAP: Duration = Duration::from_secs(1);

pub struct Watchdog<'a> {
    /// Oldest first.
    running: Mutex<BTreeSet<(Instant, String)>>,
    stopped: OnceLock<()>,
    on_stop: &'a (dyn Fn(&str) + Sync),
}

impl Watchdog<'_> {
    /// Runs `work`, and calls `on_stop` at most once. Nothing can interrupt a kernel, so it should end the process.
    pub fn over<T>(limit: Duration, on_stop: &(dyn Fn(&str) + Sync), work: impl FnOnce(&Watchdog) -> T) -> T {
        let watchdog = &Watchdog { running: Mutex::default(), stopped: OnceLock::new(), on_stop };
        std::thread::scope(|scope| {
            let (_working, done) = mpsc::channel::<()>();
            scope.spawn(move || {
                while done.recv_timeout(limit.min(LONGEST_NAP)) == Err(RecvTimeoutError::Timeout) {
                    let overdue = watchdog.running.lock().first().filter(|(start, _)| start.elapsed() > limit).cloned();
                    if let Some((_, name)) = overdue {
                        let cause = format!("it has not ended after {limit:?}, so a kernel may have hung");
                        watchdog.stop(&name, &format!("{cause}. --timeout changes the limit"));
                    }
                }
            });
            work(watchdog)
        })
    }

    pub(super) fn timed<T>(&self, name: &str, work: impl FnOnce() -> T) -> T {
        let entry = (Instant::now(), name.to_string());
        self.running.lock().insert(entry.clone());
        let result = work();
        self.running.lock().remove(&entry);
        result
    }

    pub(super) fn stop(&self, name: &str, cause: &str) {
        self.stopped.get_or_init(|| {
            // The cases share one queue, so any of them may be at fault.
            let others = self
                .running
                .lock()
                .iter()
                .filter(|entry| entry.1 != name)
                .map(|entry| format!("\n  also running: {}", entry.1))
                .collect::<String>();
            (self.on_stop)(&format!("the run ended at {name}: {cause}{others}"));
        });
    }
}
