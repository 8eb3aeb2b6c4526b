//! A call whose arrays are still on the host, and its way to the device and back.

use super::{Array, piece::Piece, shaped_form};
use crate::gpu::{DType, Gpu, Storage, Strided, Values, View};
use crate::ops::param::{Access, Param};
use crate::ops::shapes::Shapes;
use crate::{Arg, Call, Error, Result};
use serde::Serialize;
use std::collections::BTreeMap;

/// Past this many elements, it pays to compile on another thread during the upload.
const LARGE: usize = 1 << 20;

/// What a device buffer starts with.
#[derive(Clone, Debug)]
pub enum HostBuffer {
    /// These elements.
    Values(Values),
    /// This many zeros.
    Zeros(DType, usize),
    /// The elements of a broadcast array, in row-major order. They are laid out only once the device has room.
    Spread(Strided<Values>),
}

impl HostBuffer {
    /// The number of elements.
    pub fn count(&self) -> usize {
        match self {
            Self::Values(values) => values.len(),
            Self::Zeros(_, len) => *len,
            Self::Spread(array) => array.count(),
        }
    }

    pub(super) fn dtype(&self) -> DType {
        match self {
            Self::Values(values) | Self::Spread(Strided { storage: values, .. }) => values.dtype(),
            Self::Zeros(dtype, _) => *dtype,
        }
    }
}

/// A call whose arrays lie in `buffers`, by index.
#[derive(Clone, Debug)]
pub struct HostCall {
    /// The op and its arguments.
    pub call: Call<usize>,
    /// The buffers. Arrays may share one.
    pub buffers: Vec<HostBuffer>,
    /// Whether outputs come back in their shapes, and not as whole flat buffers.
    pub(super) shaped: bool,
}

/// The same call on the device.
#[derive(Clone, Debug)]
pub struct DeviceCall {
    /// The call, to be run or prepared.
    pub call: Call,
    buffers: Vec<View>,
}

/// A call's outputs: the main result first, and `info` last.
#[derive(Clone, Debug, Serialize)]
pub struct Reply {
    /// The precision that the call ran in.
    pub dtype: DType,
    /// Each output with its name.
    #[serde(serialize_with = "as_map")]
    pub outputs: Vec<(&'static str, Array)>,
}

fn as_map<S: serde::Serializer>(outputs: &[(&str, Array)], serializer: S) -> std::result::Result<S::Ok, S::Error> {
    serializer.collect_map(outputs.iter().map(|(name, array)| (name, array)))
}

impl Reply {
    /// The output `name`.
    pub fn output(&self, name: &str) -> Option<&Array> {
        self.outputs.iter().find(|output| output.0 == name).map(|output| &output.1)
    }
}

impl HostCall {
    /// A call with no buffers yet.
    pub fn new(call: Call<usize>) -> Self {
        Self { call, buffers: Vec::new(), shaped: false }
    }

    /// Adds a buffer, and returns it as a row-major array of `shape`.
    pub fn add(&mut self, buffer: HostBuffer, shape: &[usize]) -> Strided<usize> {
        self.buffers.push(buffer);
        Strided::packed(self.buffers.len() - 1, shape)
    }

    pub(super) fn adopt(&mut self, array: Array) -> Strided<usize> {
        self.add(HostBuffer::Values(array.values), &array.shape)
    }

    pub(super) fn array(&self, name: &str) -> Option<&Strided<usize>> {
        if let Some(Arg::Array(array)) = self.call.get(name) { Some(array) } else { None }
    }

    /// Whether the call may leave out a parameter's array because the op only writes it.
    pub(super) fn only_writes(&self, param: &Param) -> bool {
        param.access == Access::Write || (param.is_written() && self.call.skips(param))
    }

    /// Gives zeros to an output that the call left out.
    pub(super) fn supply(&mut self, param: &Param, shapes: &Shapes) -> Result<()> {
        let mut shape = [shapes.batch.clone(), self.call.problem_shape(param, &shapes.sizes)?].concat();
        shape.pop_if(|_| param.is_rhs && shapes.vector_rhs);
        let zeros = HostBuffer::Zeros(self.call.dtype_of(param), Strided::packed((), &shape).count());
        let array = self.add(zeros, &shape);
        self.call.set(param.name, Arg::Array(array));
        Ok(())
    }

    /// Refuses sizes that broadcasting or the BLAS form's arguments have taken past the limits.
    pub(super) fn check_extents(&self) -> Result<()> {
        self.call.arrays().try_for_each(|(param, array)| {
            let shape = array.shape();
            // An operand that all problems share takes no more room for being repeated.
            let parts = shape.split_at(if param.is_written() { 0 } else { shape.len().saturating_sub(param.rank()) });
            let checked = Array::check_shape(parts.0).and(Array::check_shape(parts.1));
            checked.map_err(|complaint| Error::argument(param.name, complaint))
        })
    }

    /// Copies the buffers to the device.
    pub fn upload(&self, gpu: &Gpu) -> Result<DeviceCall> {
        let whole = Piece::whole(self);
        let device = self.allocate(gpu, &whole)?;
        self.fill(gpu, &whole, &device)?;
        Ok(device)
    }

