//! The built-in spec files, with a folder of the user's laid over them.

use super::argument::{Argument, arguments};
use super::fields::Fields;
use super::spec::{Difference, Differences, Spec};
use crate::files::decode_utf8;
use glass::registry::{self, Family, Op};
use include_dir::{Dir, include_dir};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

static PARAMS: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs/params");
static ROUTINES: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs/routines");

/// Files by their names, without the extension.
#[derive(Default)]
pub struct Library {
    specs: BTreeMap<String, Spec>,
    differences: BTreeMap<String, Differences>,
    /// The user's specs.
    laid_over: Vec<PathBuf>,
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn json_files(folder: &Path) -> Result<Vec<PathBuf>, String> {
    let listed = std::fs::read_dir(folder).and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = listed.map_err(|error| format!("{}: {error}", folder.display()))?;
    let is_json = |path: &Path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"));
    paths.retain(|path| is_json(path) && !stem(path).starts_with('.'));
    paths.sort();
    Ok(paths)
}

impl Library {
    /// `folder` holds parameter specs, or the folders `params` and `routines`.
    pub fn load(folder: Option<&Path>) -> Result<Self, String> {
        let mut library = Self::default();
        for (name, files) in [("params", &PARAMS), ("routines", &ROUTINES)] {
            for file in files.files() {
                let text = file.contents_utf8().unwrap_or_default();
                library.add(name, &Path::new("specs").join(name).join(file.path()), text)?;
            }
        }
        let Some(folder) = folder else { return Ok(library) };
        let inner = ["params", "routines"].into_iter().filter(|name| folder.join(name).is_dir());
        let mut found = false;
        for name in [""].into_iter().chain(inner) {
            for path in json_files(&folder.join(name))? {
                let text = std::fs::read(&path)
                    .and_then(decode_utf8)
                    .map_err(|error| format!("{}: {error}", path.display()))?;
                library.add(name, &path, &text)?;
                library.laid_over.extend((name != "routines").then_some(path));
                found = true;
            }
        }
        if found { Ok(library) } else { Err(format!("{} holds no .json file", folder.display())) }
    }

    fn add(&mut self, folder: &str, path: &Path, text: &str) -> Result<(), String> {
        let added = Fields::parse(text).and_then(|fields| match folder {
            "routines" => Differences::parse(fields).map(|file| drop(self.differences.insert(stem(path), file))),
            _ => Spec::parse(fields).map(|spec| drop(self.specs.insert(stem(path), spec))),
        });
        added.map_err(|complaint| format!("{}: {complaint}", path.display()))
    }

    /// The user's specs that no argument of any op takes.
    pub fn unused(&self) -> Vec<&Path> {
        let of_op = |op| arguments(op).into_iter().map(move |argument| self.spec_name(op, &argument));
        let mut unused: Vec<&Path> = self.laid_over.iter().map(PathBuf::as_path).collect();
        registry::all().flat_map(of_op).for_each(|name| unused.retain(|path| stem(path) != name));
        unused
    }

    /// Those for the op's family, and then those for the op, each with its file's name.
    fn differences(&self, op: &Op, argument: &str) -> Vec<(&str, &Difference)> {
        let family = serde_json::to_value(op.family).unwrap_or_default();
        let listing =
            |name| self.differences.iter().filter(move |(_, file)| file.routines.iter().any(|known| known == name));
        let files = [family.as_str().unwrap_or_default(), op.name].into_iter().flat_map(listing);
        files.filter_map(|(name, file)| Some((name.as_str(), file.params.get(argument)?))).collect()
    }

    fn spec_name(&self, op: &Op, argument: &Argument) -> String {
        let chosen = self
            .differences(op, &argument.name)
            .into_iter()
            .rev()
            .find_map(|(_, difference)| difference.spec.as_deref());
        let own = self.specs.get(&argument.name).filter(|spec| argument.suits(spec)).map(|_| argument.name.as_str());
        chosen.or(argument.named_spec()).or(own).unwrap_or(argument.generic_spec()).into()
    }

    /// An argument's spec, with every override in place.
    pub(super) fn resolve(&self, op: &Op, argument: &Argument) -> Result<Spec, String> {
        let (name, user) = (self.spec_name(op, argument), format!("{}'s {}", op.name, argument.name));
        let spec =
            self.specs.get(&name).ok_or_else(|| format!("params/{name}.json is missing, and {user} needs it"))?;
        let mut spec = spec.level_3.as_deref().filter(|_| op.family == Family::Level3).unwrap_or(spec).clone();
        if !argument.suits(&spec) {
            return Err(format!("params/{name}.json: its `type` or `dependsOn` does not suit {user}"));
        }
        for (file, difference) in self.differences(op, &argument.name) {
            if difference.baseline.as_ref().is_some_and(|baseline| !spec.takes(baseline)) {
                return Err(format!("routines/{file}.json: `params.{}.baseline` does not suit {user}", argument.name));
            }
            difference.apply(&mut spec);
        }
        Ok(spec)
    }
}
