//! Profiles, filters, shards and seeds.

use crate::{FEW, Ran, binary, test};
use std::collections::{BTreeMap, BTreeSet};

fn listed(words: &str) -> Vec<String> {
    test(&format!("--list {words}")).lines(0)
}

#[test]
fn ids_are_unique_and_the_quick_profile_is_a_part_that_has_every_op() {
    let (quick, full) = (listed("--profile quick"), listed("--profile full"));
    let ids = BTreeSet::from_iter(&full);
    assert!(ids.len() == full.len() && quick.len() < full.len() && quick.iter().all(|id| ids.contains(id)));
    let ops = BTreeSet::from_iter(quick.iter().map(|id| id.split('/').next().unwrap()));
    assert_eq!(ops, glass::registry::all().map(|op| op.name).collect());
}

#[test]
fn the_full_profile_leaves_out_only_what_it_runs_in_the_other_precision() {
    let full = BTreeSet::from_iter(listed("--profile full"));
    let left_out = Vec::from_iter(listed("--profile exhaustive").into_iter().filter(|id| !full.contains(id)));
    let has_twin =
        |id: &String| [("/f32/", "/f64/"), ("/f64/", "/f32/")].iter().any(|(a, b)| full.contains(&id.replace(a, b)));
    assert_eq!(left_out.iter().find(|id| !has_twin(id)), None);
    let in_f32 = left_out.iter().filter(|id| id.contains("/f32/")).count();
    assert!(full.len() >= 20_000 && in_f32 > left_out.len() / 3 && in_f32 < left_out.len() * 2 / 3);
}

#[test]
fn a_filter_is_an_op_an_id_or_a_part_of_one() {
    let full = listed("--profile full");
    let such = |keep: &dyn Fn(&str) -> bool| Vec::from_iter(full.iter().filter(|id| keep(id)).cloned());
    assert_eq!(listed("--profile full CHOLESKY"), such(&|id| id.starts_with("potrf/")));
    assert_eq!(listed("--profile full dot/f64 /mask/"), such(&|id| id.starts_with("dot/f64") || id.contains("/mask/")));
    // A whole id selects its test in any profile, and no longer id with it.
    let id = such(&|id| id.starts_with("gemm/") && id.ends_with(",lanes=1")).remove(0);
    assert_eq!(listed(&format!("--profile quick {id}")), [id]);
}

#[test]
fn shards_partition_the_suite() {
    let shards = [1, 2, 3].map(|index| listed(&format!("--profile full --shard {index}/3")));
    assert!(shards[0].len() - shards[2].len() <= 1);
    let (mut joined, mut whole) = (shards.concat(), listed("--profile full"));
    joined.sort();
    whole.sort();
    assert!(joined == whole);
    test("--list --shard 4/3").ends(2, "--shard");
}

#[test]
fn inputs_follow_from_the_seed_and_the_id_alone() {
    let ratios = |words: &str| -> BTreeMap<String, f64> {
        let records = test(&format!("--json --profile quick {words}")).json(0).0;
        records
            .iter()
            .map(|record| (record["id"].as_str().unwrap().into(), record["ratio"].as_f64().unwrap()))
            .collect()
    };
    let all = ratios(&format!("--seed 5 {FEW}"));
    for part in [ratios(&format!("--seed 5 --shard 2/2 {FEW}")), ratios("--seed 5 axpy/f32/stray-writes")] {
        assert!(part.len() < all.len() && part.iter().all(|(id, ratio)| all[id] == *ratio), "{part:?}");
    }
    assert_ne!(ratios(&format!("--seed 6 {FEW}")), all);
}

#[test]
fn selecting_nothing_is_no_success() {
    test("no-such-test").ends(4, "no test matches");
    test("--list no-such-test").ends(4, "no test matches");
    test("--webgpu --profile quick axpy/f64/oracle").ends(4, "every selected test was skipped");
}

#[test]
fn only_the_list_needs_no_adapter() {
    let run = |words: &[&str]| Ran::of(binary().env("WGPU_BACKEND", "noop").arg("test").args(words));
    assert_eq!(run(&["--list", FEW]).lines(0), listed(&format!("--profile full {FEW}")));
    run(&[FEW]).ends(3, "no GPU adapter");
}

#[test]
fn gpu_refuses_a_software_adapter() {
    for (index, adapter) in glass::adapter::all().iter().enumerate() {
        let ran = test(&format!("--gpu --adapter {index} {FEW}"));
        match adapter.get_info().device_type {
            glass::wgpu::DeviceType::Cpu => ran.ends(3, "is a software adapter"),
            _ => ran.ends(0, "Running"),
        }
    }
}
