//! Saves a reply, so that the file is either whole or as it was.

use super::{Format, csv, npy, npz};
use crate::cli::exit::Failure;
use glass::dynamic::Reply;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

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
        destination.stage().map_err(|error| destination.unwritable(error))?;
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
        Failure::bad_input(format!("{} cannot be written: {}", self.path.display(), error.kind()))
    }

    fn stage(&self) -> io::Result<NamedTempFile> {
        let existing = self.path.metadata().ok();
        match &existing {
            Some(existing) if existing.is_dir() => return Err(io::ErrorKind::IsADirectory.into()),
            Some(existing) if !existing.is_file() => return Err(io::ErrorKind::Unsupported.into()),
            Some(existing) if existing.permissions().readonly() => return Err(io::ErrorKind::PermissionDenied.into()),
            _ => {}
        }
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let staged = builder.prefix(".glass").tempfile_in(std::path::absolute(&self.path)?.with_file_name(""))?;
        existing.map_or(Ok(()), |existing| staged.as_file().set_permissions(existing.permissions()))?;
        Ok(staged)
    }

    fn write(&self, reply: &Reply) -> io::Result<()> {
        let staged = self.stage()?;
        let mut writer = BufWriter::new(staged.as_file());
        let main = &reply.outputs[0].1;
        match self.format {
            Format::Npy => npy::write(&mut writer, main)?,
            Format::Npz => npz::write(&mut writer, &reply.outputs)?,
            Format::Csv => csv::write(&mut writer, main, self.delimiter)?,
            Format::Json => super::write_json_line(&mut writer, reply)?,
        }
        writer.flush()?;
        drop(writer);
        staged.persist(&self.path)?;
        Ok(())
    }
}
