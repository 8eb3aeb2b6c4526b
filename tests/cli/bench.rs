//! `glass bench`, `glass tune` and what they keep on disk. No test here depends on how fast anything is.

use crate::Folder;
use serde_json::Value;
use std::fs;

const ONE_ROW: &str = "bench potrf/f32/n=3, --profile quick --set batch=64";

#[test]
fn a_report_has_the_documented_fields_and_a_plot() {
    let folder = Folder::new();
    let ran = folder.glass(&format!("{ONE_ROW} --vs cpu --json out.json --plot out.svg"));
    assert_eq!(ran.code, 0, "{}", ran.stderr);
    let report: Value = serde_json::from_slice(&folder.read("out.json")).unwrap();
    let [row] = &report["rows"].as_array().unwrap()[..] else { panic!("{report}") };
    assert_eq!([&row["op"], &row["dtype"], &row["peer"]], ["potrf", "f32", "faer"]);
    assert_eq!([&row["n"], &row["batch"], &row["bytes"]], [3, 64, 64 * (2 * 6 + 1) * 4]);
    assert!(row.get("variant").is_none() && row["error_ratio"].as_f64().unwrap() > 0.0);
    assert!([&row["us"], &row["peer_us"], &report["copy_gbps"]].iter().all(|figure| figure.is_f64()));
    assert!(!folder.path("out.json.part").exists());
    assert!(String::from_utf8(folder.read("out.svg")).unwrap().contains("potrf"));
}

#[test]
fn a_baseline_fails_only_rows_that_are_slower() {
    let folder = Folder::new();
    let against = |op: &str, us: f64| {
        let row = format!(r#"{{"op": "{op}", "dtype": "f32", "n": 3, "batch": 64, "us": {us:e}, "bytes": 1}}"#);
        folder.write("before.json", format!("\u{feff}{{\"adapter\": \"\", \"copy_gbps\": 1, \"rows\": [{row}]}}\r\n"));
        folder.glass(&format!("{ONE_ROW} --baseline before.json"))
    };
    assert_eq!(against("potrf", 1e30).code, 0);
    let slower = against("potrf", 1e-30);
    assert!(slower.code == 1 && slower.stderr.contains("FAILED potrf f32 n=3 batch=64"), "{}", slower.stderr);
    assert_eq!(against("posv", 1e30).code, 2);
}

#[test]
fn bad_requests_are_refused() {
    let folder = Folder::new();
    folder.glass("bench no-such-op").ends(4, "no benchmark matches");
    folder.glass("bench potrf --set order=3").ends(2, "no size or option order");
    folder.glass("bench potrf --set batch=0").ends(2, "batch must be 1 or more");
    folder.glass("bench potrf --set tier=warp").ends(2, "warp");
    folder.glass("bench potrf --json nowhere/out.json").ends(2, "no file can be written");
    folder.write("cut.json", "{\"adapter\"").glass("bench potrf --baseline cut.json").ends(2, "cut.json");
    folder.glass_without_adapter("bench potrf").ends(3, "no GPU adapter");
}

#[test]
#[cfg(target_os = "linux")]
fn tuning_adds_to_the_saved_table_and_changes_no_result() {
    let folder = Folder::new();
    let factor = || folder.glass("run potrf a=[[4,2,1],[2,7,3],[1,3,9]] dtype=f32");
    let before = factor().output("l");
    for batch in [64, 128] {
        let ran = folder.glass(&format!("tune potrf/f32/n=3, --set batch={batch}"));
        assert_eq!(ran.code, 0, "{}", ran.stderr);
    }
    let path = fs::read_dir(folder.path("config/glass/plans")).unwrap().next().unwrap().unwrap().path();
    let mut table: Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    assert_eq!([&table["plans"][0]["batch"], &table["plans"][1]["batch"]], [64, 128]);
    // The second plan is one that no device can run.
    for lanes in [7, 1_000_000] {
        table["plans"][0]["plan"] = serde_json::json!({"tier": "workgroup", "lanes": lanes});
        fs::write(&path, table.to_string()).unwrap();
        assert_eq!(factor().output("l"), before);
    }
    fs::write(&path, "{").unwrap();
    factor().ends(2, "Mend or delete that file");
}

#[test]
#[cfg(target_os = "linux")]
fn a_damaged_pipeline_file_is_replaced() {
    let folder = Folder::new();
    let product = || folder.glass("run dot x=[1,2] y=[3,4]").output("result");
    assert_eq!(product(), 11.0);
    let path = fs::read_dir(folder.path("cache/glass/pipelines")).unwrap().next().unwrap().unwrap().path();
    let whole = fs::read(&path).unwrap();
    for damaged in [Vec::new(), whole[..whole.len() - 1].to_vec(), whole.iter().map(|byte| !byte).collect()] {
        fs::write(&path, &damaged).unwrap();
        assert_eq!(product(), 11.0);
        assert_ne!(fs::read(&path).unwrap(), damaged);
    }
}
