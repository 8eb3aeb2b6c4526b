//! The watchdog, mutants, coverage, and the run with only what WebGPU promises.

use crate::{FEW, Ran, binary, folder_with, test, test_in};
use serde_json::json;
use std::fs;

#[test]
fn a_case_past_the_timeout_ends_the_run_and_is_named() {
    let folder = folder_with("out.xml", "an earlier report");
    let id = "gemm/f32/oracle/m=1024,n=1024,k=1024,batch=1";
    test_in(&folder, &format!("--timeout 0.001 --junit out.xml {id}"))
        .ends(3, &format!("the run ended at {id}: it has not"));
    assert_eq!(fs::read(folder.path().join("out.xml")).unwrap(), b"");
    for bad in ["0", "nan", "1e99"] {
        test(&format!("--timeout {bad}")).ends(2, "positive number");
    }
}

#[test]
fn mutants_follow_from_the_seed() {
    let drawn = |seed: u64| {
        let ran = test(&format!("--json --profile quick --seed {seed} --mutants 5 {FEW}"));
        let (mutants, totals) = ran.json(ran.code.clamp(0, 1));
        assert_eq!(
            ["caught", "survived", "equivalent"].map(|fate| totals[fate].as_u64().unwrap()).iter().sum::<u64>(),
            5
        );
        let mut fates: Vec<String> =
            mutants.iter().map(|m| format!("{} {} {}", m["mutant"], m["fate"], m["by"])).collect();
        fates.sort();
        fates
    };
    let first = drawn(1);
    assert!(first == drawn(1) && first != drawn(2));
}

#[test]
fn only_a_case_that_passes_without_the_mutant_and_fails_with_it_catches_it() {
    let mut lines = include_str!("../../shaders/common/entry.wgsl").lines().zip(1..);
    let name = lines
        .find_map(|(text, line)| {
            Some(format!("common/entry.wgsl:{line}:{}:comparison", text.find(">= params.count")? + 1))
        })
        .unwrap();
    let judge = |expected: &str| {
        let folder = folder_with(
            "c.jsonl",
            &format!(r#"{{"op":"axpy","dtype":"f32","x":[1],"y":[2],"expect":{{"y":[{expected}]}}}}"#),
        );
        (test_in(&folder, &format!("--cases c.jsonl --mutant {name}")), folder)
    };
    assert!(judge("3").0.lines(0).last().unwrap().contains(" caught, 0 survived: 100.0%"));
    judge("4").0.ends(4, "no such mutant");
    let (lax, folder) = judge("null");
    assert!(lax.lines(1)[0].starts_with(&format!("SURVIVED {name}")));
    let again = lax.replay(&folder).lines(1);
    assert!(again[..4] == lax.lines(1)[..4] && again[4].starts_with("0 caught, 1 survived"), "{again:?}");
}

#[test]
fn a_change_names_all_its_mutants() {
    let (mutants, totals) = test("--json --profile quick --mutant barrier transpose/f32/oracle").json(0);
    assert!(mutants.iter().all(|mutant| mutant["mutant"].as_str().unwrap().ends_with(":barrier")));
    assert!(totals["caught"].as_u64() > Some(0));
}

#[test]
fn signing_has_no_way_to_mutants() {
    Ran::of(binary().args(["receipt", "sign", "--mutants", "1"])).ends(2, "unexpected argument");
}

#[test]
fn coverage_names_what_a_selection_leaves_untested() {
    let untested = test("--coverage --json axpy/f32").json(1).1["untested"].take();
    let has = |item: &str| untested.as_array().unwrap().contains(&json!(item));
    assert!(has("axpy in f64") && !has("axpy in f32") && !has("the typed call of axpy in f32"));
}

#[test]
fn shaders_are_written_as_plain_wgsl() {
    let folder = tempfile::TempDir::new().unwrap();
    test_in(&folder, &format!("--shaders out {FEW}")).ends(0, "Wrote");
    let parse = |file: std::io::Result<fs::DirEntry>| {
        glass::wgpu::naga::front::wgsl::parse_str(&fs::read_to_string(file.unwrap().path()).unwrap()).unwrap()
    };
    let modules: Vec<_> = fs::read_dir(folder.path().join("out")).unwrap().map(parse).collect();
    assert!(!modules.is_empty() && modules.iter().all(|module| module.entry_points.len() == 1));
}

#[test]
fn missing_features_are_named_skips() {
    let totals = test("--webgpu --json --profile quick potrf/f32/tier/ potrf/f64/query").json(0).1;
    assert!(totals["skips"]["no subgroups"].is_u64() && totals["skips"]["no f64"] == 1, "{totals}");
}

#[test]
fn without_f64_run_reads_text_as_f32_and_refuses_to_be_asked_for_more() {
    let run = |more: &[&str]| Ran::of(binary().args(["run", "--webgpu", "dot", "x=[1,2]", "y=[3,4]"]).args(more));
    let ran = run(&[]);
    ran.ends(0, "has no f64, so f32 is used");
    assert_eq!(ran.json(0).1["outputs"]["result"], 11.0);
    run(&["dtype=f64"]).ends(3, "Say dtype=f32");
}