    fn allocate(&self, gpu: &Gpu, piece: &Piece) -> Result<DeviceCall> {
        if !gpu.supports(self.call.dtype) {
            return Err(Error::Unsupported("f64"));
        }
        let windows = self.buffers.iter().zip(&piece.windows);
        let buffers = windows.map(|(buffer, window)| gpu.allocate(buffer.dtype(), &[window.len()]));
        let buffers: Vec<View> = buffers.collect::<Result<_>>()?;
        let call = piece.call.map(|_, array| array.over(buffers[array.storage].storage.clone()));
        Ok(DeviceCall { call, buffers })
    }

    fn fill(&self, gpu: &Gpu, piece: &Piece, device: &DeviceCall) -> Result<()> {
        self.buffers.iter().enumerate().try_for_each(|(index, buffer)| {
            let write = |bytes: &[u8]| gpu.write_bytes(device.buffer(index), 0, bytes);
            match buffer {
                HostBuffer::Values(values) => write(&values.bytes()[piece.bytes(index, values.dtype())]),
                HostBuffer::Zeros(..) => Ok(()),
                HostBuffer::Spread(array) => {
                    let elements = piece.part_of_spread(array).positions().map(|at| array.storage.get(at));
                    write(Values::rounded(buffer.dtype(), elements).bytes())
                }
            }
        })
    }

    fn submit(&self, gpu: &Gpu, piece: &Piece) -> Result<DeviceCall> {
        let device = self.allocate(gpu, piece)?;
        let (prepare, fill) = (|| device.call.prepare(gpu), || self.fill(gpu, piece, &device));
        let is_large = piece.windows.iter().any(|window| window.len() > LARGE);
        let (prepared, filled) = if is_large { rayon::join(prepare, fill) } else { (prepare(), fill()) };
        filled.and(prepared)?.submit(gpu)?;
        Ok(device)
    }

    /// Runs the call a piece at a time, and returns the whole buffer of each array in `names` that it has.
    fn results(&mut self, gpu: &Gpu, names: Vec<&'static str>) -> Result<BTreeMap<&'static str, Values>> {
        let (mut results, mut pieces) = (BTreeMap::new(), Piece::all(self, gpu)?.into_iter().peekable());
        let homes = BTreeMap::from_iter(names.into_iter().filter_map(|name| Some((name, self.array(name)?.storage))));
        while let Some(piece) = pieces.next() {
            let device = self.submit(gpu, &piece)?;
            for (&name, &home) in &homes {
                let buffer = &self.buffers[home];
                results.entry(name).or_insert_with(|| Values::zeros(buffer.dtype(), buffer.count()));
            }
            // Zeros take no memory until they are written, so a call of one piece never holds inputs and outputs at once.
            if pieces.peek().is_none() {
                self.buffers.clear();
            }
            gpu.read_bytes(results.iter_mut().map(|(name, values)| {
                let bytes = piece.bytes(homes[name], values.dtype());
                (device.buffer(homes[name]), 0, &mut values.bytes_mut()[bytes])
            }))?;
        }
        Ok(results)
    }

    /// Runs the call, and reads back the outputs whose names are `wanted`. In shaped form, a batch that is too large
    /// for the device's buffers goes there in parts.
    pub fn run(mut self, gpu: &Gpu, wanted: impl Fn(&str) -> bool) -> Result<Reply> {
        const STATUS: [&str; 2] = ["active", "info"];
        let params = Vec::from_iter(self.call.op.outputs().into_iter().filter(|param| wanted(param.output)));
        let mut results = self.results(gpu, params.iter().map(|param| param.name).chain(STATUS).collect())?;
        let mut outputs = Vec::new();
        for param in params {
            let (Some(array), Some(values)) = (self.array(param.name), results.remove(param.name)) else { continue };
            let is_flat = !self.shaped && param.is_flat_in_blas_form();
            let mut output = Array { shape: if is_flat { vec![values.len()] } else { array.shape() }, values };
            if self.shaped {
                // `info` is the last output, so it is still there.
                shaped_form::clear_opposite_triangle(
                    &self.call,
                    param,
                    &mut output,
                    STATUS.map(|name| results.get(name)),
                );
            }
            outputs.push((param.output, output));
        }
        Ok(Reply { dtype: self.call.dtype, outputs })
    }
}

impl DeviceCall {
    /// Waits for submitted work, and returns the whole of one buffer.
    pub fn read(&self, gpu: &Gpu, index: usize) -> Result<Values> {
        let mut values = Values::zeros(self.buffers[index].dtype(), self.buffers[index].count());
        gpu.read_bytes([(self.buffer(index), 0, values.bytes_mut())])?;
        Ok(values)
    }

    /// Waits for submitted work, and returns the whole of every buffer.
    pub fn read_all(&self, gpu: &Gpu) -> Result<Vec<Values>> {
        let mut all = Vec::from_iter(self.buffers.iter().map(|buffer| Values::zeros(buffer.dtype(), buffer.count())));
        gpu.read_bytes(all.iter_mut().enumerate().map(|(index, values)| (self.buffer(index), 0, values.bytes_mut())))?;
        Ok(all)
    }

    /// The device's copy of one of the host call's buffers.
    pub fn buffer(&self, index: usize) -> &wgpu::Buffer {
        let Storage::Buffer(buffer, _) = &self.buffers[index].storage else { unreachable!("it is allocated") };
        buffer
    }
}
