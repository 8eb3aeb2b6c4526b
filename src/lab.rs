//! Experiments on kernels. No part of the product.

use std::cell::RefCell;

thread_local! {
    /// The pipelines that this thread has asked for, by shader and id.
    pub static USED: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

pub(crate) fn id(shader: &str, key: &[u8]) -> String {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(key);
    format!("{}-{:08x}", shader.rsplit('/').next().unwrap_or(shader).trim_end_matches(".wgsl"), hash as u32)
}

pub(crate) fn dump(name: String, bytes: impl FnOnce() -> Vec<u8>) {
    if let Some(folder) = std::env::var_os("GLASS_DUMP") {
        drop(std::fs::write(std::path::Path::new(&folder).join(name), bytes()));
    }
}

pub(crate) fn shader_on_disk(path: &str) -> Option<String> {
    std::fs::read_to_string(std::path::Path::new(&std::env::var_os("GLASS_SHADERS")?).join(path)).ok()
}

/// Microseconds, calls and microseconds of CPU: modules, pipelines, uploads, read-backs, whole cases, rendering.
pub static SPENT: [[std::sync::atomic::AtomicU64; 3]; 6] =
    [const { [const { std::sync::atomic::AtomicU64::new(0) }; 3] }; 6];

pub struct Timer(usize, std::time::Instant, u64);

fn cpu() -> u64 {
    unsafe extern "C" {
        safe fn clock_gettime(clock: i32, time: &mut [u64; 2]) -> i32;
    }
    let mut time = [0; 2];
    if VERBOSE.load(std::sync::atomic::Ordering::Relaxed) {
        clock_gettime(3, &mut time);
    }
    time[0] * 1_000_000 + time[1] / 1000
}

pub fn timer(kind: usize) -> Timer {
    Timer(kind, std::time::Instant::now(), cpu())
}

thread_local! {
    /// Microseconds of each kind on this thread.
    pub static MINE: RefCell<[u64; 6]> = const { RefCell::new([0; 6]) };
}

pub static VERBOSE: std::sync::atomic::AtomicBool = std::sync::atomic::AtomicBool::new(false);

pub fn phase(name: &str) {
    static START: std::sync::LazyLock<std::time::Instant> = std::sync::LazyLock::new(std::time::Instant::now);
    if VERBOSE.load(std::sync::atomic::Ordering::Relaxed) {
        let stat = std::fs::read_to_string("/proc/self/stat").unwrap_or_default();
        let ticks = Vec::from_iter(stat.split(' ').skip(13).take(2));
        println!("PHASE {name} {:?} user, system {ticks:?} {SPENT:?}", START.elapsed());
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        MINE.with_borrow_mut(|mine| mine[self.0] += self.1.elapsed().as_micros() as u64);
        SPENT[self.0][0].fetch_add(self.1.elapsed().as_micros() as u64, std::sync::atomic::Ordering::Relaxed);
        SPENT[self.0][2].fetch_add(cpu() - self.2, std::sync::atomic::Ordering::Relaxed);
        SPENT[self.0][1].fetch_add(1, std::sync::atomic::Ordering::Relaxed);
    }
}
