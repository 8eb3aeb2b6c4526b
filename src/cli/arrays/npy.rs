//! NumPy's `.npy` format. Payloads move in bulk, straight between the file and the array's memory.

use super::unreadable;
use bytemuck::Pod;
use glass::dynamic::{Array, Given};
use glass::{DType, Strided, Values, registry::spelled};
use npyz::{Endianness, NpyHeader, Order, TypeChar};
use rayon::prelude::*;
use std::io::{self, Read, Write};

const MAGIC: &[u8] = b"\x93NUMPY";
/// NumPy's own limit.
const MOST_HEADER_BYTES: usize = 10_000;

/// Reads one array. `size` is the length of the whole stream, where that is known.
pub fn read(mut reader: impl Read, size: Option<u64>) -> Result<Given, String> {
    let (header, header_bytes) = read_header(&mut reader)?;
    let npyz::DType::Plain(element) = header.dtype() else { return Err(STRUCTURED.into()) };
    let shape: Vec<usize> = header.shape().iter().map(|&len| len.try_into().unwrap_or(usize::MAX)).collect();
    Array::check_shape(&shape)?;
    let payload = Payload {
        reader,
        held: size.map(|size| size.saturating_sub(header_bytes as u64)),
        shape: &shape,
        is_swapped: element.endianness() != Endianness::of_machine(),
        is_fortran: header.order() == Order::Fortran,
    };
    let array = |values| Array { shape: shape.clone(), values };
    macro_rules! integers {
        ($given:ident, $stored:ty => $values:ident $real:ty) => {
            Given::$given(array(Values::$values(payload.read::<$stored>()?.into_iter().map(|x| x as $real).collect())))
        };
    }
    Ok(match (element.type_char(), element.size_field()) {
        (TypeChar::Float, 4) => Given::Typed(array(Values::F32(payload.read()?))),
        (TypeChar::Float, 8) => Given::Typed(array(Values::F64(payload.read()?))),
        (TypeChar::Bool | TypeChar::Uint, 1) => integers!(Narrow, u8 => F32 f32),
        (TypeChar::Int, 1) => integers!(Narrow, i8 => F32 f32),
        (TypeChar::Uint, 2) => integers!(Narrow, u16 => F32 f32),
        (TypeChar::Int, 2) => integers!(Narrow, i16 => F32 f32),
        (TypeChar::Uint, 4) => Given::Text(array(Values::U32(payload.read()?))),
        (TypeChar::Int, 4) => Given::Text(array(Values::I32(payload.read()?))),
        (TypeChar::Uint, 8) => integers!(Text, u64 => F64 f64),
        (TypeChar::Int, 8) => integers!(Text, i64 => F64 f64),
        (kind, size) => {
            let what = match kind {
                TypeChar::Complex => "complex numbers",
                TypeChar::Float if size == 2 => "half precision",
                TypeChar::Float => "extended precision",
                TypeChar::Object => "pickled Python objects",
                _ => "something other than numbers",
            };
            return Err(format!("holds {what} ({element}). Save it as float32, float64, integers or booleans"));
        }
    })
}

const STRUCTURED: &str = "holds a structured array. Save each field as an array of its own";

/// The header, and its length in bytes.
fn read_header(reader: &mut impl Read) -> Result<(NpyHeader, usize), String> {
    let mut bytes = Vec::new();
    reader.take(8).read_to_end(&mut bytes).map_err(unreadable)?;
    if !bytes.iter().zip(MAGIC).all(|(found, magic)| found == magic) {
        return Err("is not in NumPy's .npy format".into());
    }
    let mut length = [0; 4];
    let length_bytes = if bytes.get(MAGIC.len()) == Some(&1) { 2 } else { 4 };
    reader.read_exact(&mut length[..length_bytes]).map_err(unreadable)?;
    bytes.extend(&length[..length_bytes]);
    let (start, length) = (bytes.len(), u32::from_le_bytes(length) as usize);
    if length > MOST_HEADER_BYTES {
        return Err(format!("has a header of {length} bytes, but the limit is {MOST_HEADER_BYTES}"));
    }
    bytes.resize(start + length, 0);
    reader.read_exact(&mut bytes[start..]).map_err(unreadable)?;
    // A plain header opens one dictionary and one tuple. The parser's time is exponential in their nesting.
    if bytes[start..].iter().filter(|byte| b"{([".contains(byte)).count() > 2 {
        return Err(STRUCTURED.into());
    }
    let header = NpyHeader::from_reader(&bytes[..]).map_err(|error| {
        format!("has a damaged header: {}", error.to_string().split([':', '\n']).next().unwrap_or_default())
    })?;
    Ok((header, bytes.len()))
}

