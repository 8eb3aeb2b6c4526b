//! cuBLAS's routines for Levels 1 to 3.

use super::{Routine, Work, routine};
use cudarc::cublas::sys::*;

type Routines<'a> = Result<Vec<Routine<'a>>, String>;

pub fn routines<'a>(w: &'a Work) -> Routines<'a> {
    // cuBLAS has no scalar per problem.
    if w.trial.arrays().any(|param| param.kind != glass::registry::Kind::Array && w.batch > 1) {
        return Ok(Vec::new());
    }
    if w.batch > 1 { batched(w) } else { Ok([level1(w)?, level2(w)?, level3(w)?].into_iter().flatten().collect()) }
}

pub fn operation(w: &Work, flags: &[&str]) -> cublasOperation_t {
    if w.is(flags, "transpose") { cublasOperation_t::CUBLAS_OP_T } else { cublasOperation_t::CUBLAS_OP_N }
}

/// The flags of symmetric and triangular ops.
fn flags(w: &Work) -> (cublasSideMode_t, cublasFillMode_t, cublasOperation_t, cublasDiagType_t) {
    use {cublasDiagType_t::*, cublasFillMode_t::*, cublasSideMode_t::*};
    (
        if w.is(&["side"], "right") { CUBLAS_SIDE_RIGHT } else { CUBLAS_SIDE_LEFT },
        if w.is(&["uplo"], "upper") { CUBLAS_FILL_MODE_UPPER } else { CUBLAS_FILL_MODE_LOWER },
        operation(w, &["trans", "transA"]),
        if w.is(&["diag"], "unit") { CUBLAS_DIAG_UNIT } else { CUBLAS_DIAG_NON_UNIT },
    )
}

/// One routine of cuBLAS, on the op's first arrays.
macro_rules! cublas {
    ($w:ident, [$($array:ident),+], $single:ident, $double:ident($($argument:expr),*)) => {{
        let [$($array),+] = $w.operands()?;
        let name = if $w.is_single() { stringify!($single) } else { stringify!($double) };
        routine(name.trim_end_matches("_v2"), move || by_precision!($w, $single, $double($w.blas(), $($argument),*)))
    }};
}

fn level1<'a>(w: &'a Work) -> Routines<'a> {
    let (n, alpha, c, s) = (w.size("n"), w.scalar("alpha"), w.scalar("c"), w.scalar("s"));
    let result = || w.results_stay_on_device().and_then(|()| w.allocate(8));
    Ok(match w.trial.call.op.name {
        "axpy" => cublas!(w, [x, y], cublasSaxpy_v2, cublasDaxpy_v2(n, alpha as _, x.data(), 1, y.data(), 1)),
        "copy" => cublas!(w, [x, y], cublasScopy_v2, cublasDcopy_v2(n, x.data(), 1, y.data(), 1)),
        "scal" => cublas!(w, [x], cublasSscal_v2, cublasDscal_v2(n, alpha as _, x.data(), 1)),
        "swap" => cublas!(w, [x, y], cublasSswap_v2, cublasDswap_v2(n, x.data(), 1, y.data(), 1)),
        "rot" => cublas!(w, [x, y], cublasSrot_v2, cublasDrot_v2(n, x.data(), 1, y.data(), 1, c as _, s as _)),
        "rotm" => {
            w.results_stay_on_device()?;
            cublas!(w, [x, y, param], cublasSrotm_v2, cublasDrotm_v2(n, x.data(), 1, y.data(), 1, param.data()))
        }
        name @ ("dot" | "nrm2" | "asum" | "iamax") => {
            let result = result()?;
            match name {
                "dot" => cublas!(w, [x, y], cublasSdot_v2, cublasDdot_v2(n, x.data(), 1, y.data(), 1, result as _)),
                "nrm2" => cublas!(w, [x], cublasSnrm2_v2, cublasDnrm2_v2(n, x.data(), 1, result as _)),
                "asum" => cublas!(w, [x], cublasSasum_v2, cublasDasum_v2(n, x.data(), 1, result as _)),
                _ => cublas!(w, [x], cublasIsamax_v2, cublasIdamax_v2(n, x.data(), 1, result as _)),
            }
        }
        _ => Vec::new(),
    })
}

