//! Files of cases, and the text, JSON and JUnit reports.

use crate::{folder_with, test_in};
use serde::Deserialize;
use serde_json::json;
use std::fs;

const CASES: &str = r#"{"op":"dot","dtype":"f32","x":[1,2],"y":[3,4],"expect":{"result":11}}
{"op":"dot","dtype":"f32","x":[1,2],"y":[3,4],"expect":{"result":12},"label":"it's <a> & \"b\" $HOME"}
{"op":"dot","dtype":"f64","x":[1],"y":[1],"expect":{"result":1},"label":"\u001b[2J"}
"#;
const WRONG: &str = r#"dot/my cases/2/it's <a> & "b" $HOME"#;

#[test]
fn a_wrong_expectation_fails_and_its_replay_line_runs_it_alone() {
    let folder = folder_with("my cases.jsonl", CASES);
    let ran = test_in(&folder, "--webgpu --cases 'my cases.jsonl'");
    let lines = ran.lines(1);
    assert_eq!(lines[0], format!("FAILED {WRONG}"));
    assert!(lines[1].contains("result has 1.1e1 at element 0, expected 1.2e1"), "{lines:?}");
    assert_eq!(lines[lines.len() - 2..], ["1 skipped: no f64", "1 passed, 1 failed, 1 skipped"]);
    let again = ran.replay(&folder).lines(1);
    assert_eq!((&again[..3], again.last().unwrap().as_str()), (&lines[..3], "0 passed, 1 failed, 0 skipped"));
    assert!(!test_in(&folder, "--list --cases 'my cases.jsonl'").lines(0).concat().contains('\u{1b}'));
}

#[derive(Deserialize)]
struct Element {
    #[serde(rename = "@name")]
    name: Option<String>,
    #[serde(rename = "@message")]
    message: Option<String>,
    #[serde(rename = "@failures")]
    failures: Option<usize>,
    #[serde(default)]
    testcase: Vec<Element>,
    failure: Option<Box<Element>>,
    skipped: Option<Box<Element>>,
}

#[test]
fn json_and_junit_hold_every_result() {
    let folder = folder_with("my cases.jsonl", CASES);
    let (records, totals) = test_in(&folder, "--webgpu --cases 'my cases.jsonl' --json --junit out.xml").json(1);
    assert_eq!(totals, json!({"passed": 1, "failed": 1, "skipped": 1, "cases": 3, "skips": {"no f64": 1}}));
    let failed = records.iter().find(|record| record["status"] == "failed").unwrap();
    assert_eq!((records.len(), &failed["id"]), (3, &json!(WRONG)));

    let xml = fs::read_to_string(folder.path().join("out.xml")).unwrap();
    let suite: Element = quick_xml::de::from_str(&xml).unwrap();
    let [passing, wrong, skipped] = &suite.testcase[..] else { panic!("{xml}") };
    assert!(suite.failures == Some(1) && passing.failure.is_none() && !xml.contains('\u{1b}'));
    assert_eq!(wrong.name.as_deref(), Some(WRONG));
    assert_eq!(wrong.failure.as_ref().unwrap().message.as_deref(), failed["message"].as_str());
    assert_eq!(skipped.skipped.as_ref().unwrap().message.as_deref(), Some("no f64"));
}

#[test]
fn bad_files_are_refused_before_the_run() {
    let folder = folder_with("bad.jsonl", "\n{\"op\":\"dot\",\"x\":[1],\"y\":[1],\"expect\":{}}");
    test_in(&folder, "--cases bad.jsonl").ends(2, "bad.jsonl, line 2: `expect` names no output");
    test_in(&folder, "--cases absent.jsonl").ends(2, "absent.jsonl");
    test_in(&folder, "dot --junit absent/out.xml").ends(2, "absent/out.xml");
}
