//! `glass run --calls`.

use crate::Folder;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

const GOOD: &str = r#"{"op": "sdot", "args": [[1, 2], [3, 4]]}"#;
const FAILS: &str = r#"{"op": "spotrf", "a": [[-1]]}"#;
const REFUSED: &str = r#"{"op": "sdot", "x": [1, 2], "y": [3]}"#;

fn replies(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_refused_call_does_not_stop_the_next() {
    let deep = "[".repeat(100_000);
    let lines =
        [b"\xef\xbb\xbf", GOOD.as_bytes(), b"\r\n\r\n\xff\n{\"op\":\n[NaN]\n", deep.as_bytes(), b"\n", GOOD.as_bytes()];
    let ran = Folder::new().write("calls.jsonl", lines.concat()).glass("run --calls calls.jsonl");
    let replies = replies(&ran.stdout);
    assert_eq!((ran.code, replies.len()), (2, 6));
    assert_eq!([&replies[0], &replies[5]], [&json!({"dtype": "f32", "outputs": {"result": 11.0}}); 2]);
    for (reply, saying) in replies[1..].iter().zip(["not valid JSON", "truncated", "\"NaN\"", "recursion limit"]) {
        assert!(reply["error"].as_str().unwrap().contains(saying), "{reply}");
    }
    assert!(ran.stderr.contains("line 3: ") && ran.stderr.contains("first of 4"), "{}", ran.stderr);
}

#[test]
fn the_highest_exit_code_wins() {
    let folder = Folder::new();
    for (lines, code) in [(&[GOOD][..], 0), (&[FAILS, GOOD], 1), (&[REFUSED, FAILS], 2), (&[], 0)] {
        let ran = folder.write("calls.jsonl", lines.join("\n")).glass("run --calls calls.jsonl");
        assert_eq!((ran.code, replies(&ran.stdout).len()), (code, lines.len()));
    }
    let ran = folder.write("calls.jsonl", [GOOD, REFUSED].join("\n")).glass_without_adapter("run --calls calls.jsonl");
    assert_eq!((ran.code, replies(&ran.stdout).len()), (3, 2));
}

#[test]
fn each_reply_arrives_before_the_next_call_is_sent() {
    let folder = Folder::new();
    let mut child = folder.command("run --calls -").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for _ in 0..2 {
        writeln!(child.stdin.as_mut().unwrap(), "{GOOD}").unwrap();
        assert!(lines.next().unwrap().unwrap().contains("11.0"));
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_blas_form_returns_the_whole_buffer() {
    let call = json!({"op": "saxpy", "N": 2, "alpha": 2, "x": [1, 2], "incx": -1, "y": [10, 99, 20, 99], "incy": 2});
    let ran = Folder::new().write("calls.jsonl", call.to_string()).glass("run --calls calls.jsonl");
    assert_eq!(ran.output("y"), json!([14.0, 99.0, 22.0, 99.0]));
}
