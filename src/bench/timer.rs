//! Repeated measurements, the same way for glass and for its peers.

use parking_lot::Mutex;
use std::time::{Duration, Instant};

/// An idle card drops its clocks, and needs this much work to raise them again.
const COLD_WARM_UP: Duration = Duration::from_millis(400);
const WARM_UP: Duration = Duration::from_millis(10);
const COOLS_AFTER: Duration = Duration::from_millis(500);
/// The samples take about this long, within the bounds on their number.
const SAMPLING: Duration = Duration::from_millis(20);
const FEWEST_SAMPLES: usize = 5;
pub const MOST_SAMPLES: usize = 101;

static LAST_WORK: Mutex<Option<Instant>> = Mutex::new(None);

/// Times in microseconds.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub median: f64,
    /// The distance between the quartiles, as a share of the median.
    pub spread: f64,
    pub p99: f64,
}

impl Timing {
    pub fn of(mut samples: Vec<f64>) -> Self {
        samples.sort_by(f64::total_cmp);
        let at = |share: f64| samples[((samples.len() - 1) as f64 * share).round() as usize];
        Self { median: at(0.5), spread: (at(0.75) - at(0.25)) / at(0.5).max(f64::MIN_POSITIVE), p99: at(0.99) }
    }
}

/// Warms up and measures. `sample(count)` runs the work `count` times back to back, and returns each run's time.
pub fn measure<E>(mut sample: impl FnMut(usize) -> Result<Vec<f64>, E>) -> Result<Timing, E> {
    let mut last_work = LAST_WORK.lock();
    // The first run also loads modules and clears buffers.
    sample(1)?;
    let is_warm = last_work.is_some_and(|last| last.elapsed() < COOLS_AFTER);
    let (start, mut count) = (Instant::now(), 1);
    loop {
        let round = Instant::now();
        sample(count)?;
        count =
            (SAMPLING.div_duration_f64(round.elapsed() / count as u32) as usize).clamp(FEWEST_SAMPLES, MOST_SAMPLES);
        if start.elapsed() >= if is_warm { WARM_UP } else { COLD_WARM_UP } {
            break;
        }
    }
    let timing = Timing::of(sample(count)?);
    *last_work = Some(Instant::now());
    Ok(timing)
}

/// The wall time of `work`, in microseconds.
pub fn wall_time<E>(work: impl FnOnce() -> Result<(), E>) -> Result<f64, E> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64() * 1e6)
}
