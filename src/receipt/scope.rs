//! Which paths a receipt covers.

use super::{
    POLICY_PATH, RECEIPTS_PATH, SIGNERS_PATH,
    fault::{AtPath, Kind, Result},
};
use globset::{GlobBuilder, GlobSet};
use serde::{Deserialize, Serialize};
use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
};

/// Changing whom to trust, or storing a receipt, must not call for another run.
const NEVER_IN_SCOPE: [&str; 4] = ["**/.git", POLICY_PATH, SIGNERS_PATH, RECEIPTS_PATH];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Globs {
    pub include: BTreeSet<String>,
    pub exclude: BTreeSet<String>,
}

pub struct Scope {
    pub globs: Globs,
    include: GlobSet,
    exclude: GlobSet,
    /// `exclude`, with `target/**` read as the folder `target`.
    excluded_folders: GlobSet,
    /// The part of each include glob before its first wildcard. No other folder is worth entering.
    stems: Vec<PathBuf>,
}

impl Scope {
    pub fn new(globs: Globs) -> Result<Self> {
        let stem = |glob: &str| glob.split('/').take_while(|part| !part.contains(['*', '?', '[', '{', '\\'])).collect();
        let excludes = || globs.exclude.iter().map(String::as_str).chain(NEVER_IN_SCOPE);
        Ok(Self {
            include: compile(globs.include.iter().map(String::as_str))?,
            exclude: compile(excludes())?,
            excluded_folders: compile(excludes().map(|glob| trim(glob).trim_end_matches("/**")))?,
            stems: globs.include.iter().map(|glob| stem(trim(glob))).collect(),
            globs,
        })
    }

    /// `path` is relative to the project's root.
    pub fn covers(&self, path: &Path) -> bool {
        self.include.is_match(path) && !self.exclude.is_match(path)
    }

    pub fn may_cover_inside(&self, folder: &Path) -> bool {
        !self.excluded_folders.is_match(folder)
            && self.stems.iter().any(|stem| stem.starts_with(folder) || folder.starts_with(stem))
    }

    /// Whether an include glob spells out a path below this one.
    pub fn names_inside(&self, folder: &Path) -> bool {
        !self.excluded_folders.is_match(folder) && self.stems.iter().any(|stem| stem.starts_with(folder))
    }

    /// For a path as the user gave it, which need not exist yet. `root` is canonical.
    pub fn covers_given(&self, root: &Path, path: &Path) -> bool {
        let path = root.join(path);
        let resolved = path.ancestors().find_map(|existing| {
            let rest = path.strip_prefix(existing).ok()?;
            Some(existing.canonicalize().ok()?.iter().chain(rest).collect::<PathBuf>())
        });
        resolved.is_some_and(|path| path.strip_prefix(root).is_ok_and(|inside| self.covers(inside)))
    }
}

fn trim(glob: &str) -> &str {
    glob.trim_start_matches("./").trim_matches('/')
}

/// A glob that matches a folder matches everything below it.
pub fn compile<'a>(globs: impl IntoIterator<Item = &'a str>) -> Result<GlobSet> {
    let mut set = GlobSet::builder();
    for glob in globs {
        if glob.starts_with('!') || trim(glob).split('/').any(|part| matches!(part, "" | "." | "..")) {
            let advice = "write a path from the project's root, or \"**\" for everything; globs cannot be negated";
            return Err(Kind::BadInput.at(POLICY_PATH, format!("the glob {glob:?} can match nothing: {advice}")));
        }
        let itself = trim(glob);
        for pattern in [itself, &format!("{itself}/**")] {
            set.add(GlobBuilder::new(pattern).literal_separator(true).backslash_escape(true).build().at(POLICY_PATH)?);
        }
    }
    set.build().at(POLICY_PATH)
}
