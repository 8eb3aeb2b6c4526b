//! A README badge with the outcome of verification.

use super::{
    fault::{AtPath, Result},
    verify::Report,
};
use crate::files;
use quick_xml::escape::escape;
use std::{collections::BTreeSet, path::Path};

const LABEL: &str = "GPU receipt";
const MESSAGE_CHARACTERS: usize = 80;
const CHARACTER_WIDTH: usize = 7;
const MARGIN: usize = 6;

pub fn write_badge(path: &Path, report: &Report) -> Result<()> {
    let svg = match report.verdict() {
        Some(kind) => badge(LABEL, kind.label(), false),
        None => {
            let adapters: BTreeSet<_> = report
                .counted_records()
                .map(|(_, record)| record.adapter.as_ref().map_or("no GPU", |adapter| &adapter.name))
                .collect();
            badge(LABEL, &format!("verified: {}", Vec::from_iter(adapters).join(", ")), true)
        }
    };
    files::replace(path, &svg).at(path)
}

/// An SVG badge. `label` is glass's own text, and `message` may be anyone's.
pub fn badge(label: &str, message: &str, is_good: bool) -> String {
    let colour = if is_good { "#1b7a3d" } else { "#b3261e" };
    // XML has no way to write most control characters, or the last two of the basic plane.
    let writable = |c: &char| !c.is_control() && !matches!(c, '\u{fffe}' | '\u{ffff}');
    let message: String = message.chars().filter(writable).take(MESSAGE_CHARACTERS).collect();
    let [left, right] = [label, &message].map(|text| text.chars().count() * CHARACTER_WIDTH + 2 * MARGIN);
    let (width, message_start, message) = (left + right, left + MARGIN, escape(&message));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="20" role="img">
  <title>{label}: {message}</title>
  <rect width="{left}" height="20" fill="#444"/>
  <rect x="{left}" width="{right}" height="20" fill="{colour}"/>
  <g fill="#fff" font-family="monospace" font-size="11.6">
    <text x="{MARGIN}" y="14">{label}</text>
    <text x="{message_start}" y="14">{message}</text>
  </g>
</svg>
"##
    )
}
