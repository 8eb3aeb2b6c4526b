//! The digest of everything that the binary is built from. The build script compiles this file too.

use sha2::{Digest, Sha256};
use std::{fs, io, path::Path};
use walkdir::WalkDir;

pub const BUILD_INPUTS: [&str; 5] = ["src", "shaders", "specs", "build.rs", "Cargo.lock"];

/// Hashes names and contents only: a copy of the tree with other times or modes gives the same digest.
pub fn digest(root: &Path) -> io::Result<String> {
    let mut hasher = Sha256::new();
    for input in BUILD_INPUTS.into_iter().filter(|input| root.join(input).exists()) {
        for entry in WalkDir::new(root.join(input)).sort_by_file_name() {
            let entry = entry?;
            if !entry.path().is_file() {
                continue;
            }
            for part in entry.path().strip_prefix(root).map_err(io::Error::other)? {
                hasher.update(b"/");
                hasher.update(part.as_encoded_bytes());
            }
            hasher.update(b"\0");
            hasher.update(Sha256::digest(fs::read(entry.path())?));
        }
    }
    Ok(hex(&hasher.finalize()))
}

pub fn hex(bytes: &[u8]) -> String {
    let digits = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}