#[rustfmt::skip]
fn level2<'a>(w: &'a Work) -> Routines<'a> {
    let (m, n, alpha, beta) = (w.size("m"), w.size("n"), w.scalar("alpha"), w.scalar("beta"));
    let (_, uplo, trans, diag) = flags(w);
    Ok(match w.trial.call.op.name {
        "gemv" => cublas!(w, [a, x, y], cublasSgemv_v2, cublasDgemv_v2(
            trans, m, n, alpha as _, a.data(), a.ld, x.data(), 1, beta as _, y.data(), 1)),
        "symv" => cublas!(w, [a, x, y], cublasSsymv_v2, cublasDsymv_v2(
            uplo, n, alpha as _, a.data(), a.ld, x.data(), 1, beta as _, y.data(), 1)),
        "syr" => cublas!(w, [x, a], cublasSsyr_v2, cublasDsyr_v2(uplo, n, alpha as _, x.data(), 1, a.data(), a.ld)),
        "syr2" => cublas!(w, [x, y, a], cublasSsyr2_v2, cublasDsyr2_v2(
            uplo, n, alpha as _, x.data(), 1, y.data(), 1, a.data(), a.ld)),
        "ger" => cublas!(w, [x, y, a], cublasSger_v2, cublasDger_v2(
            m, n, alpha as _, x.data(), 1, y.data(), 1, a.data(), a.ld)),
        "trmv" => cublas!(w, [a, x], cublasStrmv_v2, cublasDtrmv_v2(uplo, trans, diag, n, a.data(), a.ld, x.data(), 1)),
        "trsv" => cublas!(w, [a, x], cublasStrsv_v2, cublasDtrsv_v2(uplo, trans, diag, n, a.data(), a.ld, x.data(), 1)),
        _ => Vec::new(),
    })
}

#[rustfmt::skip]
fn level3<'a>(w: &'a Work) -> Routines<'a> {
    let (m, n, k, alpha, beta) = (w.size("m"), w.size("n"), w.size("k"), w.scalar("alpha"), w.scalar("beta"));
    let ((side, uplo, trans, diag), trans_b) = (flags(w), operation(w, &["transB"]));
    Ok(match w.trial.call.op.name {
        "gemm" => cublas!(w, [a, b, c], cublasSgemm_v2, cublasDgemm_v2(
            trans, trans_b, m, n, k, alpha as _, a.data(), a.ld, b.data(), b.ld, beta as _, c.data(), c.ld)),
        "syrk" => cublas!(w, [a, c], cublasSsyrk_v2, cublasDsyrk_v2(
            uplo, trans, n, k, alpha as _, a.data(), a.ld, beta as _, c.data(), c.ld)),
        "syr2k" => cublas!(w, [a, b, c], cublasSsyr2k_v2, cublasDsyr2k_v2(
            uplo, trans, n, k, alpha as _, a.data(), a.ld, b.data(), b.ld, beta as _, c.data(), c.ld)),
        "symm" => cublas!(w, [a, b, c], cublasSsymm_v2, cublasDsymm_v2(
            side, uplo, m, n, alpha as _, a.data(), a.ld, b.data(), b.ld, beta as _, c.data(), c.ld)),
        "trmm" => {
            // Its form with a separate output is the faster one.
            let c = w.scratch(m, n)?;
            cublas!(w, [a, b], cublasStrmm_v2, cublasDtrmm_v2(
                side, uplo, trans, diag, m, n, alpha as _, a.data(), a.ld, b.data(), b.ld, c.data(), c.ld))
        }
        "trsm" => cublas!(w, [a, b], cublasStrsm_v2, cublasDtrsm_v2(
            side, uplo, trans, diag, m, n, alpha as _, a.data(), a.ld, b.data(), b.ld)),
        _ => Vec::new(),
    })
}

#[rustfmt::skip]
fn batched<'a>(w: &'a Work) -> Routines<'a> {
    let (m, n, k, alpha, beta) = (w.size("m"), w.size("n"), w.size("k"), w.scalar("alpha"), w.scalar("beta"));
    let ((side, uplo, trans, diag), trans_b) = (flags(w), operation(w, &["transB"]));
    Ok(match w.trial.call.op.name {
        "gemv" => cublas!(w, [a, x, y], cublasSgemvStridedBatched, cublasDgemvStridedBatched(
            trans, m, n, alpha as _, a.data(), a.ld, a.stride, x.data(), 1, x.stride,
            beta as _, y.data(), 1, y.stride, w.batch)),
        "gemm" => cublas!(w, [a, b, c], cublasSgemmStridedBatched, cublasDgemmStridedBatched(
            trans, trans_b, m, n, k, alpha as _, a.data(), a.ld, a.stride, b.data(), b.ld, b.stride,
            beta as _, c.data(), c.ld, c.stride, w.batch)),
        "trsm" => cublas!(w, [a, b], cublasStrsmBatched, cublasDtrsmBatched(
            side, uplo, trans, diag, m, n, alpha as _, a.list(), a.ld, b.list(), b.ld, w.batch)),
        _ => Vec::new(),
    })
}
