//! Each op's declaration and typed call, the checks on arguments, and dynamic calls.

#[macro_use]
mod declare;
#[macro_use]
mod retype;

mod call;
mod checked;
pub mod dynamic;
mod fixed;
pub mod flags;
mod param;
mod shader;
mod shapes;

mod banded;
mod constraint;
mod control;
mod eigen;
mod elementary;
mod factor;
mod geometry;
mod indexed;
mod level1;
mod level2;
mod level3;
mod lie;
mod softmax;
mod spatial;

pub use call::{Arg, Call, Scalar};
pub use shader::Shader;

/// The typed calls of every family.
pub mod typed {
    pub use super::banded::*;
    pub use super::constraint::*;
    pub use super::control::*;
    pub use super::eigen::*;
    pub use super::elementary::*;
    pub use super::factor::*;
    pub use super::geometry::*;
    pub use super::indexed::*;
    pub use super::level1::{elementwise::*, matrices::*, reductions::*, vectors::*};
    pub use super::level2::*;
    pub use super::level3::*;
    pub use super::lie::*;
    pub use super::softmax::*;
    pub use super::spatial::*;
}

/// The declarations that checks, dynamic calls, tests, benchmarks and the reference are all derived from.
pub mod registry {
    pub use super::declare::{Convention, Family, Op};
    pub use super::param::{Access, Choice, Kind, Param, Part};
    pub use super::shapes::{Shapes, Sizes, spelled};

    /// Every op, by family.
    pub fn all() -> impl Iterator<Item = &'static Op> {
        [
            super::level1::vectors::OPS,
            super::level1::reductions::OPS,
            super::level1::matrices::OPS,
            super::level1::elementwise::OPS,
            super::elementary::OPS,
            super::level2::OPS,
            super::level3::OPS,
            super::indexed::OPS,
            super::factor::OPS,
            super::eigen::OPS,
            super::banded::OPS,
            super::control::OPS,
            super::lie::quaternion::OPS,
            super::lie::so3::OPS,
            super::lie::se3::OPS,
            super::lie::angle::OPS,
            super::spatial::OPS,
            super::constraint::OPS,
            super::geometry::OPS,
            super::softmax::OPS,
        ]
        .into_iter()
        .flatten()
        .copied()
    }

    /// The op with this name or alias, in any letter case.
    pub fn find(name: &str) -> Option<&'static Op> {
        all().find(|op| op.names().any(|known| known.eq_ignore_ascii_case(name)))
    }
}
