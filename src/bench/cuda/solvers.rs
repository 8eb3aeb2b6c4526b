//! The batched factorizations of cuBLAS and cuSOLVER.

use super::work::Batched;
use super::{Routine, Work, blas::operation, routine, text};
use cudarc::cublas::sys::{
    cublasDgelsBatched, cublasDgeqrfBatched, cublasDgetrfBatched, cublasDgetriBatched, cublasDgetrsBatched,
    cublasDmatinvBatched, cublasSgelsBatched, cublasSgeqrfBatched, cublasSgetrfBatched, cublasSgetriBatched,
    cublasSgetrsBatched, cublasSmatinvBatched,
};
use cudarc::cusolver::sys::*;
use std::ptr::null_mut;

type Routines<'a> = Result<Vec<Routine<'a>>, String>;

const LOWER: cublasFillMode_t = cublasFillMode_t::CUBLAS_FILL_MODE_LOWER;
const VECTORS: cusolverEigMode_t = cusolverEigMode_t::CUSOLVER_EIG_MODE_VECTOR;
/// `matinvBatched` and the Jacobi methods end at this order.
const SMALL: i32 = 32;

pub fn routines<'a>(w: &'a Work) -> Routines<'a> {
    let (m, n, nrhs) = (w.size("m"), w.size("n"), w.size("nrhs"));
    // An option changes the work, so only plain calls have a peer.
    if w.trial
        .call
        .op
        .params
        .iter()
        .any(|param| !["uplo", "trans"].contains(&param.name) && w.trial.setup.get(param.name).is_some())
    {
        return Ok(Vec::new());
    }
    match w.trial.call.op.name {
        "potrf" => cholesky(w, "potrfBatched"),
        "potrs" if nrhs == 1 => cholesky(w, "potrsBatched"),
        "posv" if nrhs == 1 => cholesky(w, "potrfBatched+potrsBatched"),
        "getrf" => lu(w, "getrfBatched"),
        "getrs" => lu(w, "getrsBatched"),
        "gesv" => lu(w, "getrfBatched+getrsBatched"),
        "inv" => inverse(w),
        "geqrf" => qr(w),
        "gels" if m >= n => least_squares(w),
        "syev" => eigenvalues(w),
        "svd" if m.max(n) <= SMALL => singular_values(w),
        _ => Ok(Vec::new()),
    }
}

/// A, which the vendor's routines may overwrite where glass's do not.
fn matrix(w: &Work) -> Result<Batched, String> {
    let [a] = w.operands()?;
    w.restore_between_runs(a)?;
    Ok(a)
}

fn system(w: &Work, solves: bool) -> Result<(Batched, Option<Batched>), String> {
    if solves { w.operands().map(|[a, b]| (a, Some(b))) } else { Ok((matrix(w)?, None)) }
}

#[rustfmt::skip]
fn cholesky<'a>(w: &'a Work, name: &'static str) -> Routines<'a> {
    let ((a, b), info, n) = (system(w, name.contains("potrs"))?, w.scratch(1, 1)?, w.size("n"));
    Ok(routine(name, move || {
        if name.contains("potrf") {
            by_precision!(w, cusolverDnSpotrfBatched, cusolverDnDpotrfBatched(
                w.solver(), LOWER, n, a.list(), a.ld, info.data(), w.batch))?;
        }
        let Some(b) = b else { return Ok(()) };
        by_precision!(w, cusolverDnSpotrsBatched, cusolverDnDpotrsBatched(
            w.solver(), LOWER, n, 1, a.list(), a.ld, b.list(), b.ld, info.data(), w.batch))
    }))
}

fn getrf(w: &Work, a: Batched, pivots: Batched, info: Batched) -> Result<(), String> {
    let n = w.size("n");
    by_precision!(
        w,
        cublasSgetrfBatched,
        cublasDgetrfBatched(w.blas(), n, a.list(), a.ld, pivots.data(), info.data(), w.batch)
    )
}

#[rustfmt::skip]
fn lu<'a>(w: &'a Work, name: &'static str) -> Routines<'a> {
    let (n, nrhs, trans) = (w.size("n"), w.size("nrhs"), operation(w, &["trans"]));
    let ((a, b), pivots, info) = (system(w, name.contains("getrs"))?, w.scratch(n, 1)?, w.scratch(1, 1)?);
    // A solve alone needs valid pivots too.
    getrf(w, a, pivots, info)?;
    Ok(routine(name, move || {
        if name.contains("getrf") {
            getrf(w, a, pivots, info)?;
        }
        let Some(b) = b else { return Ok(()) };
        by_precision!(w, cublasSgetrsBatched, cublasDgetrsBatched(
            w.blas(), trans, n, nrhs, a.list(), a.ld, pivots.data(), b.list(), b.ld, &mut 0, w.batch))
    }))
}

#[rustfmt::skip]
fn inverse<'a>(w: &'a Work) -> Routines<'a> {
    let n = w.size("n");
    let (a, result, pivots, info) = (matrix(w)?, w.scratch(n, n)?, w.scratch(n, 1)?, w.scratch(1, 1)?);
    let mut routines = routine("getrfBatched+getriBatched", move || {
        getrf(w, a, pivots, info)?;
        by_precision!(w, cublasSgetriBatched, cublasDgetriBatched(
            w.blas(), n, a.list(), a.ld, pivots.data(), result.list(), result.ld, info.data(), w.batch))
    });
    if n <= SMALL {
        routines.extend(routine("matinvBatched", move || {
            by_precision!(w, cublasSmatinvBatched, cublasDmatinvBatched(
                w.blas(), n, a.list(), a.ld, result.list(), result.ld, info.data(), w.batch))
        }));
    }
    Ok(routines)
}

