//! The stored format: its digests, its first version, and files that are not receipts.

use crate::project::*;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use serde_json::json;
use std::{fs, os::unix::fs::symlink};

fn signed_tree(project: &Project) -> String {
    project.write(POLICY, "include = ['**']\nexclude = ['report.xml']\nhardware = false");
    project.sign().exits(0);
    project.statement()["subject"][0]["digest"]["gitTree"].as_str().unwrap().to_owned()
}

fn write_vector_tree(project: &Project) {
    project.shell("mkdir a; echo x > a/f; echo y > a.txt; echo z > run; chmod +x run; ln -s a.txt l");
}

#[test]
fn tree_vector() {
    let project = Project::bare();
    write_vector_tree(&project);
    assert_eq!(signed_tree(&project), "adbd5e54e14002f60ffbd48c9bf18b3259805d72d4934060e91e393047b46e64");
}

#[test]
fn tree_id_equals_git_write_tree_on_random_trees() {
    // These sort on both sides of `a/`, where git's order differs from that of plain names.
    let names = ["a", "a.b", "a-", "a0", "a b", "ab", "Z", "é", "日本", ".hidden", "new\nline", "back\\slash"];
    for seed in 0..12 {
        let (project, mut random) = (Project::bare(), StdRng::seed_from_u64(seed));
        for _ in 0..60 {
            let parts: Vec<_> =
                (0..random.random_range(1..=4)).map(|_| names[random.random_range(0..names.len())]).collect();
            let name = parts.join("/");
            let path = project.path(&name);
            if path.is_symlink() || path.exists() || fs::create_dir_all(path.parent().unwrap()).is_err() {
                continue;
            }
            match random.random_range(0..10) {
                0 => symlink("dangling", path).unwrap(),
                1 => fs::create_dir(path).unwrap(),
                _ => {
                    let mut content = vec![0u8; [0, 1, 100, 128 << 10, 300_000][random.random_range(0..5)]];
                    random.fill(&mut content[..]);
                    project.write(&name, content);
                    project.chmod(&name, [0o644, 0o755, 0o700, 0o655][random.random_range(0..4)]);
                }
            }
        }
        let git = project.shell("git init -q --object-format=sha256; git add -A; git write-tree");
        assert_eq!(signed_tree(&project), git.stdout.trim(), "seed {seed}");
    }
}

/// Never regenerate these files: they stand for the receipts and policies that users have stored.
#[test]
fn version_1_stays_readable() {
    for fixture in ["own-suite", "command"] {
        let project = Project::bare();
        write_vector_tree(&project);
        let stored = format!("{}/tests/receipt/version-1/{fixture}", env!("CARGO_MANIFEST_DIR"));
        Finished::of(project.command("cp").args(["-R", &stored, "ci"])).exits(0);
        project.verify().exits(0).omits("warning");
        insta::assert_snapshot!(fixture, project.receipt(&["show"]).exits(0).stdout);
        project.write("a/f", "changed");
        project.verify().exits(10).says("a/f: changed");
    }
}

#[test]
fn what_is_not_a_receipt_is_missing_or_malformed() {
    let project = Project::signed();
    let (original, statement) = (project.read(RECEIPT), project.statement());
    let with = |field, value| {
        let mut changed = statement.clone();
        *changed.pointer_mut(field).unwrap() = value;
        envelope(PAYLOAD_TYPE, &changed)
    };
    for (content, reason) in [
        (String::new(), "empty"),
        (original[..original.len() / 2].to_owned(), "not a DSSE envelope"),
        ("[".repeat(100_000), "not a DSSE envelope"),
        (envelope("text/plain", &statement), "payload type"),
        (with("/predicateType", json!("https://slsa.dev/provenance/v1")), "its type is https://slsa.dev/provenance/v1"),
        (with("/predicate/configuration/0/annotations", json!({ "glassReceiptV2": {} })), "a newer glass"),
        (with("/predicate/configuration/0/annotations/glassReceiptV1/files", json!({})), "does not give its tree id"),
    ] {
        project.write(RECEIPT, content);
        project.verify().exits(12).says(reason);
    }
    fs::File::create(project.path(RECEIPT)).unwrap().set_len(64 << 30).unwrap();
    project.verify().exits(12).says("larger than the limit");
    project.shell("cd ci/receipts; rm gpu.json; mkfifo gpu.json");
    project.verify().exits(12).says("not a regular file");
    project.shell("rm -r ci/receipts");
    project.verify().exits(12).says("has no receipt");
    project.receipt(&["show"]).exits(12);
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let project = Project::new();
    let save_on_windows = |path| project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    project.write("../prepared.xml", format!("<?xml version=\"1.0\"?>\n{PASSING}\n"));
    [POLICY, SIGNERS, "../prepared.xml", "../key"].into_iter().for_each(save_on_windows);
    project.sign().exits(0).says("1 passed");
    save_on_windows(RECEIPT);
    project.verify().exits(0);

    project.write(SIGNERS, project.read(SIGNERS).encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    project.verify().exits(2).says("ci/allowed_signers: not UTF-8 text");
}
