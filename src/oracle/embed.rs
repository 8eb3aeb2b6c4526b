//! Lays a trial's problems out in buffers, among filler that the op must neither use nor change.

use super::problem::by_tiles;
use super::{Problem, Setup, Trial};
use faer::Mat;
use glass::dynamic::{HostBuffer, HostCall};
use glass::registry::{Access, Op, Param};
use glass::{Arg, Axis, DType, Strided, Values};

/// The arrangements that a setup's `storage` can name.
pub const STORAGES: [&str; 9] =
    ["packed", "padded", "column-major", "aligned", "reversed", "shared", "nested", "interleaved", "aliased"];

/// Elements before and after every array. It keeps packed arrays aligned.
const GUARD: usize = 64;

/// What stands wherever the op has no business.
#[derive(Clone, Copy)]
pub enum Filler {
    /// Spoils a result that depends on it.
    Nan,
    /// Differs from place to place, so that no stray write goes unseen.
    Distinct,
}

/// A trial as a call with its buffers.
pub struct Embedding {
    /// The trial, with the inputs that its storage makes equal.
    pub trial: Trial,
    pub host: HostCall,
}

impl Embedding {
    pub fn new(trial: &Trial, filler: Filler) -> Self {
        Self::of(trial.clone(), filler)
    }

    pub fn of(mut trial: Trial, filler: Filler) -> Self {
        let (params, arrays, dtypes) = arrange(&mut trial);
        let fill = |(index, &dtype): (usize, &DType)| {
            let value = |at: usize| match filler {
                Filler::Nan if DType::REALS.contains(&dtype) => f64::NAN,
                _ => (1000 + at % 4096) as f64,
            };
            Values::rounded(dtype, (0..buffer_len(&arrays, index)).map(value))
        };
        let mut buffers: Vec<Values> = dtypes.iter().enumerate().map(fill).collect();
        let mut host = HostCall::new(trial.call.clone());
        for (param, array) in params.iter().zip(arrays) {
            if param.access != Access::Write {
                let (buffer, used, places) =
                    (&mut buffers[array.storage], trial.used(param), Places::new(&trial, param, &array));
                for (index, problem) in
                    trial.problems.iter().enumerate().filter(|(_, problem)| trial.reads(param, problem))
                {
                    let matrix = &problem[param.name];
                    let entries = by_tiles(matrix.shape()).filter(|&at| used.contains(at));
                    entries.for_each(|at| buffer.set(places.of(index, at), matrix[at]));
                }
            }
            host.call.set(param.name, Arg::Array(array));
        }
        host.buffers = buffers.into_iter().map(HostBuffer::Values).collect();
        Self { trial, host }
    }

    /// The call that a trial of `setup` makes, on buffers of zeros. Nothing is drawn, so it is cheap at any size.
    pub fn outline(op: &'static Op, dtype: DType, setup: &Setup) -> Result<HostCall, String> {
        let mut trial = Trial::undrawn(op, dtype, setup)?;
        let (params, arrays, dtypes) = arrange(&mut trial);
        let mut host = HostCall::new(trial.call);
        let zeros = |(index, &dtype)| HostBuffer::Zeros(dtype, buffer_len(&arrays, index));
        host.buffers = dtypes.iter().enumerate().map(zeros).collect();
        params.iter().zip(arrays).for_each(|(param, array)| host.call.set(param.name, Arg::Array(array)));
        Ok(host)
    }

    /// The contents of one buffer before the call.
    pub fn before(&self, index: usize) -> &Values {
        let HostBuffer::Values(values) = &self.host.buffers[index] else { unreachable!("every buffer is filled") };
        values
    }

    /// Each problem's outputs, from the buffers after the call. Any change outside the outputs is an error.
    pub fn extract(&self, mut after: Vec<Values>) -> Result<Vec<Problem>, String> {
        let trial = &self.trial;
        let mut outputs = vec![Problem::default(); trial.problems.len()];
        for (param, array) in self.host.call.arrays().filter(|(param, _)| param.is_written()) {
            let (rows, columns) = trial.matrix_shape(param);
            let (buffer, before) = (&mut after[array.storage], self.before(array.storage));
            let (written, places) = (trial.written(param), Places::new(trial, param, array));
            for (index, (inputs, output)) in trial.problems.iter().zip(&mut outputs).enumerate() {
                let active = inputs.get("active").is_none_or(|active| active[(0, 0)] != 0.0);
                let mut matrix = Mat::zeros(rows, columns);
                by_tiles((rows, columns)).filter(|&at| active && written.contains(at)).for_each(|at| {
                    let position = places.of(index, at);
                    matrix[at] = buffer.get(position);
                    buffer.set(position, before.get(position));
                });
                output.set(param.name, matrix);
            }
        }
        for ((index, after), param) in after.iter().enumerate().zip(trial.arrays()) {
            let (before, size) = (self.before(index), after.dtype().size());
            if after.bytes() != before.bytes() {
                let at = after.bytes().iter().zip(before.bytes()).position(|(a, b)| a != b).unwrap_or_default() / size;
                let (name, old, new) = (param.name, before.get(at), after.get(at));
                return Err(format!("a stray write turned element {at} of {name}'s buffer from {old:e} into {new:e}"));
            }
        }
        Ok(outputs)
    }
}

