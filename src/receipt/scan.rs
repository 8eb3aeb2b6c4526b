//! Finds and hashes the files in scope, refusing any that another checkout could not reproduce.

use super::{
    POLICY_PATH,
    fault::{AtPath, Kind, Result},
    scope::Scope,
    stamp::Stamp,
    tree::{Entry, Files, Mode, blob_id, streamed_blob_id, tree_id},
};
use crate::files::{MIB, read_text};
use rayon::prelude::*;
use std::{
    collections::HashMap,
    fs::{self, File, Metadata},
    io,
    path::{Component, MAIN_SEPARATOR, Path},
};
use walkdir::WalkDir;

const READ_BUFFER_BYTES: usize = 128 << 10;

pub struct Snapshot {
    pub files: Files,
    /// In the order of `files`.
    pub stamps: Vec<Stamp>,
    pub tree: String,
}

struct Found {
    path: String,
    is_link: bool,
}

/// `root` is canonical.
pub fn scan(root: &Path, scope: &Scope) -> Result<Snapshot> {
    let mut found = walk(root, scope)?;
    if found.is_empty() {
        return Err(Kind::BadInput.at(POLICY_PATH, "the scope is empty: `include` and `exclude` leave no file"));
    }
    found.par_sort_unstable_by(|a, b| a.path.cmp(&b.path));
    let hash = |buffer: &mut Vec<u8>, file: &Found| {
        let path = Path::new(&file.path);
        if file.is_link { hash_link(root, path) } else { hash_file(&root.join(path), buffer) }.at(path)
    };
    let (collision, hashed) = rayon::join(
        || refuse_case_collisions(&found),
        || found.par_iter().map_init(|| vec![0; READ_BUFFER_BYTES], hash).collect::<Result<(Vec<_>, Vec<_>)>>(),
    );
    collision?;
    let (entries, stamps) = hashed?;
    let files = found.into_iter().map(|file| file.path).zip(entries).collect();
    Ok(Snapshot { tree: tree_id(&files), files, stamps })
}

fn walk(root: &Path, scope: &Scope) -> Result<Vec<Found>> {
    let mut found = Vec::new();
    let mut entries = WalkDir::new(root).min_depth(1).into_iter();
    while let Some(entry) = entries.next() {
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let inside = error.path().and_then(|path| path.strip_prefix(root).ok());
                if inside.is_some_and(|folder| !scope.may_cover_inside(folder)) {
                    continue;
                }
                return Err(Kind::BadInput.fault(error));
            }
        };
        let (path, file_type) = (entry.relative_path(), entry.file_type());
        if file_type.is_dir() {
            if !scope.may_cover_inside(path) {
                entries.skip_current_dir();
            }
            continue;
        }
        if entry.file_name() == ".gitmodules" {
            refuse_unfetched_submodules(root, path, scope)?;
        }
        let is_link = file_type.is_symlink();
        if !scope.covers(path) {
            if is_link && scope.names_inside(path) {
                return Err(Kind::BadInput.at(path, "the scope reaches through this link; include its target instead"));
            }
            continue;
        }
        if !is_link && !file_type.is_file() {
            return Err(Kind::BadInput.at(path, "a special file is in scope; remove or exclude it"));
        }
        let name = path.to_str().ok_or("the name is not UTF-8; rename or exclude it").at(path)?;
        found.push(Found { path: name.replace(MAIN_SEPARATOR, "/"), is_link });
    }
    Ok(found)
}

/// Git leaves an empty folder for a submodule that was not fetched.
fn refuse_unfetched_submodules(root: &Path, gitmodules: &Path, scope: &Scope) -> Result<()> {
    let text = read_text(&root.join(gitmodules), MIB).at(gitmodules)?;
    let settings = text.lines().filter_map(|line| line.split_once('='));
    for (_, value) in settings.filter(|(key, _)| key.trim() == "path") {
        let folder = gitmodules.with_file_name(value.trim().trim_matches('"'));
        let is_empty = fs::read_dir(root.join(&folder)).is_ok_and(|mut entries| entries.next().is_none());
        if is_empty && scope.may_cover_inside(&folder) {
            let remedy = "run `git submodule update --init --recursive`, or exclude it";
            return Err(Kind::BadInput.at(folder, format!("this submodule was not fetched; {remedy}")));
        }
    }
    Ok(())
}

fn refuse_case_collisions(found: &[Found]) -> Result<()> {
    let mut spellings = HashMap::with_capacity(found.len());
    for Found { path, .. } in found {
        let folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        for name in [path.as_str()].into_iter().chain(folders) {
            match spellings.insert(name.to_lowercase(), name) {
                None => {}
                Some(same) if same == name => break,
                Some(other) => {
                    let message = format!("differs from {other} only by case, so macOS and Windows cannot hold both");
                    return Err(Kind::BadInput.at(name, message));
                }
            }
        }
    }
    Ok(())
}

fn hash_file(path: &Path, buffer: &mut [u8]) -> io::Result<(Entry, Stamp)> {
    let file = File::open(path)?;
    let metadata = file.metadata()?;
    let blob = streamed_blob_id(file, metadata.len(), buffer)?;
    let mode = if owner_may_execute(&metadata) { Mode::Executable } else { Mode::Plain };
    Ok((Entry { mode, blob }, Stamp::of(&metadata)))
}

#[cfg(unix)]
fn owner_may_execute(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::mode(metadata) & 0o100 != 0
}

#[cfg(not(unix))]
fn owner_may_execute(_: &Metadata) -> bool {
    false
}

fn hash_link(root: &Path, path: &Path) -> io::Result<(Entry, Stamp)> {
    let link = root.join(path);
    let stamp = Stamp::of(&fs::symlink_metadata(&link)?);
    let target = fs::read_link(&link)?;
    let depth = path.with_file_name(&target).components().try_fold(0usize, |depth, part| match part {
        Component::Normal(_) => Some(depth + 1),
        Component::CurDir => Some(depth),
        Component::ParentDir => depth.checked_sub(1),
        Component::RootDir | Component::Prefix(_) => None,
    });
    // The text alone misses a way out through a second link.
    if depth.is_none() || link.canonicalize().is_ok_and(|resolved| !resolved.starts_with(root)) {
        return Err(io::Error::other(format!("a link out of the tree, to {}; remove or exclude it", target.display())));
    }
    Ok((Entry { mode: Mode::Link, blob: blob_id(target.as_os_str().as_encoded_bytes()) }, stamp))
}
