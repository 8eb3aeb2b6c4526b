//! Oracles for factorizations and solves.

mod cholesky;

use super::Oracle;

pub const ORACLES: &[Oracle] = &[cholesky::POTRF, cholesky::POSV];
