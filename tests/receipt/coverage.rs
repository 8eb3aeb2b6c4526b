//! Several adapters and shards, which together must cover the policy.

use crate::project::*;
use serde_json::json;

#[test]
fn each_named_adapter_needs_a_receipt() {
    let project = Project::signed();
    project.forge(RECEIPT, json!({ "adapter": adapter("NVIDIA A100-SXM4-80GB", "discrete") }));
    project.set_policy("adapters = ['a100', 'A10']");
    project.verify().exits(12).says("no receipt for the adapter \"A10\"");
    let a10 = adapter("NVIDIA A10", "discrete");
    project.forge("ci/receipts/a10.json", json!({ "adapter": a10, "finished": "2999-01-01T00:00:00Z" }));
    project.verify().exits(13).says("a10.json");
    project.forge("ci/receipts/a10.json", json!({ "adapter": a10 }));
    project.verify().exits(0).says("good: ci/receipts/a10.json").says("good: ci/receipts/gpu.json");
}

#[test]
fn an_adapter_may_have_skips_of_its_own() {
    let project = Project::signed();
    project.forge(RECEIPT, json!({ "adapter": adapter("NVIDIA H100", "discrete") }));
    project
        .forge("ci/receipts/m2.json", json!({ "adapter": adapter("Apple M2", "integrated"), "skips": { "f64": "" } }));
    project.set_policy("skips = []\nadapters = ['H100', 'M2']");
    project.verify().exits(13);
    project.set_policy("skips = []\nadapters = ['H100', { name = 'M2', skips = ['f64'] }]");
    project.verify().exits(0);
}

#[test]
fn receipts_beyond_the_policy_only_warn() {
    let project = Project::signed();
    project.shell(
        "cp ci/receipts/gpu.json ci/receipts/old.json; echo junk > ci/receipts/junk.json; echo new > src/new.cu",
    );
    project.sign().exits(0);
    project.verify().exits(0).says("warning: ci/receipts/old.json").says("warning: ci/receipts/junk.json");
}

#[test]
fn shards_verify_once_all_are_fresh() {
    let project = Project::new();
    let script = format!("echo part {{shard}} of {{shards}}; {RUN_TESTS}");
    project.set_policy(&format!("command = ['sh', '-ec', '{script}']"));
    let sign = |shard| project.sign_with(&["--shard", shard], &script);
    sign("1/3").exits(0).says("part 1 of 3").says(".1-of-3.json");
    sign("3/3").exits(0);
    sign("2/2").exits(0);
    project.verify().exits(13).says("shard 2/3: missing").says("shard 1/2: missing");
    project.shell("rm ci/receipts/*of-2.json");
    sign("2/3").exits(0);
    project.verify().exits(0);

    project.write("src/add.cu", "changed");
    sign("1/3").exits(0);
    sign("2/3").exits(0);
    project.verify().exits(10).says("3-of-3.json: files changed").omits("1-of-3");
    for impossible in ["0/3", "4/3", "3"] {
        sign(impossible).exits(2).says("a shard is I/N");
    }
}

#[test]
fn shards_pool_their_skips_but_not_their_adapters() {
    let project = Project::signed();
    let [h100, a10] = ["NVIDIA H100", "NVIDIA A10"].map(|name| adapter(name, "discrete"));
    project.forge(RECEIPT, json!({ "adapter": h100, "shard": "1/2", "skips": { "f64": "" } }));
    project.forge("ci/receipts/second.json", json!({ "adapter": a10, "shard": "2/2" }));
    project.verify().exits(13).says("shard 2/2: missing");
    project.forge("ci/receipts/second.json", json!({ "shard": "2/2", "skips": { "f16": "" } }));
    project.set_policy("skips = ['f16', 'f64']");
    project.verify().exits(0);
    project.set_policy("skips = ['f64']");
    project.verify().exits(13).says("f16: skipped");
}
