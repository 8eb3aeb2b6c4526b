//! `glass ops`, `glass devices`, `glass completions` and help.

use crate::{Folder, Ran};
use serde_json::json;

#[test]
fn the_op_reference_is_up_to_date() {
    let page = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/ops.md")).unwrap_or_default();
    let generated = Folder::new().glass("ops --markdown").stdout;
    assert!(generated.contains("### posv"));
    assert!(page.lines().eq(generated.lines()), "docs/ops.md is stale. Run: cargo run -- ops --markdown > docs/ops.md");
}

#[test]
fn the_registry_is_listed_without_an_adapter() {
    let folder = Folder::new();
    assert_eq!(
        folder.glass_without_adapter("ops --json").json(0).as_array().unwrap().len(),
        glass::registry::all().count()
    );
    let potrf = &folder.glass_without_adapter("ops CHOLESKY --json").json(0)[0];
    assert_eq!(
        [&potrf["name"], &potrf["operands"], &potrf["outputs"]],
        [&json!("potrf"), &json!(["A"]), &json!(["l", "info"])]
    );
    assert!(folder.glass_without_adapter("ops gemm").stdout.starts_with("glass run gemm A B [C]\n"));
    folder.glass("ops gemn").ends(2, "Did you mean gem");
}

#[test]
fn an_adapter_is_picked_by_number_or_by_name() {
    let folder = Folder::new();
    let listed = folder.glass("devices --json").json(0);
    assert_eq!(listed[0]["default"], true);
    let last = listed.as_array().unwrap().len() - 1;
    assert_eq!(folder.glass(&format!("devices --json --adapter {last}")).json(0)[last]["default"], true);
    let name = listed[0]["name"].as_str().unwrap().to_uppercase();
    assert_eq!(Ran::of(folder.command("run sdot [2] [3] --adapter").arg(name)).output("result"), 6.0);
}

#[test]
fn completions_offer_the_ops() {
    assert!(Folder::new().glass("completions bash").stdout.contains("posv"));
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let folder = Folder::new();
    folder.write("calls.jsonl", r#"{"op": "scopy", "x": [1]}"#);
    for words in ["ops", "devices", "completions zsh", "run scopy [1]", "run --calls calls.jsonl", "--help"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::of(folder.command(words).stdout(writer));
        assert!(ran.code == 0 && !ran.stderr.contains("pipe"), "{words}: {}", ran.stderr);
    }
}

#[test]
fn control_characters_from_a_file_never_reach_the_terminal() {
    let ran = Folder::new().write("a.json", r#"{"\u001b[2J": 1}"#).glass("run dot a.json");
    ran.ends(2, "\\u{1b}[2J is not an argument");
}
