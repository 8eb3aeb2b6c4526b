//! Which files are in scope, and the trees that cannot be signed.

use crate::project::*;

fn signed_paths(project: &Project) -> Vec<String> {
    record(&mut project.statement())["files"].as_object().unwrap().keys().cloned().collect()
}

#[test]
fn globs_start_at_the_root_and_folders_hold_their_content() {
    let project = Project::new();
    project.shell("mkdir -p src/gen lib/deep; touch a.py lib/b.py lib/c.cu lib/deep/d.cu lib/deep/e.h src/gen/f.cu");
    project
        .write(POLICY, "include = ['*.py', './src/', 'lib/**/*.cu', 'ci']\nexclude = ['src/*/**']\nhardware = false");
    project.sign().exits(0);
    assert_eq!(signed_paths(&project), ["a.py", "lib/c.cu", "lib/deep/d.cu", "src/add.cu", "src/mul.cu"]);
}

#[test]
fn trees_that_a_checkout_cannot_reproduce_are_refused() {
    let mut cases = vec![
        ("rm -r src", "the scope is empty"),
        ("mkfifo src/pipe", "src/pipe: a special file"),
        ("ln -s ../../key src/out", "src/out: a link out of the tree"),
        ("ln -s $PWD/src/add.cu src/absolute", "src/absolute: a link out of the tree"),
        ("ln -s ../.. docs/up; ln -s ../docs/up/key src/hop", "src/hop: a link out of the tree"),
        (r"mkdir -p third/cub; printf '[submodule]\n\tpath = third/cub\n' > .gitmodules", "third/cub: this submodule"),
    ];
    // Other systems cannot make these names.
    if cfg!(target_os = "linux") {
        cases.extend([
            (r#"touch "src/caf$(printf '\351')""#, "src/caf\u{fffd}: the name is not UTF-8"),
            ("touch src/ADD.cu", "src/add.cu: differs from src/ADD.cu only by case"),
            ("mkdir Src; touch Src/other.cu", "src: differs from Src only by case"),
        ]);
    }
    for (setup, refusal) in cases {
        let project = Project::signed();
        project.shell(setup);
        project.sign_script("echo STARTED").exits(2).says(refusal).omits("STARTED");
        project.verify().exits(2).says(refusal);
    }
}

#[test]
fn oddities_out_of_scope_and_fetched_submodules_are_fine() {
    let project = Project::new();
    project.shell(
        "mkfifo docs/pipe; ln -s / docs/out; mkdir docs/theme cub; touch cub/scan.cuh; echo gitdir: x > cub/.git",
    );
    project.write(".gitmodules", "[submodule]\npath = cub\n[submodule]\npath = docs/theme\n");
    project.sign().exits(0);
    assert_eq!(signed_paths(&project), [".gitmodules", "cub/scan.cuh", "src/add.cu", "src/mul.cu"]);
}

#[test]
fn links_do_not_hide_files_silently() {
    let project = Project::new();
    project.shell("ln -s ../docs/guide.md src/hidden.cu; ln -s add.cu src/seen.cu; ln -s src kernels");
    project.sign().exits(0).says("src/hidden.cu: links out of scope").omits("seen.cu");
    project.write(POLICY, "include = ['src', 'kernels/*.cu']\nhardware = false");
    project.sign().exits(2).says("kernels: the scope reaches through this link");
}

#[test]
fn ignored_files_in_scope_are_announced_before_the_run() {
    let project = Project::new();
    project.shell("mkdir out; touch out/kernel.ptx src/local.cfg docs/draft.cfg; printf 'out/\n*.cfg\n' > .gitignore");
    project.commit_to_main();
    let signed = project.sign_script(&format!("echo STARTED >&2; {RUN_TESTS}")).exits(0).omits("draft.cfg");
    let (before_the_run, _) = signed.stderr.split_once("STARTED").unwrap();
    assert!(before_the_run.contains("out/kernel.ptx: ignored by git"), "{before_the_run}");
    assert!(before_the_run.contains("src/local.cfg: ignored by git"), "{before_the_run}");
}

#[test]
fn init_suits_a_project_as_it_stands() {
    let project = Project::bare();
    project.shell(
        "mkdir -p src/__pycache__ target/debug build scratch lib; printf '/target\n*.pyc\n*.so\n/scratch\n' > .gitignore
         touch README.md package.xml build/rules.py src/a.py src/__pycache__/a.pyc target/debug/x scratch/y 'lib/a[1].so'",
    );
    project.commit_to_main();
    let script = "cp ../prepared.xml target/junit.xml; mkdir -p .pytest_cache; touch .pytest_cache/v";
    project.receipt(&["init", "--key", "../key", "--", "sh", "-ec", script]).exits(0);
    assert!(project.read(SIGNERS).contains("\ntest@example.com ssh-ed25519 "));
    project.write(POLICY, project.read(POLICY).replace("hardware = true", "hardware = false"));
    let sign = ["sign", "--key", "../key", "--out", RECEIPT, "--junit", "target/junit.xml", "--", "sh", "-ec", script];
    project.receipt(&sign).exits(0).omits("warning");
    assert_eq!(signed_paths(&project), [".gitignore", "build/rules.py", "package.xml", "src/a.py"]);
    project.shell("git add -A; git commit -qm adopt; git clone -q . ../clone; cd ../clone; \"$GLASS\" receipt verify");
    project.write("lib/new.py", "");
    project.verify().exits(10).says("lib/new.py: added");
}

#[test]
fn init_never_overwrites() {
    let project = Project::bare();
    project.write(SIGNERS, "mine");
    project.receipt(&["init", "--key", "../key"]).exits(2).says("already exists");
    assert_eq!(project.read(SIGNERS), "mine");
    assert!(!project.path(POLICY).exists());
}
