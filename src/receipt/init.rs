//! A first policy and signers file for a project as it stands.

use super::{
    POLICY_PATH, SIGNERS_PATH,
    command::without_user_paths,
    fault::{AtPath, Kind, Result, refuse_existing},
    git, key,
    scope::compile,
};
use crate::files::{self, Access};
use std::path::Path;

const DOCUMENTATION: [&str; 6] = ["docs", "doc", "**/*.md", "**/*.rst", "LICENSE*", ".github"];

/// What builds, test runs and editors leave behind.
#[rustfmt::skip]
const GENERATED: [&str; 24] = [
    "target", "build", "dist", "*.xml", "*.svg", "*.log", "slurm-*.out", ".coverage*", "htmlcov",
    ".venv", "venv", ".tox", ".nox", "**/__pycache__", "**/*.egg-info", "**/.pytest_cache", "**/.hypothesis",
    "**/.mypy_cache", "**/.ruff_cache", "**/node_modules", ".idea", ".vscode", "**/.DS_Store", "**/.*.swp",
];

/// The line of `allowed_signers` for a key. The name defaults to git's `user.email`.
pub fn signer_line(root: &Path, key_path: &Path, name: Option<&str>) -> Result<String> {
    let name = name.map(str::to_owned).or_else(|| git::user_email(root)).unwrap_or_else(|| "maintainer".to_owned());
    if name.is_empty() || name.contains(|c: char| c == '"' || c.is_control()) {
        return Err(Kind::BadInput.fault(format!("{name:?} cannot name a signer; give another with --signer")));
    }
    let quote = if name.contains(|c: char| c == '#' || c.is_whitespace()) { "\"" } else { "" };
    Ok(format!("{quote}{name}{quote} {}", key::public_half(key_path)?.to_openssh().at(key_path)?.trim()))
}

pub fn init(root: &Path, signer_line: &str, command: &[String]) -> Result<()> {
    let (policy_path, signers_path) = (root.join(POLICY_PATH), root.join(SIGNERS_PATH));
    refuse_existing(&[&policy_path, &signers_path])?;
    let command: Vec<_> = command.iter().map(|word| without_user_paths(word, root)).collect();
    files::create(&policy_path, &policy_text(&excludes(root)?, &command), Access::Shared).at(POLICY_PATH)?;
    let signers = format!("# Who may sign receipts, in OpenSSH's allowed signers format.\n{signer_line}\n");
    files::create(&signers_path, &signers, Access::Shared).at(SIGNERS_PATH)
}

fn excludes(root: &Path) -> Result<Vec<String>> {
    let tracked = git::tracked(root);
    let mut globs = DOCUMENTATION.to_vec();
    for glob in GENERATED {
        // What git tracks is source, even in a folder called `build`.
        let matcher = compile([glob])?;
        if !tracked.iter().any(|path| matcher.is_match(path)) {
            globs.push(glob);
        }
    }
    let excluded = compile(globs.iter().copied())?;
    // Git also lists a folder whose content is all ignored. Sources may yet be added there.
    let ignored = git::ignored(root);
    let holds_another = |path: &str| {
        let folder = format!("{path}/");
        ignored.range(folder.clone()..).next().is_some_and(|next| next.starts_with(&folder))
    };
    let rest = ignored.iter().filter(|path| *path != "." && !excluded.is_match(path) && !holds_another(path));
    let literal = |path: &String| globset::escape(&path.replace('\\', "\\\\")).replace('!', "\\!");
    Ok(globs.iter().map(ToString::to_string).chain(rest.map(literal)).collect())
}

fn policy_text(excludes: &[String], command: &[String]) -> String {
    let excludes: String = excludes.iter().map(|glob| format!("    {},\n", toml::Value::from(glob.as_str()))).collect();
    let command = match command {
        [] => r#"# command = ["pytest", "--junitxml=report.xml"]"#.to_owned(),
        words => format!("command = {}", toml::Value::from(words.to_vec())),
    };
    format!(
        r#"# A change to any file in scope needs a new receipt.
# Globs start at the project's root, and a folder stands for all that it holds.
include = ["**"]
exclude = [
{excludes}]

# Refuse software adapters, and machines with no GPU.
hardware = true

# The only command that counts, so that a filtered run does not.
{command}

# Exactly these tests may be skipped.
# skips = []

# Each of these needs a receipt. With none named, any one will do.
# adapters = ["H100", "RTX 4090"]

# max_age_days = 90
"#
    )
}
