//! Reads text, and writes files that cannot be left half done.

use encoding_rs::UTF_8;
use std::borrow::Cow;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::Path;
use tempfile::NamedTempFile;

pub const MIB: u64 = 1 << 20;

pub fn read_text(path: &Path, limit: u64) -> io::Result<String> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::Error::other(format!("larger than the limit of {} MiB", limit / MIB)));
    }
    decode_utf8(fs::read(path)?)
}

/// Drops a byte order mark, and refuses any other encoding.
pub fn decode_utf8(bytes: Vec<u8>) -> io::Result<String> {
    match UTF_8.decode_with_bom_removal(&bytes) {
        (text, false) => Ok(text.into_owned()),
        _ => Err(io::Error::other("not UTF-8 text; save it as UTF-8")),
    }
}

/// UTF-8, or the encoding that a byte order mark names. It lets stray bytes pass, as in a table's header.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    UTF_8.decode(bytes).0
}

#[derive(Clone, Copy)]
pub enum Access {
    Owner = 0o600,
    Shared = 0o666,
}

/// Writes a file that must not exist yet.
pub fn create(path: &Path, text: &str, access: Access) -> io::Result<()> {
    staged_text(path, text, access)?.persist_noclobber(path)?;
    Ok(())
}

/// Puts the whole new file in place, or leaves the old one as it was.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    staged_text(path, text, Access::Shared)?.persist(path)?;
    Ok(())
}

pub fn create_folder_of(path: &Path) -> io::Result<()> {
    fs::create_dir_all(std::path::absolute(path)?.with_file_name(""))
}

fn staged_text(path: &Path, text: &str, access: Access) -> io::Result<NamedTempFile> {
    create_folder_of(path)?;
    let file = staged(path, access, |writer| writer.write_all(text.as_bytes()))?;
    file.as_file().sync_all()?;
    Ok(file)
}

/// A hidden file beside `path` that holds what `write` wrote. It is deleted unless it is persisted.
#[cfg_attr(not(unix), allow(unused))]
pub fn staged(
    path: &Path,
    access: Access,
    write: impl FnOnce(&mut BufWriter<&File>) -> io::Result<()>,
) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(access as u32));
    let file = builder.prefix(".glass").tempfile_in(std::path::absolute(path)?.with_file_name(""))?;
    if let Some(replaced) = path.symlink_metadata().ok().filter(fs::Metadata::is_file) {
        file.as_file().set_permissions(replaced.permissions())?;
    }
    let mut writer = BufWriter::new(file.as_file());
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);
    Ok(file)
}
