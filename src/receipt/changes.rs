//! Names the differences between a recorded tree and the files on disk.

use super::{
    fault::Detail,
    tree::{Entry, Files, Mode, ObjectId, blob_id},
};
use crate::files::MIB;
use std::{collections::HashMap, fs, path::Path};

/// Larger files are just called changed.
const LINE_END_CHECK_LIMIT: u64 = 16 * MIB;

pub fn all_changes(root: &Path, then: &Files, now: &Files) -> Vec<Detail> {
    let mut removed: HashMap<ObjectId, Vec<&String>> = HashMap::new();
    for (path, entry) in then.iter().rev().filter(|(path, _)| !now.contains_key(*path)) {
        removed.entry(entry.blob).or_default().push(path);
    }
    let mut changes = edits(root, then, now);
    for (path, entry) in now.iter().filter(|(path, _)| !then.contains_key(*path)) {
        changes.push(match removed.get_mut(&entry.blob).and_then(Vec::pop) {
            Some(old_path) => Detail::new(path, format!("renamed from {old_path}")),
            None => Detail::new(path, "added"),
        });
    }
    changes.extend(removed.into_values().flatten().map(|path| Detail::new(path, "removed")));
    changes.sort_by(|a, b| a.name.cmp(&b.name));
    changes
}

/// The changes to files that both trees hold.
pub fn edits(root: &Path, then: &Files, now: &Files) -> Vec<Detail> {
    let edit = |(path, old): (&String, &Entry)| {
        let new = now.get(path).filter(|new| *new != old)?;
        let note = match (old.mode, new.mode) {
            (Mode::Plain, Mode::Executable) if old.blob == new.blob => "made executable",
            (Mode::Executable, Mode::Plain) if old.blob == new.blob => "no longer executable",
            (before, after) if before == after && differs_by_line_ends(&root.join(path), old) => "line ends changed",
            _ => "changed",
        };
        Some(Detail::new(path, note))
    };
    then.iter().filter_map(edit).collect()
}

fn differs_by_line_ends(path: &Path, old: &Entry) -> bool {
    if !fs::symlink_metadata(path).is_ok_and(|file| file.is_file() && file.len() <= LINE_END_CHECK_LIMIT) {
        return false;
    }
    let Ok(content) = fs::read(path) else { return false };
    [&b"\n"[..], b"\r\n"].into_iter().any(|line_end| {
        let mut converted = Vec::with_capacity(content.len());
        for line in content.split_inclusive(|byte| *byte == b'\n') {
            match line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")) {
                Some(text) => converted.extend(text.iter().chain(line_end)),
                None => converted.extend_from_slice(line),
            }
        }
        blob_id(&converted) == old.blob
    })
}
