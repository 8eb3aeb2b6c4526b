//! Vectors and elementwise ops.

pub(super) mod map;
pub(super) mod reduce;
mod scan;
mod transpose;

pub(super) mod elementwise;
pub(super) mod matrices;
pub(super) mod reductions;
pub(super) mod vectors;

use super::param::Param;

const X: Param = Param::array("x", "n").step("incx");
const Y: Param = Param::array("y", "n").step("incy");
