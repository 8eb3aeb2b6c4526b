//! What an op's declaration holds, and the macro that emits it with its typed call.

use super::checked::Checked;
use super::param::{Access, Kind, Param};
use super::shapes::Sizes;
use crate::kernels::Launcher;
use crate::{Call, Result};
use serde::Serialize;

/// A group of related ops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Family {
    /// Vectors and elementwise ops.
    Level1,
    /// Elementary functions, element by element.
    Elementary,
    /// Matrix-vector products.
    Level2,
    /// Matrix-matrix products.
    Level3,
    /// Products of small matrices that lists of indices pick from pools.
    Indexed,
    /// Factorizations and solves.
    Factor,
    /// Eigenvalues and singular values.
    Eigen,
    /// Block-tridiagonal systems and the box QP.
    Banded,
    /// Tensor contractions, congruences, Riccati and Gauss–Newton steps.
    Control,
    /// Quaternions, SO(3), SE(3), pose errors and angles.
    Lie,
    /// Spatial algebra.
    Spatial,
    /// Cones, augmented Lagrangians, intervals and barriers.
    Constraint,
    /// Distances for collision checks.
    Geometry,
    /// Softmax and arg-reductions.
    Softmax,
}

impl Family {
    /// Whether the family's ops also take flat buffers with sizes, leading dimensions and increments.
    pub fn has_blas_form(self) -> bool {
        matches!(self, Family::Level1 | Family::Level2 | Family::Level3 | Family::Factor)
    }
}

/// How an op's WGSL function takes and gives its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Convention {
    /// It takes values, and returns several outputs as a struct.
    Fixed,
    /// It takes numbers, and returns several outputs as a vector.
    Elementwise,
    /// It takes pointers to each lane's rows, and returns `info`.
    Team,
}

/// An op's declaration.
#[derive(Debug)]
pub struct Op {
    /// The name of the typed call, and of the op on the command line.
    pub name: &'static str,
    /// Other names for dynamic calls.
    pub aliases: &'static [&'static str],
    /// The family that it belongs to.
    pub family: Family,
    pub(super) doc: &'static str,
    /// Makes a call again through the typed function, in f32 and in f64.
    pub(super) retype: [fn(&Call) -> Option<Call>; 2],
    /// The operands in order, and then the options.
    pub params: &'static [Param],
    /// The largest value of each size that has one.
    pub limits: &'static [(&'static str, usize)],
    /// The floating-point operations in one problem.
    pub flops: fn(&Sizes) -> usize,
    /// For an op with a WGSL function, the files under `shaders/` that it needs. The function has the op's name,
    /// and is in the last of them.
    pub library: &'static [&'static str],
    /// How that function is called, if [`Shader`](crate::Shader) can export it.
    pub convention: Option<Convention>,
    /// Adds the sizes that follow from others, and refuses those that do not go together.
    pub(super) derive: fn(&mut Sizes) -> Result<()>,
    pub(super) launch: fn(&Checked, &mut Launcher) -> Result<()>,
}

impl Op {
    /// The fields that most declarations leave as they are.
    pub(super) const fn usual(family: Family, launch: fn(&Checked, &mut Launcher) -> Result<()>) -> Self {
        Self {
            name: "",
            aliases: &[],
            family,
            doc: "",
            retype: [|_| None; 2],
            params: &[],
            limits: &[],
            flops: |_| 0,
            library: &[],
            convention: None,
            derive: |_| Ok(()),
            launch,
        }
    }

