//! Bounded reads, writes that cannot leave half a file, and the stamps that betray an edit.

use super::fault::{Kind, Result};
use std::{
    fs::{self, Metadata},
    io::{self, Write},
    path::{Path, PathBuf},
    time::SystemTime,
};
use tempfile::NamedTempFile;

pub const MIB: u64 = 1 << 20;

pub fn read_text(path: &Path, limit: u64) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::Error::other(format!("larger than the limit of {} MiB", limit / MIB)));
    }
    decode(fs::read(path)?)
}

pub fn decode(bytes: Vec<u8>) -> io::Result<String> {
    let mut text = String::from_utf8(bytes).map_err(|_| io::Error::other("not UTF-8 text; save it as UTF-8"))?;
    if text.starts_with('\u{feff}') {
        text.remove(0);
    }
    Ok(text)
}

#[derive(Clone, Copy)]
pub enum Access {
    Owner = 0o600,
    Shared = 0o666,
}

/// Checks a set of files before any is created, so that a refusal leaves none behind.
pub fn refuse_existing(paths: &[&Path]) -> Result<()> {
    match paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        Some(path) => Err(Kind::BadInput.at(path, "already exists, and is never overwritten")),
        None => Ok(()),
    }
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, text: &str, access: Access) -> io::Result<()> {
    staged(path, text, access)?.persist_noclobber(path)?;
    Ok(())
}

/// Puts the whole new file in place, or leaves the old one as it was.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    staged(path, text, Access::Shared)?.persist(path)?;
    Ok(())
}

pub fn create_folder_of(path: &Path) -> io::Result<PathBuf> {
    let mut folder = std::path::absolute(path)?;
    folder.pop();
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

#[cfg_attr(not(unix), allow(unused))]
fn staged(path: &Path, text: &str, access: Access) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(access as u32));
    let mut file = builder.tempfile_in(create_folder_of(path)?)?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// Differs after any write to a file, even one that restores its bytes and, on Unix, its modification time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    pub modified: Option<SystemTime>,
    #[cfg(unix)]
    inode_changed: (i64, i64),
}

impl Stamp {
    pub fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode_changed: (metadata.ctime(), metadata.ctime_nsec()),
        }
    }

    pub fn at(path: &Path) -> Option<Self> {
        fs::metadata(path).ok().as_ref().map(Self::of)
    }
}
