//! A batch in CUDA's memory, packed and column-major as NVIDIA's libraries take it.

use super::{Cuda, text};
use crate::oracle::Trial;
use cudarc::cublas::sys::{cublasHandle_t, cublasPointerMode_t};
use cudarc::cusolver::sys::cusolverDnHandle_t;
use cudarc::driver::{CudaSlice, DevicePtr, result::memcpy_dtod_async};
use glass::registry::Param;
use glass::{DType, Values};
use rayon::prelude::*;
use std::cell::RefCell;

/// An array in device memory with one part per problem.
#[derive(Clone, Copy)]
pub struct Batched {
    address: u64,
    /// Of the list of each problem's address.
    list: u64,
    /// The rows of a problem's matrix, and its elements.
    pub ld: i32,
    pub stride: i64,
}

impl Batched {
    pub fn data<T>(self) -> *mut T {
        self.address as *mut T
    }

    pub fn list<T>(self) -> *mut T {
        self.list as *mut T
    }
}

/// Operands are copied to the device when a routine first asks for them.
pub struct Work<'a> {
    cuda: &'a Cuda,
    pub trial: &'a Trial,
    pub batch: i32,
    memory: RefCell<Vec<CudaSlice<u8>>>,
    /// The destination, source and size of each copy that undoes a run.
    restores: RefCell<Vec<(u64, u64, usize)>>,
    scalars: RefCell<Vec<Values>>,
}

impl<'a> Work<'a> {
    pub fn new(cuda: &'a Cuda, trial: &'a Trial, batch: usize) -> Result<Self, String> {
        cuda.blas.set_pointer_mode(cublasPointerMode_t::CUBLAS_POINTER_MODE_HOST).map_err(text)?;
        let batch = batch.try_into().map_err(text)?;
        Ok(Self {
            cuda,
            trial,
            batch,
            memory: RefCell::default(),
            restores: RefCell::default(),
            scalars: RefCell::default(),
        })
    }

    pub fn blas(&self) -> cublasHandle_t {
        *self.cuda.blas.handle()
    }

    pub fn solver(&self) -> cusolverDnHandle_t {
        self.cuda.solver.cu()
    }

    pub fn is_single(&self) -> bool {
        self.trial.call.dtype == DType::F32
    }

    /// The size `name`, or else `n`.
    pub fn size(&self, name: &str) -> i32 {
        self.trial.sizes.get(name).or(self.trial.sizes.get("n")).unwrap_or(0) as i32
    }

    /// Whether any of these flags has the value `word`.
    pub fn is(&self, flags: &[&str], word: &str) -> bool {
        flags.iter().any(|flag| self.trial.is(flag, word))
    }

    /// The host address of the scalar `name`, in the call's precision.
    pub fn scalar(&self, name: &str) -> usize {
        let value = self.trial.problems[0].get(name).map_or(0.0, |scalar| scalar[(0, 0)]);
        let values = Values::rounded(self.trial.call.dtype, [value].into_iter());
        let address = values.bytes().as_ptr() as usize;
        self.scalars.borrow_mut().push(values);
        address
    }

    /// Keeps single results on the device, as glass does.
    pub fn results_stay_on_device(&self) -> Result<(), String> {
        self.cuda.blas.set_pointer_mode(cublasPointerMode_t::CUBLAS_POINTER_MODE_DEVICE).map_err(text)
    }

    fn keep(&self, slice: CudaSlice<u8>) -> u64 {
        let address = slice.device_ptr(&self.cuda.stream).0;
        self.memory.borrow_mut().push(slice);
        address
    }

    /// The address of new zeroed memory.
    pub fn allocate(&self, bytes: usize) -> Result<u64, String> {
        Ok(self.keep(self.cuda.stream.alloc_zeros(bytes.max(1)).map_err(text)?))
    }

    fn upload(&self, bytes: &[u8]) -> Result<u64, String> {
        Ok(self.keep(self.cuda.stream.clone_htod(bytes).map_err(text)?))
    }

    fn copy(&self, (to, from, bytes): (u64, u64, usize)) -> Result<(), String> {
        // SAFETY: callers pass ranges within live allocations that do not overlap.
        unsafe { memcpy_dtod_async(to, from, bytes, self.cuda.stream.cu_stream()) }.map_err(text)
    }

    /// A zeroed matrix of reals for each problem. It holds as many 32-bit integers too.
    pub fn scratch(&self, rows: i32, columns: i32) -> Result<Batched, String> {
        let stride = i64::from(rows) * i64::from(columns);
        let bytes = stride as u64 * self.trial.call.dtype.size() as u64;
        let address = self.allocate(bytes as usize * self.batch as usize)?;
        let list: Vec<u64> = (0..self.batch as u64).map(|problem| address + problem * bytes).collect();
        Ok(Batched { address, list: self.upload(bytemuck::cast_slice(&list))?, ld: rows.max(1), stride })
    }

    /// The op's first `N` arrays of reals.
    pub fn operands<const N: usize>(&self) -> Result<[Batched; N], String> {
        let reals = self
            .trial
            .call
            .op
            .operands()
            .filter(|param| param.dtype.is_none() && param.kind == glass::registry::Kind::Array);
        let arrays: Vec<Batched> = reals.take(N).map(|param| self.operand(param)).collect::<Result<_, _>>()?;
        arrays.try_into().map_err(|_| format!("the op has fewer than {N} arrays"))
    }

    fn operand(&self, param: &Param) -> Result<Batched, String> {
        let (trial, (rows, columns)) = (self.trial, self.trial.matrix_shape(param));
        let array = self.scratch(rows.try_into().map_err(text)?, columns as i32)?;
        let pool = if self.is_single() {
            Values::F32(trial.by_columns(param).map(|entry| entry as f32).collect())
        } else {
            Values::F64(trial.by_columns(param).collect())
        };
        let (mut filled, bytes) =
            (pool.bytes().len(), (array.stride * i64::from(self.batch)) as usize * trial.call.dtype.size());
        self.copy((array.address, self.upload(pool.bytes())?, filled))?;
        while filled < bytes {
            self.copy((array.address + filled as u64, array.address, filled.min(bytes - filled)))?;
            filled *= 2;
        }
        if param.is_written() && trial.reads(param, &trial.problems[0]) {
            self.restore_between_runs(array)?;
        }
        Ok(array)
    }

    pub fn restore_between_runs(&self, array: Batched) -> Result<(), String> {
        if self.restores.borrow().iter().all(|restore| restore.0 != array.address) {
            let bytes = array.stride as usize * self.trial.call.dtype.size() * self.batch as usize;
            let pristine = self.allocate(bytes)?;
            self.copy((pristine, array.address, bytes))?;
            self.restores.borrow_mut().push((array.address, pristine, bytes));
        }
        Ok(())
    }

    pub fn restore(&self) -> Result<(), String> {
        self.restores.borrow().iter().try_for_each(|&copy| self.copy(copy))
    }
}
