//! What commands show on a terminal.

use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use tabled::{builder::Builder, settings::Style};

/// Aligned columns under a header, with no final newline.
pub fn table(header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let header = header.iter().map(|title| title.to_string()).collect();
    let cells = [header].into_iter().chain(rows).map(|row: Vec<String>| row.into_iter().map(|cell| printable(&cell)));
    let text = Builder::from_iter(cells).build().with(Style::psql()).to_string();
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}

/// A bar on standard error, which is drawn only on a terminal and is cleared when it is dropped.
pub fn progress(total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {human_pos}/{human_len} {elapsed} {wide_msg}");
    ProgressBar::new(total as u64).with_style(style.expect("the template is valid"))
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic when nobody is reading.
pub fn tell(message: impl std::fmt::Display) {
    drop(writeln!(io::stderr(), "{}", printable(&message.to_string())));
}

/// Escapes control characters, so that text from a user's file cannot drive the terminal.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && c != '\n' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}
