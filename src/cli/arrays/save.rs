//! Saves a reply, so that the file is either whole or as it was.

use super::{Format, csv, npy, npz};
use crate::cli::exit::Failure;
use crate::files::{Access, staged};
use glass::dynamic::Reply;
use std::io;
use std::path::{Path, PathBuf};

pub struct Destination {
    path: PathBuf,
    format: Format,
    delimiter: &'static str,
}

impl Destination {
    /// Refuses a path that cannot be written, before any work is done.
    pub fn new(path: &Path) -> Result<Self, Failure> {
        let unknown = || Failure::bad_input(format!("--out {} must end in .npz, .npy, .csv or .json", path.display()));
        let destination = Self {
            // A link keeps pointing at its file.
            path: path.canonicalize().unwrap_or_else(|_| path.into()),
            format: Format::of(path).ok_or_else(unknown)?,
            delimiter: if path.extension().is_some_and(|end| end.eq_ignore_ascii_case("tsv")) { "\t" } else { "," },
        };
        destination.check().map_err(|error| destination.unwritable(error))?;
        Ok(destination)
    }

    /// Whether the format has room for more than the main output.
    pub fn holds_all(&self) -> bool {
        matches!(self.format, Format::Npz | Format::Json)
    }

    pub fn save(&self, reply: &Reply) -> Result<(), Failure> {
        self.write(reply).map_err(|error| self.unwritable(error))
    }

    fn unwritable(&self, error: io::Error) -> Failure {
        // The error's own text may name the temporary file.
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "its folder does not exist".into(),
            kind => kind.to_string(),
        };
        Failure::bad_input(format!("{} cannot be written: {cause}", self.path.display()))
    }

    fn check(&self) -> io::Result<()> {
        match self.path.metadata() {
            Ok(existing) if existing.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
            Ok(existing) if !existing.is_file() => Err(io::ErrorKind::Unsupported.into()),
            Ok(existing) if existing.permissions().readonly() => Err(io::ErrorKind::PermissionDenied.into()),
            _ => staged(&self.path, Access::Shared, |_| Ok(())).map(drop),
        }
    }

    fn write(&self, reply: &Reply) -> io::Result<()> {
        let main = &reply.outputs[0].1;
        let file = staged(&self.path, Access::Shared, |writer| match self.format {
            Format::Npy => npy::write(writer, main),
            Format::Npz => npz::write(writer, &reply.outputs),
            Format::Csv => csv::write(writer, main, self.delimiter),
            Format::Json => super::write_json_line(writer, reply),
        })?;
        file.persist(&self.path)?;
        Ok(())
    }
}
