//! Oracles for factorizations and solves.

mod catalogue;
mod cholesky;
mod ldlt;
mod lu;
mod qr;

use super::Oracle;

pub const ORACLES: &[Oracle] = &[
    cholesky::POTRF,
    cholesky::POSV,
    cholesky::POTRS,
    lu::GETRF,
    lu::GETRS,
    lu::GESV,
    lu::LASWP,
    lu::INV,
    lu::DET,
    lu::SLOGDET,
    ldlt::LDLT,
    ldlt::LDLT_SOLVE,
    qr::GEQRF,
    qr::ORGQR,
    qr::GELS,
];
