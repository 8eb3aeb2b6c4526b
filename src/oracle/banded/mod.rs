//! Oracles for block-tridiagonal systems and the box QP.

mod blocks;
mod box_qp;
mod direct;
mod iterative;
mod system;

use super::Oracle;

pub const ORACLES: &[Oracle] = &[
    blocks::BDMV,
    blocks::STORE_BLOCK,
    blocks::LOAD_BLOCK,
    direct::BDSV_FACTOR,
    direct::BDSV_SOLVE,
    direct::BDSV,
    iterative::PCG,
    box_qp::BOX_QP,
];
