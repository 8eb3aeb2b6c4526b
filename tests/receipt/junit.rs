//! JUnit reports in the shapes that test runners give them.

use crate::project::*;

fn sign_report(xml: &str) -> (Project, Finished) {
    let project = Project::new();
    project.write("../prepared.xml", xml);
    let finished = project.sign();
    (project, finished)
}

fn sign_cases(suite_attributes: &str, cases: &str) -> Finished {
    sign_report(&format!("<testsuites><testsuite {suite_attributes}>{cases}</testsuite></testsuites>")).1
}

#[test]
fn reads_pytest() {
    let (project, finished) = sign_report(
        r#"<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests">
        <testsuite name="pytest" errors="0" failures="0" skipped="2" tests="3" hostname="secret-host">
        <testcase classname="test_a" name="test_ok" time="0.000" />
        <testcase classname="test_a" name="test_big[n&lt;4]"><skipped type="pytest.skip" message="two GPUs">a.py:7</skipped></testcase>
        <testcase classname="test_a" name="test_x"><skipped type="pytest.xfail" message="" /></testcase>
        </testsuite></testsuites>"#,
    );
    finished.exits(0).says("1 passed, 2 skipped");
    assert_eq!(record(&mut project.statement())["skips"]["test_a::test_big[n<4]"], "two GPUs");
    assert!(!project.statement().to_string().contains("secret-host"));
}

#[test]
fn reads_nextest() {
    let (_, finished) = sign_report(
        r#"<testsuites name="nextest-run" tests="2" failures="0" errors="0">
        <testsuite name="demo" tests="1" disabled="0"><testcase name="adds" classname="demo"></testcase></testsuite>
        <testsuite name="demo::gpu" tests="1"><testcase name="adds" classname="demo::gpu">
        <system-out><![CDATA[<failure/>]]> &lt;error/&gt;</system-out></testcase></testsuite></testsuites>"#,
    );
    finished.exits(0).says("2 passed, 0 skipped");
}

#[test]
fn the_worst_result_of_a_name_counts() {
    let (passed, other) = (r#"<testcase name="twice"/>"#, r#"<testcase name="other"/>"#);
    let with = |child| format!(r#"<testcase name="twice"><{child}/></testcase>"#);
    sign_cases("", &format!("{}{passed}", with("failure"))).exits(1).says("twice: failed");
    sign_cases("", &format!("{passed}{}", with("error"))).exits(1).says("twice: failed");
    sign_cases("", &format!("{}{passed}{other}", with("skipped"))).exits(0).says("1 passed, 1 skipped");
    sign_cases("tests='2'", &passed.repeat(2)).exits(0).says("1 passed");
}

#[test]
fn a_pass_on_retry_is_a_failure() {
    let by_nextest = r#"<testcase name="flaky"><flakyFailure type="test failure"/></testcase>"#;
    let by_pytest_rerunfailures = r#"<testcase name="flaky"/><testcase name="flaky"/>"#;
    for cases in [by_nextest, by_pytest_rerunfailures] {
        sign_cases("tests='1' failures='0'", cases).exits(1).says("flaky: passed only on retry");
    }
}

#[test]
fn results_in_attributes_count() {
    let passed = r#"<testcase name="adds" status="run"/>"#;
    sign_cases("name='setup' errors='1'", passed).exits(1).says("setup: the suite reports a failure");
    sign_cases("", &format!(r#"{passed}<testcase name="off" status="notrun"/>"#)).exits(0).says("1 passed, 1 skipped");
}

#[test]
fn a_broken_report_is_refused() {
    for xml in ["", "all passed", "<html/>", PASSING.trim_end_matches("</testsuite>"), "<testsuite></testcase>"] {
        sign_report(xml).1.exits(2).says("report.xml: not a JUnit report");
    }
}