fn qr<'a>(w: &'a Work) -> Routines<'a> {
    let (m, n) = (w.size("m"), w.size("n"));
    let (a, tau) = (matrix(w)?, w.scratch(m.min(n), 1)?);
    Ok(routine("geqrfBatched", move || {
        by_precision!(
            w,
            cublasSgeqrfBatched,
            cublasDgeqrfBatched(w.blas(), m, n, a.list(), a.ld, tau.list(), &mut 0, w.batch)
        )
    }))
}

#[rustfmt::skip]
fn least_squares<'a>(w: &'a Work) -> Routines<'a> {
    let (m, n, nrhs, trans) = (w.size("m"), w.size("n"), w.size("nrhs"), operation(w, &[]));
    let ([a, b], info) = (w.operands()?, w.scratch(1, 1)?);
    [a, b].into_iter().try_for_each(|array| w.restore_between_runs(array))?;
    Ok(routine("gelsBatched", move || {
        by_precision!(w, cublasSgelsBatched, cublasDgelsBatched(
            w.blas(), trans, m, n, nrhs, a.list(), a.ld, b.list(), b.ld, &mut 0, info.data(), w.batch))
    }))
}

/// One of cuSOLVER's parameter objects, with its default settings.
struct Settings<T>(*mut T, unsafe fn(*mut T) -> cusolverStatus_t);

impl<T> Settings<T> {
    fn new(
        create: unsafe fn(*mut *mut T) -> cusolverStatus_t,
        destroy: unsafe fn(*mut T) -> cusolverStatus_t,
    ) -> Result<Self, String> {
        let mut handle = null_mut();
        // SAFETY: `create` only writes the handle.
        unsafe { create(&mut handle) }.result().map_err(text)?;
        Ok(Self(handle, destroy))
    }

    fn handle(&self) -> *mut T {
        self.0
    }
}

impl<T> Drop for Settings<T> {
    fn drop(&mut self) {
        // SAFETY: the handle came from the matching `create`.
        unsafe { self.1(self.0) };
    }
}

#[rustfmt::skip]
fn eigenvalues<'a>(w: &'a Work) -> Routines<'a> {
    let n = w.size("n");
    let (a, values, info) = (matrix(w)?, w.scratch(n, 1)?, w.scratch(1, 1)?);
    let real = if w.is_single() { cudaDataType::CUDA_R_32F } else { cudaDataType::CUDA_R_64F };
    let (order, batch) = (i64::from(n), i64::from(w.batch));
    let general = Settings::new(cusolverDnCreateParams, cusolverDnDestroyParams)?;
    let (mut device_bytes, mut host_bytes) = (0, 0);
    by_precision!(w, cusolverDnXsyevBatched_bufferSize, cusolverDnXsyevBatched_bufferSize(
        w.solver(), general.handle(), VECTORS, LOWER, order, real, a.data(), order, real, values.data(), real,
        &mut device_bytes, &mut host_bytes, batch))?;
    let (on_device, on_host) = (w.allocate(device_bytes)?, std::cell::RefCell::new(vec![0u8; host_bytes]));
    let mut routines = routine("XsyevBatched", move || {
        by_precision!(w, cusolverDnXsyevBatched, cusolverDnXsyevBatched(
            w.solver(), general.handle(), VECTORS, LOWER, order, real, a.data(), order, real, values.data(), real,
            on_device as _, device_bytes, on_host.borrow_mut().as_mut_ptr().cast(), host_bytes, info.data(), batch))
    });
    if n <= SMALL {
        let (jacobi, mut length) = (Settings::new(cusolverDnCreateSyevjInfo, cusolverDnDestroySyevjInfo)?, 0);
        by_precision!(w, cusolverDnSsyevjBatched_bufferSize, cusolverDnDsyevjBatched_bufferSize(
            w.solver(), VECTORS, LOWER, n, a.data(), n, values.data(), &mut length, jacobi.handle(), w.batch))?;
        let scratch = w.allocate(length as usize * 8)?;
        routines.extend(routine("syevjBatched", move || {
            by_precision!(w, cusolverDnSsyevjBatched, cusolverDnDsyevjBatched(
                w.solver(), VECTORS, LOWER, n, a.data(), n, values.data(), scratch as _, length, info.data(),
                jacobi.handle(), w.batch))
        }));
    }
    Ok(routines)
}

#[rustfmt::skip]
fn singular_values<'a>(w: &'a Work) -> Routines<'a> {
    let (m, n) = (w.size("m"), w.size("n"));
    let (a, values, info) = (matrix(w)?, w.scratch(m.min(n), 1)?, w.scratch(1, 1)?);
    let (u, v) = (w.scratch(m, m)?, w.scratch(n, n)?);
    let (jacobi, mut length) = (Settings::new(cusolverDnCreateGesvdjInfo, cusolverDnDestroyGesvdjInfo)?, 0);
    by_precision!(w, cusolverDnSgesvdjBatched_bufferSize, cusolverDnDgesvdjBatched_bufferSize(
        w.solver(), VECTORS, m, n, a.data(), m, values.data(), u.data(), m, v.data(), n, &mut length,
        jacobi.handle(), w.batch))?;
    let scratch = w.allocate(length as usize * 8)?;
    Ok(routine("gesvdjBatched", move || {
        by_precision!(w, cusolverDnSgesvdjBatched, cusolverDnDgesvdjBatched(
            w.solver(), VECTORS, m, n, a.data(), m, values.data(), u.data(), m, v.data(), n, scratch as _, length,
            info.data(), jacobi.handle(), w.batch))
    }))
}
