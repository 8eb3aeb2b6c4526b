//! Git's SHA-256 object ids, computed without git.

use super::sources::hex;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::{
    collections::BTreeMap,
    io::{self, Read},
};

pub type ObjectId = [u8; 32];

/// Entries by their `/`-separated paths.
pub type Files = BTreeMap<String, Entry>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Plain,
    Executable,
    Link,
}

impl Mode {
    fn octal(self) -> &'static str {
        match self {
            Self::Plain => "100644",
            Self::Executable => "100755",
            Self::Link => "120000",
        }
    }
}

/// Stored as `MODE ID`, the way `git ls-files --stage` starts its lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Entry {
    pub mode: Mode,
    pub blob: ObjectId,
}

impl From<Entry> for String {
    fn from(entry: Entry) -> Self {
        format!("{} {}", entry.mode.octal(), hex(&entry.blob))
    }
}

impl TryFrom<String> for Entry {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let parse = || {
            let (octal, digits) = text.split_once(' ').filter(|(_, digits)| digits.len() == 64)?;
            let mode = [Mode::Plain, Mode::Executable, Mode::Link].into_iter().find(|mode| mode.octal() == octal)?;
            let half = |range| u128::from_str_radix(digits.get(range)?, 16).ok().map(u128::to_be_bytes);
            Some(Self { mode, blob: [half(0..32)?, half(32..64)?].as_flattened().try_into().ok()? })
        };
        parse().ok_or("a file entry is not a mode and a SHA-256 id")
    }
}

fn object_hasher(kind: &str, length: u64) -> Sha256 {
    Sha256::new_with_prefix(format!("{kind} {length}\0"))
}

fn object_id(kind: &str, content: &[u8]) -> ObjectId {
    object_hasher(kind, content.len() as u64).chain_update(content).finalize().into()
}

pub fn blob_id(content: &[u8]) -> ObjectId {
    object_id("blob", content)
}

/// Hashes `length` bytes through `buffer`, so that memory does not grow with the file.
pub fn streamed_blob_id(mut content: impl Read, length: u64, buffer: &mut [u8]) -> io::Result<ObjectId> {
    let mut hasher = object_hasher("blob", length);
    let mut left = length;
    while left > 0 {
        let size = left.min(buffer.len() as u64);
        let chunk = &mut buffer[..size as usize];
        content.read_exact(chunk)?;
        hasher.update(chunk);
        left -= size;
    }
    Ok(hasher.finalize().into())
}

/// The id that `git write-tree` gives these files, in hexadecimal.
pub fn tree_id(files: &Files) -> String {
    // Git sorts a folder as if its name ended in `/`, which is how whole paths sort already.
    let mut folders = OpenFolders::default();
    for (path, entry) in files {
        let mut parts = path.split('/');
        let name = parts.next_back().unwrap_or_default();
        let shared = folders.nested.iter().zip(parts.clone()).take_while(|((open, _), part)| open == part).count();
        folders.close_down_to(shared);
        folders.nested.extend(parts.skip(shared).map(|part| (part, Vec::new())));
        folders.add(entry.mode.octal(), name, &entry.blob);
    }
    folders.close_down_to(0);
    hex(&object_id("tree", &folders.root))
}

/// The unfinished tree objects from the root down to the current file.
#[derive(Default)]
struct OpenFolders<'a> {
    root: Vec<u8>,
    nested: Vec<(&'a str, Vec<u8>)>,
}

impl OpenFolders<'_> {
    fn add(&mut self, mode: &str, name: &str, id: &ObjectId) {
        let innermost = self.nested.last_mut().map_or(&mut self.root, |(_, content)| content);
        for piece in [mode.as_bytes(), b" ", name.as_bytes(), b"\0", id] {
            innermost.extend_from_slice(piece);
        }
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.nested.len() > depth
            && let Some((name, content)) = self.nested.pop()
        {
            self.add("40000", name, &object_id("tree", &content));
        }
    }
}
