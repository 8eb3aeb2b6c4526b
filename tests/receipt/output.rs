//! What `verify` and `show` give to people and to programs.

use crate::project::*;
use quick_xml::{Reader, events::Event};
use serde_json::{Value, json};

fn verify_json(project: &Project, code: i32) -> Value {
    let report: Value = serde_json::from_str(&project.receipt(&["verify", "--json"]).exits(code).stdout).unwrap();
    assert_eq!((&report["exit_code"], &report["verified"]), (&json!(code), &json!(code == 0)));
    report
}

#[test]
fn json_gives_every_outcome() {
    let project = Project::signed();
    let report = verify_json(&project, 0);
    assert_eq!((&report["status"], &report["receipts"][0]["counted"]), (&json!("verified"), &json!(true)));
    project.write("src/add.cu", "changed");
    let report = verify_json(&project, 10);
    assert_eq!((&report["status"], &report["faults"][0]["receipt"]), (&json!("stale"), &json!(RECEIPT)));
    assert_eq!(report["faults"][0]["details"], json!([{ "name": "src/add.cu", "note": "changed" }]));
    project.write(POLICY, "not toml");
    assert_eq!(verify_json(&project, 2)["status"], "bad-input");
}

#[test]
fn the_badge_follows_the_outcome_and_keeps_names_as_text() {
    let project = Project::signed();
    project.forge(RECEIPT, json!({ "adapter": adapter("<script>&\u{1}GPU", "discrete") }));
    project.receipt(&["verify", "--badge", "docs/badge.svg"]).exits(0);
    let svg = project.read("docs/badge.svg");
    assert!(svg.contains(">verified: &lt;script&gt;&amp;GPU<"), "{svg}");
    let mut reader = Reader::from_str(&svg);
    while reader.read_event().unwrap() != Event::Eof {}

    project.write("src/add.cu", "changed");
    project.receipt(&["verify", "--badge", "docs/badge.svg"]).exits(10);
    assert!(project.read("docs/badge.svg").contains(">stale<"));
}

#[test]
fn names_cannot_drive_the_terminal_or_forge_a_line() {
    let project = Project::signed();
    let name = "x\u{1b}[2J\nverified";
    project.forge(RECEIPT, json!({ "adapter": adapter(name, "discrete") }));
    project.write(format!("src/{name}"), "");
    for (command, code) in [("verify", 10), ("show", 0)] {
        project.receipt(&[command]).exits(code).says(r"x\u{1b}[2J\nverified").omits("\u{1b}").omits("\nverified");
    }
}

#[test]
fn a_closed_pipe_does_not_change_the_verdict() {
    let project = Project::signed();
    let verify_unheard = |arguments| {
        let (_, writer) = std::io::pipe().unwrap();
        Finished::of(project.receipt_command(arguments).stdout(writer.try_clone().unwrap()).stderr(writer))
    };
    verify_unheard(&["verify"]).exits(0);
    project.write("src/add.cu", "changed");
    verify_unheard(&["verify"]).exits(10);
    verify_unheard(&["verify", "--json"]).exits(10);
}

#[test]
fn show_says_how_far_to_believe_a_receipt() {
    let project = Project::signed();
    project.receipt(&["show"]).exits(0).says("trusted, and matches this tree").says("maintainer (SHA256:");
    project.write("src/add.cu", "changed");
    project.write(SIGNERS, "");
    project.receipt(&["show"]).exits(0).says("UNTRUSTED, STALE").omits("maintainer");
    project.shell("cd src; \"$GLASS\" receipt show ../ci/receipts/gpu.json").says("not checked").says("1 passed");
    project.receipt(&["show", "absent.json"]).exits(12).says("absent.json");
}
