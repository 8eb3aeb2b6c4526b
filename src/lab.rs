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
