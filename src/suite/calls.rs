//! Cases written as dynamic calls with expected outputs: golden vectors, regression cases, and `--cases` files.

use super::{Case, Context, Miss, Outline, Profile, Verdict};
use glass::DType;
use glass::dynamic::{Array, HostCall, Request, number, resolve_op};
use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/specs/cases");

/// With no `tol`, outputs may be this many ε off.
const USUAL_TOLERANCE: f64 = 30.0;

/// The keys that make a call a case.
#[derive(Deserialize)]
struct Expectation {
    op: String,
    #[serde(default)]
    label: String,
    expect: BTreeMap<String, Value>,
    tol: Option<f64>,
    #[serde(default)]
    relative: bool,
}

pub fn built_in() -> Result<Vec<Case>, String> {
    let read =
        |file: &include_dir::File| from_file(&file.path().to_string_lossy(), file.contents_utf8().unwrap_or_default());
    Ok(FILES.files().map(read).collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
}

/// The cases in JSON Lines `text`, from the file `name`.
pub fn from_file(name: &str, text: &str) -> Result<Vec<Case>, String> {
    let stem = std::path::Path::new(name).file_stem().unwrap_or_default().to_string_lossy();
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.trim().is_empty());
    let case = |(line, number): (&str, usize)| {
        let at_line = |error: serde_json::Error| format!("{name}, line {number}: {error}");
        let call: Value = serde_json::from_str(line).map_err(at_line)?;
        let expectation = Expectation::deserialize(&call).map_err(at_line)?;
        if expectation.expect.is_empty() {
            return Err(format!("{name}, line {number}: `expect` names no output"));
        }
        let op = resolve_op(&expectation.op).map_or(expectation.op.as_str(), |(op, _)| op.name);
        let id = format!("{op}/{stem}/{number}/{}", expectation.label);
        let outlined = call.clone();
        let outline = move || Some(Outline { host: checked(outlined.clone()).ok()?, setup: Default::default() });
        Ok(Case::new(id, Profile::Quick, move |context| expectation.check(context, call.clone())).outlined(outline))
    };
    lines.map(case).collect()
}

fn checked(call: Value) -> glass::Result<HostCall> {
    let request = Request::from_json(call)?;
    let dtype = request.precision().unwrap_or(DType::F64);
    request.check(dtype)
}

impl Expectation {
    fn check(&self, context: &Context, call: Value) -> Verdict {
        let reply = checked(call)?.run(&context.devices.usual, |_| true)?;
        for (name, expected) in &self.expect {
            let got = reply.output(name).or(reply.output(&name.to_lowercase()));
            let got = got.ok_or_else(|| format!("the op has no output {name}"))?;
            self.compare(got, expected).map_err(|complaint| Miss::Failed(format!("{name} {complaint}")))?;
        }
        Ok(None)
    }

    fn compare(&self, got: &Array, json: &Value) -> Result<(), String> {
        let expected = Array::from_json(json, |entry| if entry.is_null() { Some(0.0) } else { number(entry) })?;
        let checked = Array::from_json(json, |entry| Some(f64::from(!entry.is_null())))?;
        if got.shape != expected.shape && !(got.values.is_empty() && expected.values.is_empty()) {
            return Err(format!("has shape {:?}, expected {:?}", got.shape, expected.shape));
        }
        let epsilon = got.values.dtype().epsilon();
        // Indices and codes are exact.
        let tolerance = self.tol.filter(|_| epsilon > 0.0).unwrap_or(USUAL_TOLERANCE * epsilon);
        let largest = expected.values.iter().filter(|value| value.is_finite()).map(f64::abs).fold(1.0, f64::max);
        for at in (0..got.values.len()).filter(|&at| checked.values.get(at) != 0.0) {
            let (got, expected) = (got.values.get(at), expected.values.get(at));
            let allowed = tolerance * if self.relative { expected.abs() } else { largest };
            let same = got == expected || (got.is_nan() && expected.is_nan());
            if !(same || (expected.is_finite() && (got - expected).abs() <= allowed)) {
                return Err(format!("has {got:e} at element {at}, expected {expected:e} within {allowed:.1e}"));
            }
        }
        Ok(())
    }
}
