//! faer on all cores. A batch is spread over the cores, and so is one large problem.

use super::Peer;
use super::timer::{Timing, measure, wall_time};
use crate::oracle::Trial;
use faer::dyn_stack::{MemBuffer, MemStack, StackReq};
use faer::linalg::cholesky::llt;
use faer::linalg::matmul::{dot::inner_prod, matmul};
use faer::traits::{RealField, math_utils::from_f64};
use faer::{Accum, Conj, MatMut, MatRef, Par};
use glass::DType;
use rayon::prelude::*;

/// The elements of a long vector that a core takes at a time.
const PIECE: usize = 1 << 16;

pub struct Cpu;

impl Peer for Cpu {
    fn time(&self, trial: &Trial, batch: usize) -> Result<Option<(String, Timing)>, String> {
        let timing = if trial.call.dtype == DType::F32 { time::<f32>(trial, batch) } else { time::<f64>(trial, batch) };
        Ok(timing.transpose()?.map(|timing| ("faer".into(), timing)))
    }
}

trait Float: RealField + Copy + std::iter::Sum {}

impl<T: RealField + Copy + std::iter::Sum> Float for T {}

/// One problem's real operands, in the op's order, and what a routine needs beside them.
struct Work<'a, T> {
    trial: &'a Trial,
    operands: Vec<MatMut<'a, T>>,
    alpha: T,
    par: Par,
    stack: &'a mut MemStack,
}

fn routine<T: Float>(trial: &Trial) -> Option<fn(Work<T>)> {
    let plain = |option: &str| trial.setup.get(option).is_none();
    match trial.call.op.name {
        "axpy" => Some(axpy),
        "dot" => Some(dot),
        "gemm" if plain("beta") => Some(gemm),
        "potrf" | "posv" if plain("shift") => Some(cholesky),
        _ => None,
    }
}

fn time<T: Float>(trial: &Trial, batch: usize) -> Option<Result<Timing, String>> {
    let routine = routine::<T>(trial)?;
    let params: Vec<_> = trial.call.op.operands().collect();
    let first = &trial.problems[0];
    let shapes: Vec<_> = params.iter().map(|param| trial.matrix_shape(param)).collect();
    // A problem's operands lie together, column-major as faer prefers.
    let arrays: Vec<Vec<T>> = params.iter().map(|param| trial.by_columns(param).map(from_f64).collect()).collect();
    let record = |problem: usize| {
        let lengths = shapes.iter().map(|(rows, columns)| rows * columns);
        arrays.iter().zip(lengths).flat_map(move |(array, len)| &array[problem * len..][..len])
    };
    let pool: Vec<T> = (0..trial.problems.len()).flat_map(record).copied().collect();
    let len = pool.len() / trial.problems.len();
    let mut records = pool.repeat(batch / trial.problems.len());
    let alpha = from_f64(first.get("alpha").map_or(1.0, |alpha| alpha[(0, 0)]));
    let par = if batch == 1 { Par::rayon(0) } else { Par::Seq };
    let scratch = || MemBuffer::new(StackReq::new_aligned::<T>(shapes[0].0.min(1 << 12) + 64, 128));
    let solve = |memory: &mut MemBuffer, mut record: &mut [T]| {
        let operands = shapes.iter().map(|&(rows, columns)| {
            let entries = record.split_off_mut(..rows * columns).expect("the record holds every operand");
            MatMut::from_column_major_slice_mut(entries, rows, columns)
        });
        routine(Work { trial, operands: operands.collect(), alpha, par, stack: MemStack::new(memory) });
    };
    let mut run = || {
        records.par_chunks_mut(pool.len().max(1)).for_each(|repeat| repeat.copy_from_slice(&pool));
        wall_time(|| {
            records.par_chunks_mut(len.max(1)).for_each_init(scratch, solve);
            Ok(())
        })
    };
    Some(measure(|count| (0..count).map(|_| run()).collect()))
}

fn axpy<T: Float>(mut work: Work<T>) {
    let [x, y] = &mut work.operands[..] else { return };
    let piece = |x: MatRef<T>, y: MatMut<T>| faer::zip!(y, x).for_each(|faer::unzip!(y, x)| *y += work.alpha * *x);
    if work.par == Par::Seq {
        piece(x.as_ref(), y.as_mut());
    } else {
        x.as_ref().par_row_chunks(PIECE).zip(y.as_mut().par_row_chunks_mut(PIECE)).for_each(|(x, y)| piece(x, y));
    }
}

fn dot<T: Float>(mut work: Work<T>) {
    let [x, y, result] = &mut work.operands[..] else { return };
    let piece = |(x, y): (MatRef<T>, MatRef<T>)| inner_prod(x.col(0).transpose(), Conj::No, y.col(0), Conj::No);
    result[(0, 0)] = if work.par == Par::Seq {
        piece((x.as_ref(), y.as_ref()))
    } else {
        x.as_ref().par_row_chunks(PIECE).zip(y.as_ref().par_row_chunks(PIECE)).map(piece).sum()
    };
}

fn gemm<T: Float>(mut work: Work<T>) {
    let [a, b, c] = &mut work.operands[..] else { return };
    let [a, b] = [(a, "transA"), (b, "transB")].map(|(matrix, flag)| {
        let matrix = MatMut::as_ref(matrix);
        if work.trial.is(flag, "transpose") { matrix.transpose() } else { matrix }
    });
    matmul(c.as_mut(), Accum::Replace, a, b, work.alpha, work.par);
}

fn cholesky<T: Float>(mut work: Work<T>) {
    let [a, right_hand_sides @ ..] = &mut work.operands[..] else { return };
    if llt::factor::cholesky_in_place(a.as_mut(), Default::default(), work.par, work.stack, Default::default()).is_ok()
    {
        right_hand_sides
            .iter_mut()
            .for_each(|b| llt::solve::solve_in_place(a.as_ref(), b.as_mut(), work.par, work.stack));
    }
}
