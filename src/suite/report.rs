//! Results, and their totals and JUnit form.

use crate::oracle::op_of;
use crate::receipt::OpResult;
use quick_xml::Writer;
use serde::Serialize;
use std::collections::BTreeMap;
use std::io;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

/// One case's result.
#[derive(Serialize)]
pub struct Record {
    pub id: String,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ratio: Option<f64>,
    /// Why it failed or was skipped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    pub seconds: f64,
}

impl Record {
    pub fn failure(&self) -> Option<&str> {
        self.message.as_deref().filter(|_| self.status == Status::Failed)
    }
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    pub cases: usize,
    /// The number of cases that each reason skipped.
    pub skips: BTreeMap<String, u64>,
    #[serde(skip)]
    pub ops: BTreeMap<String, OpResult>,
}

impl Summary {
    pub fn of(records: &[Record]) -> Self {
        let mut summary = Self { cases: records.len(), ..Self::default() };
        for record in records {
            match record.status {
                Status::Passed => {
                    summary.passed += 1;
                    let op = summary.ops.entry(op_of(&record.id).into()).or_default();
                    op.passed += 1;
                    op.worst_ratio = op.worst_ratio.into_iter().chain(record.ratio).reduce(f64::max);
                }
                Status::Failed => summary.failed += 1,
                Status::Skipped => {
                    summary.skipped += 1;
                    *summary.skips.entry(record.message.clone().unwrap_or_default()).or_default() += 1;
                }
            }
        }
        summary
    }
}

pub fn write_junit(output: impl io::Write, records: &[Record]) -> io::Result<()> {
    let summary = Summary::of(records);
    let counts = [("tests", summary.cases as u64), ("failures", summary.failed), ("skipped", summary.skipped)];
    let counts = counts.map(|(name, count)| (name, count.to_string()));
    // XML cannot hold most control characters, even escaped.
    let text = |text: &str| text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ");
    let write_case = |writer: &mut Writer<_>, record: &Record| {
        let (class, name, time) = (text(op_of(&record.id)), text(&record.id), format!("{:.3}", record.seconds));
        let case = writer.create_element("testcase").with_attributes([
            ("classname", &*class),
            ("name", &name),
            ("time", &time),
        ]);
        let Some(message) = &record.message else { return case.write_empty().map(drop) };
        let kind = if record.status == Status::Failed { "failure" } else { "skipped" };
        case.write_inner_content(|writer| {
            writer.create_element(kind).with_attribute(("message", &*text(message))).write_empty().map(drop)
        })
        .map(drop)
    };
    Writer::new_with_indent(output, ' ', 2)
        .create_element("testsuite")
        .with_attribute(("name", "glass"))
        .with_attributes(counts.iter().map(|(name, count)| (*name, count.as_str())))
        .write_inner_content(|writer| records.iter().try_for_each(|record| write_case(writer, record)))
        .map(drop)
}
