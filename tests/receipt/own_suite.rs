//! Signing for glass's own suite, in a copy of the sources that this binary was built from.

use crate::project::*;

fn copy_of_glass(hardware: bool) -> Project {
    let project = Project::bare();
    let copy =
        "for input in src shaders specs build.rs Cargo.lock; do [ ! -e \"$0/$input\" ] || cp -R \"$0/$input\" .; done";
    Finished::of(project.command("sh").args(["-ec", copy, env!("CARGO_MANIFEST_DIR")])).exits(0);
    project.write(SIGNERS, format!("maintainer {}\n", public_key(MAINTAINER)));
    project.set_policy(&format!("hardware = {hardware}\ncommand = 'glass receipt sign'"));
    project
}

fn sign(project: &Project, options: &[&str]) -> Finished {
    project.receipt(&[&["sign", "--key", "../key", "--out", RECEIPT], options].concat())
}

#[test]
fn a_binary_from_other_sources_is_refused() {
    for edit in [
        "echo >> src/lib.rs",
        "cp -p src/lib.rs ../old; echo >> src/lib.rs; touch -r ../old src/lib.rs",
        "mv src/lib.rs src/lib2.rs",
        "mkdir -p shaders; touch shaders/new.wgsl",
        "mkdir -p specs; touch specs/new.json",
        "echo >> build.rs",
        "echo >> Cargo.lock",
    ] {
        let project = copy_of_glass(true);
        project.shell(edit);
        sign(&project, &[]).exits(10).says("built from other sources");
        assert!(!project.path(RECEIPT).exists());
    }
}

#[test]
fn matching_sources_still_need_hardware() {
    let project = copy_of_glass(true);
    sign(&project, &["--adapter", "llvmpipe"]).exits(3);
    assert!(!project.path(RECEIPT).exists());
}

#[test]
fn a_shard_of_the_suite_is_recorded() {
    let project = copy_of_glass(false);
    sign(&project, &["--shard", "1/2000", "--seed", "7"]).exits(0);
    project.verify().exits(13).says("shard 2/2000: missing").omits("stale").omits("profile");
    project.receipt(&["show"]).exits(0).says("glass's own, full profile").says("seed 7");
}
