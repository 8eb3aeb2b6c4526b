//! The stamps that betray an edit.

use std::fs::{self, Metadata};
use std::{path::Path, time::SystemTime};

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
