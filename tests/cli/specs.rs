//! `glass test --specs`: the engine must notice a false spec, and name the fault in a malformed one.

use super::{Folder, Ran};
use serde_json::{Value, json};
use std::assert_matches;
use std::collections::BTreeSet;
use std::path::Path;

fn built_in(name: &str) -> Value {
    let path = format!("{}/specs/params/{name}.json", env!("CARGO_MANIFEST_DIR"));
    serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap()
}

/// The id and message of each failed case.
fn failures(ran: &Ran) -> Vec<(String, String)> {
    let records = ran.stdout.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    let text = |record: &Value, key: &str| record[key].as_str().unwrap().to_string();
    records
        .filter(|record| record["status"] == "failed")
        .map(|record| (text(&record, "id"), text(&record, "message")))
        .collect()
}

/// Adds one entry to a built-in spec, and expects just that case to fail.
#[track_caller]
fn planted(op: &str, name: &str, list: &str, mut entry: Value, saying: &str) {
    let mut spec = built_in(name);
    entry["label"] = json!("planted");
    spec[list].as_array_mut().unwrap().push(entry);
    let folder = Folder::new();
    let ran = folder
        .write(&format!("{name}.json"), spec.to_string())
        .glass(&format!("test {op}/f32/spec/{name}/ --specs . --json"));
    let [(id, message)] = &failures(&ran)[..] else { panic!("{}{}", ran.stdout, ran.stderr) };
    assert!(ran.code == 1 && id.ends_with("/planted") && message.contains(saying), "{id}: {message}");
}

#[test]
fn a_false_invalid_entry_fails() {
    planted("scal", "incx", "invalid", json!({"value": 2, "error": ""}), "accepted, but it must be refused");
    planted("gemm", "A", "invalid", json!({"scenario": "minimal", "error": ""}), "accepted, but it must be refused");
}

#[test]
fn a_false_edge_entry_fails() {
    planted("scal", "incx", "edge", json!({"value": 0}), "but it must be accepted");
    planted("scal", "x", "edge", json!({"scenario": "tooShort"}), "but it must be accepted");
    planted("scal", "alpha", "edge", json!({"value": 2, "behavior": "noop"}), "it changed x");
}

#[test]
fn a_wrong_error_fails() {
    planted("scal", "incx", "invalid", json!({"value": 0, "error": "must be prime"}), "which lacks \"must be prime\"");
}

#[test]
fn the_replay_line_keeps_the_specs() {
    let folder = Folder::new();
    let ran = folder
        .write("incx.json", r#"{"type": "integer", "edge": [{"value": 0}]}"#)
        .glass("test scal/f32/spec/incx --specs .");
    assert!(ran.stdout.contains("--specs . scal/f32/spec/incx/edge/1/"), "{}", ran.stdout);
}

#[test]
fn an_array_follows_only_what_it_depends_on() {
    let mut spec = built_in("x");
    spec["dependsOn"] = json!(["n"]);
    let ran = Folder::new().write("x.json", spec.to_string()).glass("test scal/f32/spec/incx/edge --specs . --json");
    assert!(ran.code == 1 && failures(&ran).iter().all(|(_, message)| message.contains("enough elements")));
}

#[test]
fn the_level_3_block_holds_only_there() {
    let mut spec = built_in("alpha");
    spec["level-3"] = json!({"edge": [{"label": "planted", "special": "NaN"}]});
    let filters = "scal/f32/spec/alpha gemm/f32/spec/alpha";
    let ran = Folder::new().write("alpha.json", spec.to_string()).glass(&format!("test {filters} --specs . --json"));
    assert_matches!(&failures(&ran)[..], [(id, _)] if id.starts_with("gemm/"), "{}", ran.stdout);
}

#[test]
fn a_malformed_spec_is_refused_by_file_and_key() {
    for (text, key) in [
        (r#"{"type": "whole"}"#, "`type`"),
        (r#"{"type": "integer", "range": {"elementMin": 0, "elementMax": 1}}"#, "`range.min`"),
        (r#"{"type": "float32array", "range": {"min": 0, "max": 1}}"#, "`range.elementMin`"),
        (r#"{"type": "srotm_param", "range": {"flags": [0]}}"#, "`range.coeff`"),
        (r#"{"type": "string", "range": {"min": 0, "max": 1}}"#, "`range`"),
        (r#"{"type": "integer", "baseline": "4"}"#, "`baseline`"),
        (r#"{"type": "integer", "invalid": [{"value": 1}]}"#, "`invalid[0].error`"),
        (r#"{"type": "integer", "edge": [{"special": "nil"}]}"#, "`edge[0].special`"),
        (r#"{"type": "integer", "edge": [{"scenario": "minimal"}]}"#, "`edge[0].scenario`"),
        (r#"{"type": "integer", "edge": [{"value": 1, "special": "NaN"}]}"#, "`edge[0].value`"),
        (r#"{"type": "integer", "level-3": {"edges": []}}"#, "`level-3.edges`"),
        (r#"{"type": "#, "EOF"),
    ] {
        Folder::new().write("n.json", text).glass_without_adapter("test --specs .").ends(2, &format!("n.json: {key}"));
    }
    Folder::new().glass_without_adapter("test --specs .").ends(2, "holds no .json file");
}

#[test]
fn a_missing_spec_fails_its_op() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("routines")).unwrap();
    folder.write("routines/mine.json", r#"{"routines": ["scal"], "params": {"x": {"spec": "absent"}}}"#);
    let ran = folder.glass("test scal/spec --specs . --json");
    assert_matches!(&failures(&ran)[..], [(_, message)] if message.contains("params/absent.json is missing"));
}

#[test]
fn wgblas_specs_fail_only_where_glass_differs_on_purpose() {
    let specs = Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared/conformance/wgblas-params");
    if !specs.is_dir() {
        return eprintln!("skipped: {} is not there", specs.display());
    }
    let routines = "asum axpy copy dot iamax nrm2 rot rotm scal swap gemv ger symv syr syr2 trmv trsv \
                    gemm gemmtr symm syr2k syrk trmm trsm";
    let filters = routines.split_whitespace().map(|op| format!("{op}/f32/spec/"));
    let ran = Ran::of(Folder::new().command("test --json --specs").arg(specs).args(filters));
    let unused: Vec<_> = ran.stderr.lines().filter(|line| line.contains("is unused")).collect();
    assert!(unused.iter().filter(|line| line.contains("Complex.json")).count() == 2, "{unused:?}");

    let kind = |(id, message): (String, String)| {
        let accepted = message.starts_with("accepted");
        let expected = message.rsplit(if accepted { "refused with" } else { "which lacks" }).next().unwrap();
        match id.rsplit('/').next().unwrap() {
            "negative" if accepted && id.contains("/spec/inc") => "negative increments",
            label if accepted && ["'N'", "'T'", "'L'", "'U'"].iter().any(|letter| label.contains(letter)) => {
                "BLAS letters"
            }
            "undefined" if accepted => "defaults",
            _ if !accepted && ["Float32Array", "GPUDevice"].iter().any(|name| expected.contains(name)) => {
                "JavaScript's names"
            }
            _ => panic!("{id}: {message}"),
        }
    };
    let kinds: BTreeSet<_> = failures(&ran).into_iter().map(kind).collect();
    assert_eq!(kinds, ["negative increments", "BLAS letters", "defaults", "JavaScript's names"].into());
}