    /// The same op, whose function in `library` can be exported.
    pub(super) const fn exporting(self, convention: Convention, library: &'static [&'static str]) -> Self {
        Self { convention: Some(convention), library, ..self }
    }

    /// The name, and then the aliases.
    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    /// What the op computes, in one line.
    pub fn summary(&self) -> &'static str {
        self.doc.lines().next().unwrap_or_default().trim()
    }

    /// The summary and the details, in Markdown.
    pub fn description(&self) -> String {
        self.doc.lines().map(str::trim).collect::<Vec<_>>().join("\n")
    }

    /// The index of the parameter with exactly this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.params.iter().position(|param| param.name == name)
    }

    /// The parameters that unnamed arguments fill, in order. Outputs come last, since a call may leave them out.
    pub fn operands(&self) -> impl Iterator<Item = &'static Param> {
        let required = self.params.iter().filter(|param| param.is_required() && param.name != "info");
        let (outputs, inputs): (Vec<_>, Vec<_>) = required.partition(|param| param.access == Access::Write);
        inputs.into_iter().chain(outputs)
    }

    /// The parameters that the op writes: the main result first, and `info` last.
    pub fn outputs(&self) -> Vec<&'static Param> {
        let mut outputs: Vec<_> = self.params.iter().filter(|param| param.is_written()).collect();
        outputs.sort_by_key(|param| (!param.is_main, param.name == "info"));
        outputs
    }

    /// The names of the sizes in the operands' shapes.
    pub fn size_names(&self) -> Vec<&'static str> {
        let arrays = self.params.iter().filter(|param| matches!(param.kind, Kind::Array));
        let mut names: Vec<_> = arrays.flat_map(|param| param.shape.split_whitespace()).collect();
        names.retain(|name| name.parse::<usize>().is_err());
        names.sort_unstable();
        names.dedup();
        names
    }
}

/// Declares a family's ops, as `OPS`, and emits their typed calls:
///
/// ```text
/// /// The summary, and after a blank line the details.
/// function(operand: Type = Param, …) -> Builder {
///     /// The option's doc line.
///     option: Type = Param, …
/// } Op { fields that differ from the usual, ..Op::usual(family, launch) };
/// ```
macro_rules! ops {
    ($(
        $(#[doc = $doc:literal])+
        $name:ident($($operand:ident: $operand_type:ty = $operand_param:expr),* $(,)?) -> $builder:ident {
            $($(#[doc = $option_doc:literal])+ $option:ident: $option_type:ty = $option_param:expr),* $(,)?
        } $op:expr;
    )*) => {
        pub(in crate::ops) const OPS: &[&$crate::registry::Op] = &[$($builder::<f32>::OP),*];
        $(
            $(#[doc = $doc])+
            #[allow(clippy::too_many_arguments)]
            pub fn $name<T: $crate::Real>($($operand: $operand_type),*) -> $builder<T> {
                let mut call = $crate::Call::new($builder::<T>::OP, T::DTYPE);
                $(call.set(const { $operand_param.name }, $operand.into());)*
                $builder(call, std::marker::PhantomData)
            }

            #[doc = concat!("A call of [`", stringify!($name), "`], with a method for each option.")]
            #[derive(Clone, Debug)]
            #[must_use = "a call does nothing until it is run or prepared"]
            pub struct $builder<T>($crate::Call, std::marker::PhantomData<T>);

            impl<T: $crate::Real> $builder<T> {
                const OP: &'static $crate::registry::Op = &$crate::registry::Op {
                    name: stringify!($name),
                    doc: concat!($($doc, "\n"),+),
                    params: &[$($operand_param,)* $($option_param.doc(concat!($($option_doc),+)),)*],
                    retype: [$builder::<f32>::retype, $builder::<f64>::retype],
                    ..$op
                };

                fn retype(call: &$crate::Call) -> Option<$crate::Call> {
                    use $crate::ops::retype::Held;
                    let typed = $name::<T>($(retyped!(Held::of(call, const { $operand_param.name })?, $operand_param)),*);
                    $(
                        let typed = match Held::of(call, const { $option_param.name }) {
                            Some(held) => typed.$option(retyped!(held, $option_param)),
                            None => typed,
                        };
                    )*
                    Some(typed.0)
                }
                $(
                    $(#[doc = $option_doc])+
                    pub fn $option(mut self, $option: $option_type) -> Self {
                        self.0.set(const { $option_param.name }, $option.into());
                        self
                    }
                )*
            }

            impl<T> std::ops::Deref for $builder<T> {
                type Target = $crate::Call;

                fn deref(&self) -> &$crate::Call {
                    &self.0
                }
            }
        )*
    };
}
