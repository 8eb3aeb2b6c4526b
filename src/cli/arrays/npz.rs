//! NumPy's `.npz` format: a zip archive of `.npy` files.

use super::{Contents, MIB, npy};
use glass::dynamic::Array;
use npyz::zip::{CompressionMethod, ZipArchive, ZipWriter, result::ZipError, write::FileOptions};
use std::io::{self, Read, Seek, SeekFrom, Write};

/// Any archive may unpack to this many bytes, as a batch of identity matrices does. More needs a plausible ratio.
const FREE_BYTES: u64 = 1024 * MIB;
const MOST_RATIO: u64 = 100;
/// More than any op has parameters.
const MOST_ARRAYS: usize = 64;

/// Reads the array `member`, or all of them.
pub fn read(mut reader: impl Read + Seek, member: Option<&str>) -> Result<Contents, String> {
    let size = reader.seek(SeekFrom::End(0)).map_err(super::unreadable)?;
    let damaged = |error: ZipError| format!("is truncated, damaged or not an .npz archive: {error}");
    let mut archive = ZipArchive::new(reader).map_err(damaged)?;
    // The macOS archiver adds a shadow of each file.
    let files = archive.file_names().filter(|file| !file.starts_with("__MACOSX/"));
    let mut names: Vec<String> = files.filter_map(|file| Some(file.strip_suffix(".npy")?.into())).collect();
    // Unnamed arrays are arr_0, arr_1 and so on.
    names.sort_by(|a, b| (a.len(), a).cmp(&(b.len(), b)));
    if names.is_empty() {
        return Err("holds no arrays".into());
    }
    if let Some(member) = member {
        let exact = names.iter().find(|name| *name == member);
        let found = exact.or_else(|| names.iter().find(|name| name.eq_ignore_ascii_case(member)));
        let listed = || names[..names.len().min(MOST_ARRAYS)].join(", ");
        names = vec![found.ok_or_else(|| format!("has no array {member:?}. It holds {}", listed()))?.clone()];
    }
    if names.len() > MOST_ARRAYS {
        return Err(format!("holds {} arrays. Pick each operand as FILE.npz:NAME", names.len()));
    }
    let mut unpacked = 0u64;
    for name in &names {
        unpacked = unpacked.saturating_add(archive.by_name(&format!("{name}.npy")).map_err(damaged)?.size());
    }
    if unpacked > FREE_BYTES.max(size.saturating_mul(MOST_RATIO)) {
        return Err(format!(
            "would unpack to {unpacked} bytes, but the limit is {} MiB or {MOST_RATIO} times its size. Save it \
             uncompressed",
            FREE_BYTES / MIB
        ));
    }
    let mut arrays = Vec::new();
    for name in names {
        let file = archive.by_name(&format!("{name}.npy")).map_err(damaged)?;
        let size = file.size();
        let given = npy::read(file, Some(size)).map_err(|error| format!("has an array {name:?} that {error}"))?;
        arrays.push((name, given));
    }
    Ok(if arrays.len() == 1 { Contents::One(arrays.remove(0).1) } else { Contents::Named(arrays) })
}

pub fn write(writer: impl Write + Seek, arrays: &[(&str, Array)]) -> io::Result<()> {
    let mut archive = ZipWriter::new(writer);
    for (name, array) in arrays {
        let is_large = array.values.bytes().len() > i32::MAX as usize;
        let options = FileOptions::default().compression_method(CompressionMethod::Stored).large_file(is_large);
        archive.start_file(format!("{name}.npy"), options)?;
        npy::write(&mut archive, array)?;
    }
    archive.finish()?;
    Ok(())
}