struct Payload<'a, R> {
    reader: R,
    /// The bytes that follow the header.
    held: Option<u64>,
    shape: &'a [usize],
    is_swapped: bool,
    is_fortran: bool,
}

impl<R: Read> Payload<'_, R> {
    /// The elements in row-major order and in this machine's byte order.
    fn read<T: Pod + Send + Sync>(mut self) -> Result<Vec<T>, String> {
        let count: usize = self.shape.iter().product();
        let needed = count as u64 * size_of::<T>() as u64;
        if let Some(held) = self.held.filter(|&held| held < needed) {
            let shape = spelled(self.shape);
            return Err(format!("is truncated: its shape {shape} needs {needed} bytes of data, and it has {held}"));
        }
        let mut elements = allocate::<T>(count)?;
        self.reader.read_exact(bytemuck::cast_slice_mut(&mut elements)).map_err(unreadable)?;
        // Reading on to the end also makes an archive compare its checksum.
        if self.reader.read(&mut [0]).map_err(unreadable)? > 0 {
            return Err("has more data than its header describes. Save one array per .npy file".into());
        }
        if self.is_swapped {
            elements.par_iter_mut().for_each(|element| bytemuck::bytes_of_mut(element).reverse());
        }
        if self.is_fortran && self.shape.len() > 1 && count > 0 { by_rows(&elements, self.shape) } else { Ok(elements) }
    }
}

fn allocate<T: Pod>(count: usize) -> Result<Vec<T>, String> {
    bytemuck::try_zeroed_vec(count).map_err(|()| format!("has {count} elements, which do not fit in memory"))
}

/// Reorders elements whose first axis varies fastest.
fn by_rows<T: Pod + Send + Sync>(elements: &[T], shape: &[usize]) -> Result<Vec<T>, String> {
    // Neighbours along the first axis share cache lines, so they are moved together.
    const NEIGHBOURS: usize = 64;
    let mut entry = Strided::packed((), &shape.iter().rev().copied().collect::<Vec<_>>());
    entry.axes.pop();
    entry.axes.reverse();
    let (mut reordered, entry_len) = (allocate::<T>(elements.len())?, entry.count());
    reordered.par_chunks_mut(NEIGHBOURS * entry_len).enumerate().for_each(|(block, entries)| {
        for (within, start) in entry.positions().enumerate() {
            let targets = entries[within..].iter_mut().step_by(entry_len);
            targets.zip(&elements[start + block * NEIGHBOURS..]).for_each(|(target, element)| *target = *element);
        }
    });
    Ok(reordered)
}

pub fn write(writer: &mut impl Write, array: &Array) -> io::Result<()> {
    let element = match array.values.dtype() {
        DType::F32 => "f4",
        DType::F64 => "f8",
        DType::I32 => "i4",
        DType::U32 => "u4",
    };
    let (order, shape) = (Endianness::of_machine(), spelled(&array.shape));
    let text = format!("{{'descr': '{order}{element}', 'fortran_order': False, 'shape': {shape}, }}");
    // The format pads the header so that the data starts at a multiple of 64 bytes.
    let before = MAGIC.len() + 4;
    let width = (before + text.len() + 1).next_multiple_of(64) - before - 1;
    let text = format!("{text:width$}\n");
    writer.write_all(&[MAGIC, &[1, 0], &(text.len() as u16).to_le_bytes(), text.as_bytes()].concat())?;
    writer.write_all(array.values.bytes())
}
