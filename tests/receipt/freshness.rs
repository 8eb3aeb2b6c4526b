//! Which changes to a tree make its receipt stale, and which do not.

use crate::project::*;

#[test]
fn each_kind_of_change_is_named() {
    for (change, report) in [
        ("echo 'a - b' > src/add.cu", "src/add.cu: changed"),
        ("echo new > src/sub.cu", "src/sub.cu: added"),
        ("rm src/mul.cu", "src/mul.cu: removed"),
        ("mv src/mul.cu src/times.cu", "src/times.cu: renamed from src/mul.cu"),
        ("chmod u+x src/add.cu", "src/add.cu: made executable"),
        (r"printf 'a + b\r\nreturn\r\n' > src/add.cu", "src/add.cu: line ends changed"),
        ("ln -sf add.cu src/mul.cu", "src/mul.cu: changed"),
    ] {
        let project = Project::signed();
        project.verify().exits(0);
        project.shell(change);
        project.verify().exits(10).says(report).omits("docs/");
    }
}

#[test]
fn line_ends_are_recognised_from_crlf_too() {
    let project = Project::new();
    project.write("src/add.cu", "a\r\nb");
    project.sign().exits(0);
    project.write("src/add.cu", "a\nb");
    project.verify().exits(10).says("src/add.cu: line ends changed");
}

#[test]
fn docs_modes_and_times_do_not_matter() {
    let project = Project::signed();
    project.shell("echo more >> docs/guide.md; chmod -R g+w .; chmod go+x src/add.cu; touch src/mul.cu; mkdir empty");
    project.verify().exits(0).says("verified");
}

#[test]
fn survives_a_rebase_a_squash_a_shallow_clone_and_an_archive() {
    let project = Project::new();
    project.commit_to_main();
    project.shell("git switch -qc feature; echo 'b + a' > src/add.cu; git commit -qam edit");
    project.sign().exits(0);
    project.shell(
        "git add -A; git commit -qm receipt; git switch -q main; echo more >> docs/guide.md; git commit -qam docs",
    );
    for checkout in [
        "git switch -q feature; git rebase -q main",
        "git switch -q main; git merge -q --squash feature; git commit -qm squashed",
        "umask 002; git clone -q --depth 1 file://$PWD ../shallow; cd ../shallow",
        "mkdir ../archive; git archive main | tar -xC ../archive; cd ../archive; PATH=",
    ] {
        project.shell(&format!("{checkout}; \"$GLASS\" receipt verify")).says("verified");
    }
}

#[test]
fn the_second_of_two_pull_requests_must_sign_again() {
    let project = Project::signed();
    project.commit_to_main();
    for (branch, file) in [("first", "add"), ("second", "mul")] {
        project.shell(&format!("git switch -qc {branch} main; echo faster > src/{file}.cu"));
        project.sign().exits(0);
        project.shell("git commit -qam faster");
    }
    project.shell("git merge first || true").says("CONFLICT");
    let conflicted = project.read(RECEIPT);
    project.verify().exits(12).says("merge conflict");
    project.shell("git checkout --ours ci/receipts");
    project.verify().exits(10).says("src/add.cu: changed");

    project.write(RECEIPT, conflicted);
    project.sign().exits(0);
    project.verify().exits(0);
}