/// Where the entries of each problem's matrix lie in a buffer.
struct Places {
    /// Of each matrix in each problem's stack, or of each problem's one matrix or vector.
    starts: Vec<usize>,
    per_problem: usize,
    down: Axis,
    across: isize,
}

impl Places {
    fn new(trial: &Trial, param: &Param, array: &Strided<usize>) -> Self {
        let mut outer = array.clone();
        let core = outer.axes.split_off(array.axes.len() - trial.shape(param).len().min(2));
        let starts: Vec<usize> = outer.positions().collect();
        let down = core.first().copied().unwrap_or(Axis { len: 1, stride: 0 });
        let across = core.get(1).map_or(0, |axis| axis.stride);
        Self { per_problem: starts.len() / trial.problems.len().max(1), starts, down, across }
    }

    fn of(&self, problem: usize, (i, j): (usize, usize)) -> usize {
        let (block, i) = if self.per_problem == 1 { (0, i) } else { (i / self.down.len, i % self.down.len) };
        let start = self.starts[problem * self.per_problem + block];
        start.wrapping_add_signed(i as isize * self.down.stride + j as isize * self.across)
    }
}

/// The trial's array parameters, with the place and the type of each under the setup's storage.
fn arrange(trial: &mut Trial) -> (Vec<&'static Param>, Vec<Strided<usize>>, Vec<DType>) {
    let storage = trial.setup.get("storage").unwrap_or("packed");
    assert!(STORAGES.contains(&storage), "there is no storage {storage}");
    let params: Vec<&Param> = trial.arrays().collect();
    let mut arrays: Vec<_> =
        params.iter().enumerate().map(|(index, param)| place(trial, param, index, storage)).collect();
    let dtypes: Vec<DType> = params.iter().map(|param| trial.call.dtype_of(param)).collect();
    match storage {
        "shared" => share_inputs(trial, &params, &mut arrays),
        "interleaved" => interleave(&mut arrays, &dtypes),
        "aliased" => alias(trial, &params, &mut arrays),
        _ => {}
    }
    (params, arrays, dtypes)
}

fn buffer_len(arrays: &[Strided<usize>], index: usize) -> usize {
    let ends = arrays.iter().filter(|array| array.storage == index).map(|array| array.checked_span().unwrap().end);
    ends.max().unwrap_or(0) + GUARD
}

fn place(trial: &Trial, param: &Param, buffer: usize, storage: &str) -> Strided<usize> {
    let count = trial.problems.len();
    // With gaps between them, no two of these axes merge.
    let batch = if storage == "nested" && count.is_multiple_of(6) { vec![2, 3, count / 6] } else { vec![count] };
    let shape = [batch.clone(), trial.shape(param)].concat();
    let mut array = Strided::packed(buffer, &shape);
    let mut innermost_first: Vec<usize> = (0..shape.len()).rev().collect();
    if storage == "column-major" && param.rank() >= 2 {
        innermost_first.swap(0, 1);
    }
    let mut stride = if storage == "reversed" { 2 } else { 1 };
    for axis in innermost_first {
        array.axes[axis] = Axis { len: shape[axis], stride: stride as isize };
        stride *= shape[axis].max(1);
        stride = match storage {
            "padded" => stride + 3,
            "aligned" => stride.next_multiple_of(4) + 4,
            "nested" if axis < batch.len() => stride + 4,
            _ => stride,
        };
    }
    array.offset = GUARD + usize::from(storage == "padded");
    if storage == "reversed" {
        array.offset = array.checked_span().unwrap().end.max(GUARD + 1) - 1;
        array.axes.iter_mut().for_each(|axis| axis.stride = -axis.stride);
    }
    array
}

/// Gives every other read-only array a batch stride of 0.
fn share_inputs(trial: &mut Trial, params: &[&'static Param], arrays: &mut [Strided<usize>]) {
    for (param, array) in params.iter().zip(arrays).filter(|(param, _)| !param.is_written()).step_by(2) {
        array.axes[0].stride = 0;
        let Some(first) = trial.problems[0].get(param.name).cloned() else { continue };
        trial.problems.iter_mut().for_each(|problem| problem.set(param.name, first.clone()));
    }
}

/// Puts each problem's arrays of one type side by side in one buffer, as the fields of a record.
fn interleave(arrays: &mut [Strided<usize>], dtypes: &[DType]) {
    let lens: Vec<isize> = arrays.iter().map(|array| array.axes[0].stride).collect();
    for (index, array) in arrays.iter_mut().enumerate() {
        let fields = || (0..lens.len()).filter(|&other| dtypes[other] == dtypes[index]);
        array.storage = fields().next().unwrap_or(index);
        array.offset += fields().filter(|&other| other < index).map(|other| lens[other] as usize).sum::<usize>();
        array.axes[0].stride = fields().map(|other| lens[other]).sum();
    }
}

/// Makes each output the very array of the first operand that it may be.
fn alias(trial: &mut Trial, params: &[&'static Param], arrays: &mut [Strided<usize>]) {
    for (index, param) in params.iter().enumerate() {
        let Some(source) = params.iter().position(|other| param.may_be.contains(&other.name)) else { continue };
        arrays[index] = arrays[source].clone();
        for problem in trial.problems.iter_mut().filter(|_| param.access != Access::Write) {
            let Some(matrix) = problem.get(params[source].name).cloned() else { continue };
            problem.set(param.name, matrix);
        }
    }
}
