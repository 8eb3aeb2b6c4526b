//! Array files. A reader's error completes a sentence that starts with the file's name.

mod csv;
mod decimal;
mod npy;
mod npz;
#[cfg(unix)]
mod parallel;
mod save;
mod sheet;

pub use decimal::Decimal;
pub use save::Destination;

use super::{exit::Failure, terminal::tell};
use crate::files::{MIB, decode};
use glass::dynamic::{Array, Given};
use serde_json::Value;
use std::{fs::File, io, io::Read, path::Path};

/// Parsed JSON takes many times the room of its text.
pub const MOST_JSON_BYTES: u64 = 128 * MIB;
const MOST_CSV_BYTES: u64 = 1024 * MIB;

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Npy,
    Npz,
    Csv,
    Json,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_ascii_lowercase().as_str() {
            "npy" => Some(Self::Npy),
            "npz" => Some(Self::Npz),
            "csv" | "tsv" | "txt" | "dat" => Some(Self::Csv),
            "json" => Some(Self::Json),
            _ => None,
        }
    }
}

/// A file, or one array of an archive as `FILE.npz:NAME`.
pub struct Source<'a> {
    pub path: &'a Path,
    member: Option<&'a str>,
}

impl<'a> Source<'a> {
    pub fn new(text: &'a str) -> Self {
        let colons = text.match_indices(':').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
        match colons.into_iter().find(|(path, _)| Format::of(path) == Some(Format::Npz)) {
            Some((path, member)) => Self { path, member: Some(member) },
            None => Self { path: Path::new(text), member: None },
        }
    }
}

/// What a file holds.
pub enum Contents {
    One(Given),
    /// An archive's arrays or a JSON object's fields.
    Named(Vec<(String, Given)>),
}

/// Reads the files of one call.
pub struct Loader {
    decimal: Option<Decimal>,
    /// A file with decimal commas, and one whose two columns could as well be one column with decimal commas.
    with_commas: Option<String>,
    in_doubt: Option<String>,
}

impl Loader {
    pub fn new(decimal: Option<Decimal>) -> Self {
        Self { decimal, with_commas: None, in_doubt: None }
    }

    pub fn load(&mut self, source: &Source) -> Result<Contents, Failure> {
        let contents =
            self.read(source).map_err(|error| Failure::bad_input(format!("{} {error}", source.path.display())))?;
        if let (Some(with_commas), Some(in_doubt)) = (&self.with_commas, &self.in_doubt) {
            return Err(Failure::bad_input(format!(
                "{in_doubt} may hold two columns, or one with decimal commas as in {with_commas}. For one column, say \
                 --decimal comma. For two, separate them with semicolons"
            )));
        }
        Ok(contents)
    }

    fn read(&mut self, source: &Source) -> Result<Contents, String> {
        let file = File::open(source.path).map_err(unreadable)?;
        let metadata = file.metadata().map_err(unreadable)?;
        if metadata.is_dir() {
            return Err("is a folder, not an array file".into());
        }
        let size = metadata.is_file().then_some(metadata.len());
        match Format::of(source.path).ok_or("must end in .npy, .npz, .csv, .tsv, .txt, .dat or .json")? {
            #[cfg(unix)]
            Format::Npy if size.is_some() => npy::read(parallel::Reader(file), size).map(Contents::One),
            Format::Npy => npy::read(file, size).map(Contents::One),
            Format::Npz => npz::read(io::BufReader::new(file), source.member),
            Format::Json => read_json(&decode(&read_bytes(file, size, MOST_JSON_BYTES)?)),
            Format::Csv => {
                let table = csv::read(&decode(&read_bytes(file, size, MOST_CSV_BYTES)?), self.decimal)?;
                let name = || source.path.display().to_string();
                if table.may_be_one_column && table.array.shape[0] > 2 {
                    tell(format_args!("note: {} is read as two columns. For one, say --decimal comma", name()));
                }
                self.with_commas = self.with_commas.take().or((table.decimal == Decimal::Comma).then(name));
                self.in_doubt = self.in_doubt.take().or(table.may_be_one_column.then(name));
                Ok(Contents::One(Given::Table(table.array)))
            }
        }
    }
}

fn unreadable(error: io::Error) -> String {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => "is truncated: it ends too early".into(),
        _ => format!("cannot be read: {error}"),
    }
}

fn read_bytes(file: File, size: Option<u64>, limit: u64) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    if size.is_none_or(|size| size <= limit)
        && file.take(limit + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 <= limit
    {
        return Ok(bytes);
    }
    Err(format!("is larger than the limit of {} MiB for its format. Save it as .npy", limit / MIB))
}

pub fn parse_json(text: &str) -> Result<Value, String> {
    serde_json::from_str(text).map_err(|error| {
        let is_bare = |word| text.match_indices(word).any(|(at, _)| !text[..at].trim_end_matches('-').ends_with('"'));
        let advice = match ["NaN", "Infinity"].into_iter().any(is_bare) {
            true => r#". Write non-finite numbers as the strings "NaN", "Infinity" and "-Infinity""#,
            false => "",
        };
        format!("is {}: {error}{advice}", if error.is_eof() { "truncated" } else { "not valid JSON" })
    })
}

fn read_json(text: &str) -> Result<Contents, String> {
    let given = |json: Value| match Array::from_json(&json, glass::dynamic::number) {
        Ok(array) => Given::Text(array),
        // It may be a flag or a mask. If not, the parameter that gets it says what is wrong.
        Err(_) => Given::Json(json),
    };
    Ok(match parse_json(text)? {
        Value::Object(fields) => Contents::Named(fields.into_iter().map(|(name, json)| (name, given(json))).collect()),
        json => Contents::One(given(json)),
    })
}

/// Writes one line, and flushes it.
pub fn write_json_line(writer: &mut impl io::Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *writer, value)?;
    writeln!(writer)?;
    writer.flush()
}

#[cfg(test)]
mod tests;
