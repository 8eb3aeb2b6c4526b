//! `ci/check-receipt`, the one place where a missing receipt can be excused.

use crate::project::*;

fn check(project: &Project) -> Finished {
    Finished::of(project.command(concat!(env!("CARGO_MANIFEST_DIR"), "/ci/check-receipt")).arg(GLASS))
}

#[test]
fn a_reason_excuses_a_stale_receipt_and_never_a_fresh_one() {
    let project = Project::new();
    project.write(POLICY, "include = ['src']\nhardware = false\n");
    project.sign().exits(0);
    check(&project).exits(0).omits("UNATTESTED");
    project.write("ci/unattested", "The card is away.\n");
    check(&project).exits(1).says("delete ci/unattested");

    project.write("src/new.rs", "");
    check(&project).exits(0).says("UNATTESTED").says("The card is away.");
    project.verify().exits(10);
    for no_reason in ["", " \n", "one\ntwo\n"] {
        project.write("ci/unattested", no_reason);
        check(&project).exits(1).says("in one line");
    }
    project.shell("rm ci/unattested");
    check(&project).exits(10);
}
