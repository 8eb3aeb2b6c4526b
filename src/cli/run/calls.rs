//! `glass run --calls`: one reply for each line of JSON.

use super::{device::Device, show::failed_problems};
use crate::cli::arrays::{MOST_JSON_BYTES, parse_json, write_json_line};
use crate::cli::exit::{Exit, Failure, Outcome};
use crate::cli::terminal::{progress, tell};
use crate::files::decode;
use glass::dynamic::{Reply, Request};
use indicatif::ProgressBar;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read};
use std::{collections::BTreeMap, fs::File, path::Path};

pub fn run(path: &Path, device: &Device) -> Outcome {
    let unreadable = |error| Failure::bad_input(format!("{} cannot be read: {error}", path.display()));
    let mut input: Box<dyn BufRead> = match path.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => Box::new(BufReader::new(with_progress(File::open(path).map_err(unreadable)?))),
    };
    let mut stdout = BufWriter::new(io::stdout().lock());
    // For each exit code, its first message and the number of calls that had it.
    let mut troubles = BTreeMap::new();
    let mut exit = Exit::Success;
    for number in 1.. {
        let mut line = Vec::new();
        if input.by_ref().take(MOST_JSON_BYTES + 1).read_until(b'\n', &mut line).map_err(unreadable)? == 0 {
            break;
        }
        let trouble = match answer(&line, device).transpose() {
            None => None,
            Some(Ok(reply)) => {
                write_json_line(&mut stdout, &reply)?;
                failed_problems(&reply).map(|message| Failure::new(Exit::Failed, message))
            }
            Some(Err(failure)) => {
                write_json_line(&mut stdout, &serde_json::json!({"error": failure.message}))?;
                Some(failure)
            }
        };
        if let Some(trouble) = trouble {
            exit = std::cmp::max_by_key(exit, trouble.exit, |&exit| exit as u8);
            troubles.entry(trouble.exit as u8).or_insert((format!("line {number}: {}", trouble.message), 0)).1 += 1;
        }
        if is_too_long(&line) {
            input.skip_until(b'\n').map_err(unreadable)?;
        }
    }
    // Clears the progress bar.
    drop(input);
    for (code, (first, count)) in troubles {
        let level = if code == Exit::Failed as u8 { "warning" } else { "error" };
        let others = if count > 1 { format!(" (the first of {count} such lines)") } else { String::new() };
        tell(format_args!("{level}: {first}{others}"));
    }
    Ok(exit)
}

/// Replies on a terminal show their own progress.
fn with_progress(file: File) -> impl Read {
    let size = file.metadata().map_or(0, |metadata| metadata.len() as usize);
    let bar = if size == 0 || io::stdout().is_terminal() { ProgressBar::hidden() } else { progress(size) };
    bar.with_message("bytes of calls").wrap_read(file)
}

fn is_too_long(line: &[u8]) -> bool {
    line.len() as u64 > MOST_JSON_BYTES && !line.ends_with(b"\n")
}

/// A blank line has no answer.
fn answer(line: &[u8], device: &Device) -> Result<Option<Reply>, Failure> {
    if is_too_long(line) {
        return Err(Failure::bad_input(format!("the line is longer than the limit of {} MiB", MOST_JSON_BYTES >> 20)));
    }
    let text = decode(line);
    if text.trim().is_empty() {
        return Ok(None);
    }
    let json = parse_json(text.trim_end()).map_err(|error| Failure::bad_input(format!("the call {error}")))?;
    device.run(device.check(Request::from_json(json)?)?, |_| true).map(Some)
}
