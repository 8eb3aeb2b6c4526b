//! Reads JUnit XML as pytest, nextest, GoogleTest and CTest write it.

use super::{evidence::Results, fault::Detail};
use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use std::{
    collections::{BTreeMap, HashSet},
    error::Error,
    mem,
};

type Parsed<T> = Result<T, Box<dyn Error>>;

/// From best to worst.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Passed,
    Skipped { reason: String },
    PassedOnRetry,
    Failed,
}

#[derive(Default)]
struct Report {
    cases: BTreeMap<String, Verdict>,
    suite: Suite,
    open_case: Option<String>,
    /// A suite can fail outside any case, as when its set-up does.
    failing_suite: Option<String>,
}

#[derive(Default)]
struct Suite {
    name: String,
    declared_cases: Option<usize>,
    listed_cases: Vec<String>,
}

pub fn parse(xml: &str) -> Parsed<Results> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    let mut report = Report::default();
    let (mut depth, mut has_root) = (0usize, false);
    loop {
        match reader.read_event()? {
            Event::Start(element) => {
                if depth == 0 && !matches!(element.local_name().as_ref(), "testsuites" | "testsuite") {
                    return Err("its root is not <testsuites> or <testsuite>".into());
                }
                (depth, has_root) = (depth + 1, true);
                report.enter(&element)?;
            }
            Event::End(element) => {
                depth -= 1;
                match element.local_name().as_ref() {
                    "testcase" => report.suite.listed_cases.extend(report.open_case.take()),
                    "testsuite" => report.close_suite(),
                    _ => {}
                }
            }
            Event::Eof if depth == 0 && has_root => return Ok(report.results()),
            Event::Eof => return Err("it is empty or cut short".into()),
            _ => {}
        }
    }
}

fn attribute(element: &BytesStart, name: &str) -> Parsed<String> {
    Ok(match element.try_get_attribute(name)? {
        Some(attribute) => attribute.normalized_value(XmlVersion::Implicit1_0)?.into_owned(),
        None => String::new(),
    })
}

impl Report {
    fn enter(&mut self, element: &BytesStart) -> Parsed<()> {
        match element.local_name().as_ref() {
            "testsuites" | "testsuite" => {
                let declared_cases = attribute(element, "tests")?.parse().ok();
                self.suite = Suite { name: attribute(element, "name")?, declared_cases, listed_cases: Vec::new() };
                for count in ["failures", "errors"] {
                    if attribute(element, count)?.parse::<u64>().is_ok_and(|count| count > 0) {
                        self.note(Verdict::Failed);
                    }
                }
            }
            "testcase" => {
                let (class, name) = (attribute(element, "classname")?, attribute(element, "name")?);
                self.open_case = Some(if class.is_empty() { name } else { format!("{class}::{name}") });
                self.note(match attribute(element, "status")?.as_str() {
                    "fail" | "failed" => Verdict::Failed,
                    "notrun" | "disabled" | "skipped" => Verdict::Skipped { reason: String::new() },
                    _ => Verdict::Passed,
                });
            }
            "skipped" => self.note(Verdict::Skipped { reason: attribute(element, "message")? }),
            "flakyFailure" | "flakyError" | "rerunFailure" | "rerunError" | "rerun" => {
                self.note(Verdict::PassedOnRetry)
            }
            "failure" | "error" => self.note(Verdict::Failed),
            _ => {}
        }
        Ok(())
    }

    /// pytest-rerunfailures writes a failed attempt as one more passing case, which the suite's count leaves out.
    fn close_suite(&mut self) {
        let Suite { declared_cases, listed_cases, .. } = mem::take(&mut self.suite);
        if declared_cases.is_some_and(|declared| declared < listed_cases.len()) {
            let mut seen = HashSet::new();
            for id in listed_cases.iter().filter(|id| !seen.insert(*id)) {
                self.keep_worst(id.clone(), Verdict::PassedOnRetry);
            }
        }
    }

    fn keep_worst(&mut self, id: String, verdict: Verdict) {
        if self.cases.get(&id).is_none_or(|known| *known < verdict) {
            self.cases.insert(id, verdict);
        }
    }

    fn note(&mut self, verdict: Verdict) {
        match self.open_case.clone() {
            Some(id) => self.keep_worst(id, verdict),
            None if verdict >= Verdict::PassedOnRetry => self.failing_suite = Some(self.suite.name.clone()),
            _ => {}
        }
    }

    fn results(self) -> Results {
        let mut results = Results::default();
        for (id, verdict) in self.cases {
            match verdict {
                Verdict::Passed => results.counts.passed += 1,
                Verdict::Skipped { reason } => _ = results.skips.insert(id, reason),
                Verdict::PassedOnRetry => results.failures.push(Detail::new(id, "passed only on retry")),
                Verdict::Failed => results.failures.push(Detail::new(id, "failed")),
            }
        }
        if let Some(suite) = self.failing_suite.filter(|_| results.failures.is_empty()) {
            results.failures.push(Detail::new(suite, "the suite reports a failure outside its cases"));
        }
        results.counts.failed = results.failures.len() as u64;
        results.counts.skipped = results.skips.len() as u64;
        results
    }
}
