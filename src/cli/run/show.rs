//! A reply as a person reads it.

use crate::cli::terminal::table;
use glass::dynamic::{Array, Reply};
use glass::registry::spelled;

const MOST_ROWS: usize = 24;
const MOST_COLUMNS: usize = 8;
const PROBLEMS_NAMED: usize = 5;

pub fn tables(reply: &Reply) -> String {
    let shown = reply.outputs.iter().map(|(name, array)| match array.shape[..] {
        [] => format!("{name} = {}", rounded(array.values.get(0))),
        _ => format!("{name}: {} {}{}", array.values.dtype(), spelled(&array.shape), grid(array)),
    });
    shown.collect::<Vec<_>>().join("\n\n")
}

/// The last axis runs across, and all others run down.
fn grid(array: &Array) -> String {
    let Some((&width, leading)) = array.shape.split_last().filter(|_| !array.values.is_empty()) else {
        return String::new();
    };
    let (rows, columns) = (ends(array.values.len() / width, MOST_ROWS), ends(width, MOST_COLUMNS));
    let line = |label: String, cell: &dyn Fn(usize) -> String| {
        let cells = columns.iter().map(|column| column.map_or("…".into(), cell));
        (!leading.is_empty()).then_some(label).into_iter().chain(cells).collect::<Vec<_>>()
    };
    let header = line(String::new(), &|column| column.to_string());
    let lines = rows.iter().map(|row| match *row {
        Some(row) => line(index(row, leading), &|column| rounded(array.values.get(row * width + column))),
        None => line("…".into(), &|_| "…".into()),
    });
    let is_cut = rows.contains(&None) || columns.contains(&None);
    let advice = if is_cut { "\nSave all of it with --out, or pipe it as JSON." } else { "" };
    format!("\n{}{advice}", table(&header.iter().map(String::as_str).collect::<Vec<_>>(), lines))
}

/// The indices below `len`, with one gap for the middle of more than `most`.
fn ends(len: usize, most: usize) -> Vec<Option<usize>> {
    if len <= most {
        return (0..len).map(Some).collect();
    }
    (0..most / 2).map(Some).chain([None]).chain((len - most / 2..len).map(Some)).collect()
}

/// The index of an array's `position`-th entry, as in `[2, 0]`.
fn index(mut position: usize, shape: &[usize]) -> String {
    let mut indices = vec![0; shape.len()];
    for (index, len) in indices.iter_mut().zip(shape).rev() {
        (*index, position) = (position % len, position / len);
    }
    format!("{indices:?}")
}

/// Six significant digits, but every digit of an integer.
fn rounded(value: f64) -> String {
    if value.fract() == 0.0 && value.abs() < 1e10 {
        return value.to_string();
    }
    format!("{:?}", format!("{value:.5e}").parse().unwrap_or(value))
}

/// Says which problems have an `info` other than 0, if any has.
pub fn failed_problems(reply: &Reply) -> Option<String> {
    let info = reply.output("info")?;
    let mut failed = info.values.iter().enumerate().filter(|(_, code)| *code != 0.0).peekable();
    let (_, first) = *failed.peek()?;
    if info.shape.is_empty() {
        return Some(format!("the problem failed: info = {first}"));
    }
    let describe = |(at, code)| format!("info{} = {code}", index(at, &info.shape));
    let named: Vec<String> = failed.by_ref().take(PROBLEMS_NAMED).map(describe).collect();
    let unnamed = failed.count();
    let more = if unnamed > 0 { ", …" } else { "" };
    Some(format!("{} of {} problems failed: {}{more}", named.len() + unnamed, info.values.len(), named.join(", ")))
}
