//! The rules that a single receipt can break.

use crate::project::*;
use jiff::{SignedDuration, Timestamp};
use serde_json::json;

const ONE_SKIP: &str =
    r#"<testsuite><testcase name="adds"/><testcase name="f64"><skipped message="no f64"/></testcase></testsuite>"#;

#[test]
fn the_scope_must_be_the_policys() {
    let project = Project::signed();
    project.write(POLICY, "include = ['**']\nexclude = ['*.xml', 'docs']\nhardware = false");
    project.verify().exits(0);
    project.write(POLICY, "include = ['src']\nhardware = false");
    project.verify().exits(13).says("src: only in the policy's `include`").omits("stale");
}

#[test]
fn the_command_must_be_the_pinned_one() {
    let project = Project::new();
    project.sign().exits(0).says("no `command` is pinned");
    project.set_policy(&format!("command = ['sh', '-ec', '{RUN_TESTS}']"));
    project.verify().exits(0);
    project.set_policy(&format!("command = \"sh -ec '{RUN_TESTS}'\""));
    project.verify().exits(0);
    project.forge(RECEIPT, json!({ "command": ["sh", "-ec", RUN_TESTS, "-k", "fast"] }));
    project.verify().exits(13).says("the command differs").says("-k fast");
    project.sign_script("echo STARTED$?").exits(13).omits("STARTED0");
}

#[test]
fn the_skips_must_be_exactly_the_pinned_ones() {
    let project = Project::new();
    project.write("../prepared.xml", ONE_SKIP);
    project.set_policy("skips = []");
    project.sign().exits(0).says("f64: skipped, but not in `skips`");
    project.verify().exits(13).says("f64: skipped, but not in `skips`");
    project.set_policy("skips = ['f64', 'f16']");
    project.verify().exits(13).says("f16: in `skips`, but not skipped");
    project.set_policy("skips = ['f64']");
    project.verify().exits(0);
}

#[test]
fn only_a_full_passing_run_counts() {
    let project = Project::signed();
    let runner =
        |profile| json!({ "kind": "ownSuite", "profile": profile, "seed": "1", "sourceDigest": "", "ops": {} });
    project.forge(RECEIPT, json!({ "runner": runner("quick") }));
    project.verify().exits(13).says("quick profile");
    project.forge(RECEIPT, json!({ "runner": runner("full") }));
    project.verify().exits(0);
    for (passed, failed) in [(9, 1), (0, 0)] {
        project.forge(RECEIPT, json!({ "counts": { "passed": passed, "failed": failed, "skipped": 0 } }));
        project.verify().exits(13).says("does not record a passing run");
    }
}

#[test]
fn a_receipt_is_neither_too_old_nor_from_the_future() {
    let project = Project::signed();
    project.set_policy("max_age_days = 2");
    for (minutes, code, text) in
        [(-2870, 0, "verified"), (-2890, 13, "too old"), (4, 0, "verified"), (10, 13, "future")]
    {
        project.forge(RECEIPT, json!({ "finished": Timestamp::now() + SignedDuration::from_mins(minutes) }));
        project.verify().exits(code).says(text);
    }
}

#[test]
fn software_and_absent_adapters_need_the_policys_leave() {
    let project = Project::signed();
    for not_hardware in [
        adapter("llvmpipe (LLVM 19.1.7, 256 bits)", "other"),
        adapter("SwiftShader Device (Subzero)", "virtual"),
        adapter("Microsoft Basic Render Driver", "integrated"),
        adapter("WARP", "integrated"),
        adapter("A rasteriser of tomorrow", "cpu"),
        json!(null),
    ] {
        project.forge(RECEIPT, json!({ "adapter": not_hardware }));
        project.set_policy("hardware = false");
        project.verify().exits(0);
        project.set_policy("# hardware is the default");
        project.verify().exits(13).says("the policy demands hardware");
    }
    project.forge(RECEIPT, json!({ "adapter": adapter("Apple M2", "integrated") }));
    project.verify().exits(0);
}

#[test]
fn sign_refuses_without_hardware() {
    let project = Project::new();
    project.set_policy("hardware = true");
    // Naming the software adapter keeps this true on a machine that has a GPU too.
    project.sign_with(&["--adapter", "llvmpipe"], "echo STARTED").exits(3).says("llvmpipe").omits("STARTED");
    assert!(!project.path("ci/receipts").exists());
}

#[test]
fn a_bad_policy_is_an_error_that_names_the_cause() {
    let project = Project::signed();
    for (policy, cause) in [
        ("include = ['**']\nhardwear = false", "line 2: unknown field `hardwear`"),
        ("exclude = []", "missing field `include`"),
        ("include = ['src/[']", "src/["),
        ("include = ['**', '!docs']", "cannot be negated"),
        ("include = ['../src']", "can match nothing"),
        ("include = ['**']\nadapters = [' ']", "no letter or digit"),
        ("include = ['**']\nadapters = [{ name = 'H100', skip = [] }]", "an adapter is"),
    ] {
        project.write(POLICY, policy);
        project.verify().exits(2).says(POLICY).says(cause);
    }
    project.shell("rm ci/receipt-policy.toml");
    project.verify().exits(13).says("glass receipt init");
}

#[test]
fn every_fault_is_reported_and_the_gravest_decides() {
    let project = Project::signed();
    project.write("src/add.cu", "changed");
    project.verify().exits(10);
    project.set_policy("command = 'pytest'");
    project.verify().exits(13).says("stale: ");
    project.write(SIGNERS, "");
    project.verify().exits(11).says("stale: ").says("breaks the policy: ");
    project.write("ci/receipts/other.json", "{");
    project.verify().exits(12).says("stale: ").says("breaks the policy: ").says("untrusted: ");
}
