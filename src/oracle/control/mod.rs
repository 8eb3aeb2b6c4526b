//! Oracles for tensor contractions, congruences, Riccati steps and the Gauss–Newton step.

mod forms;
mod gauss_newton;
mod riccati;
mod tensor;

use super::Oracle;

pub const ORACLES: &[Oracle] = &[
    tensor::TENSOR_VEC_CONTRACT,
    tensor::VEC_TENSOR_VEC,
    forms::CONGRUENCE_SYM,
    forms::CONGRUENCE_ACCUM,
    forms::BILINEAR,
    riccati::RICCATI_GAIN,
    riccati::RICCATI_SWEEP,
    gauss_newton::GN_STEP,
];
