//! The arguments of an op's dynamic call, and the kind of spec that each takes.

use super::spec::{Spec, Type};
use glass::dynamic::{BlasRole, blas_arguments};
use glass::registry::{Access, Kind, Op, Param};

#[derive(Clone, Copy)]
pub(super) enum Role {
    /// A parameter of the op, other than a buffer.
    Declared(&'static Param),
    /// An array that the BLAS form takes as a flat list.
    Buffer(&'static Param),
    Blas(BlasRole),
    Device,
}

pub(super) struct Argument {
    pub name: String,
    pub role: Role,
}

/// In BLAS form where the op has it, and otherwise in shaped form.
pub(super) fn arguments(op: &'static Op) -> Vec<Argument> {
    let has_n = op.size_names().contains(&"n") || op.position("n").is_some();
    let blas = if has_n { blas_arguments(op) } else { Vec::new() };
    let declared = |param: &'static Param| {
        let is_buffer = blas.iter().any(|arg| matches!(arg.role, BlasRole::Offset(of) if of.name == param.name));
        Argument { name: param.name.into(), role: if is_buffer { Role::Buffer(param) } else { Role::Declared(param) } }
    };
    let added = blas.iter().map(|arg| Argument { name: arg.name.clone(), role: Role::Blas(arg.role) });
    op.params
        .iter()
        .map(declared)
        .chain(added)
        .chain([Argument { name: "device".into(), role: Role::Device }])
        .collect()
}

impl Argument {
    pub fn param(&self) -> Option<&'static Param> {
        if let Role::Declared(param) | Role::Buffer(param) = self.role { Some(param) } else { None }
    }

    pub fn array(&self) -> Option<&'static Param> {
        self.param().filter(|param| param.kind == Kind::Array)
    }

    /// Whether it is an array that the baseline call has no need of.
    pub fn is_spare(&self) -> bool {
        self.array().is_some_and(|param| param.is_optional || (param.access == Access::Write && !self.has_step()))
    }

    fn has_step(&self) -> bool {
        matches!(self.role, Role::Buffer(param) if param.step.is_some())
    }

    /// The spec that its declaration asks for by another name than its own.
    pub fn named_spec(&self) -> Option<&'static str> {
        self.param().filter(|param| param.spec != param.name).map(|param| param.spec)
    }

    /// The spec for every argument of its kind.
    pub fn generic_spec(&self) -> &'static str {
        match self.role {
            Role::Declared(param) => match param.kind {
                Kind::Flag(_) => "flag",
                Kind::Scalar(_) => "scalar",
                Kind::Integer(_) => "count",
                Kind::Array if param.starts_at_zero => "optional",
                Kind::Array if self.is_spare() || (param.is_written() && param.unread_if_zero.is_some()) => "optional",
                Kind::Array => "array",
            },
            Role::Buffer(_) => "buffer",
            Role::Blas(BlasRole::Layout) => "layout",
            Role::Blas(BlasRole::Size) => "size",
            Role::Blas(BlasRole::Batch) => "batch",
            Role::Blas(BlasRole::Step(param)) if param.rank() == 1 => "inc",
            Role::Blas(BlasRole::Step(_)) => "ld",
            Role::Blas(BlasRole::Offset(_)) => "offset",
            Role::Blas(BlasRole::BatchStride(_)) => "stride",
            Role::Device => "device",
        }
    }

    pub fn suits(&self, spec: &Spec) -> bool {
        match (self.param().map(|param| param.kind), self.role) {
            // Only a buffer's length follows from other arguments.
            (Some(Kind::Array), _) if spec.depends_on.is_some() => {
                spec.kind == Type::Array && self.has_step() && !self.is_spare()
            }
            (Some(Kind::Array), _) => matches!(spec.kind, Type::Array | Type::SrotmParam),
            (Some(Kind::Scalar(_)), _) => spec.kind == Type::Float,
            (Some(Kind::Flag(_)), _) | (_, Role::Blas(BlasRole::Layout)) => spec.kind == Type::String,
            (_, Role::Device) => spec.kind == Type::Device,
            _ => spec.kind == Type::Integer,
        }
    }
}
