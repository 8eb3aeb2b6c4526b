//! When `sign` writes a receipt, and when it leaves the old one alone.

use crate::project::*;

/// Runs `script` as the tests of a project that has a receipt, which must survive it.
#[track_caller]
fn refused(script: &str) -> Finished {
    let project = Project::signed();
    let previous = project.read(RECEIPT);
    let finished = project.sign_script(script);
    assert_eq!(project.read(RECEIPT), previous);
    assert_eq!(project.shell("ls -A ci/receipts").stdout, "gpu.json\n");
    finished
}

#[test]
fn an_edit_during_the_run_is_refused_even_if_undone() {
    for (edit, report) in [
        ("echo x >> src/add.cu", "src/add.cu: changed"),
        ("echo x > src/generated.cu", "src/generated.cu: added"),
        ("cp -p src/add.cu ../kept; echo x > src/add.cu; cp -p ../kept src/add.cu", "src/add.cu: touched"),
        ("mv src/add.cu ../kept; echo x > src/add.cu; mv ../kept src/add.cu", "src/add.cu: touched"),
    ] {
        refused(&format!("{edit}; {RUN_TESTS}")).exits(10).says(report);
    }
}

#[test]
fn a_run_that_did_not_pass_leaves_no_receipt() {
    let report = |cases| format!("echo '<testsuite>{cases}</testsuite>' > report.xml");
    refused(&report(r#"<testcase name="adds"><failure/></testcase>"#)).exits(1).says("adds: failed");
    refused(&report("")).exits(4).says("no test ran");
    refused(&report(r#"<testcase name="adds"><skipped/></testcase>"#)).exits(4).says("1 skipped");
    refused(&format!("{RUN_TESTS}; exit 7")).exits(1).says("exit status: 7");
}

#[test]
fn the_report_must_come_from_this_run() {
    refused("true").exits(2).says("older than the run");
    refused(&format!("{RUN_TESTS}; touch -t 202001010000 report.xml")).exits(2).says("older than the run");
    refused("rm report.xml").exits(2).says("did not write this report");
}

#[test]
fn a_killed_sign_leaves_the_previous_receipt() {
    assert_eq!(refused(&format!("{RUN_TESTS}; kill -9 $PPID")).code, None);
}

#[test]
fn outputs_in_scope_are_refused_before_the_run() {
    let project = Project::new();
    project.sign_with(&["--out", "src/receipt.json"], "echo STARTED").exits(2).says("in scope").omits("STARTED");
    project.sign_with(&["--out", "../key"], "echo STARTED").exits(2).says(".json").omits("STARTED");
    project.write(POLICY, "include = ['**']\nhardware = false");
    project.sign_script("echo STARTED").exits(2).says("report.xml: the report is in scope").omits("STARTED");
}

#[test]
fn incomplete_usage_is_explained() {
    let project = Project::new();
    project.receipt(&["sign", "--key", "../key"]).exits(2).says("--junit REPORT -- COMMAND");
    project.receipt(&["sign", "--key", "../key", "--", "pytest"]).exits(2).says("--junit");
    project.receipt(&["sign", "--key", "../key", "--junit", "report.xml", "--", "./absent"]).exits(2).says("./absent");
}

#[test]
fn a_receipt_holds_no_user_path() {
    let project = Project::new();
    let (root, home) = (project.root.display(), project.root.parent().unwrap().display().to_string());
    let skip = format!(r#"<testcase name="big"><skipped message="no {home}/data"/></testcase></testsuite>"#);
    project.write("../prepared.xml", PASSING.replace("</testsuite>", &skip));
    project.sign_script(&format!("cp {home}/prepared.xml {root}/report.xml")).exits(0);
    let mut statement = project.statement();
    assert!(!statement.to_string().contains(&home));
    assert_eq!(record(&mut statement)["command"][2], "cp ~/prepared.xml ./report.xml");
    assert_eq!(record(&mut statement)["skips"]["big"], "no ~/data");
}
