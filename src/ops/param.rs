//! One parameter of an op.

use crate::DType;
use serde::Serialize;

/// A flag's value: its word first, and then other accepted spellings.
pub type Choice = &'static [&'static str];

/// What a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// An array with the declared shape in each problem.
    Array,
    /// A finite number, or an array with one per problem. It holds the default, if there is one.
    Scalar(Option<f64>),
    /// A whole number, zero or more. It holds the default, if there is one. It sets the size of the same name.
    Integer(Option<usize>),
    /// One of some words. The first is the default.
    Flag(&'static [Choice]),
}

/// What an op does with an array.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Access {
    /// It is left as it was.
    Read,
    /// It is overwritten, and never read.
    Write,
    /// It is read and overwritten.
    Update,
}

/// The part of a matrix that an op uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Part {
    /// Every entry.
    Full,
    /// The triangle `uplo` stands for a symmetric matrix.
    Symmetric,
    /// As `Symmetric`, and the op leaves a triangular factor in that triangle.
    SymmetricToFactor,
    /// Only the triangle `uplo`, and not its diagonal where `diag` is `unit`.
    Triangular,
    /// Only the leading 3×3 block, which is the rotation of a 4×4 transform.
    Rotation,
    /// Every entry of a vector whose last four are a quaternion, in the order `quat_order`.
    EndsInQuaternion,
}

/// A parameter's declaration.
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// The name in dynamic calls and in messages.
    pub name: &'static str,
    /// What an option means.
    pub doc: &'static str,
    /// The name of its file under `specs/params`.
    pub spec: &'static str,
    /// What it takes.
    pub kind: Kind,
    /// One problem's axes, as size names or numbers with spaces between.
    pub shape: &'static str,
    /// Each is a flag, a value of it, and the shape that holds in that case.
    pub other_shapes: [Option<[&'static str; 3]>; 2],
    /// What the op does with it.
    pub access: Access,
    /// The element type, where it is not the call's precision.
    pub dtype: Option<DType>,
    /// The part of a matrix that is used.
    pub part: Part,
    /// Its name among the outputs.
    pub output: &'static str,
    /// Whether it is the main result. Without one, the first output is.
    pub is_main: bool,
    /// The name of its leading dimension or increment in BLAS form.
    pub step: Option<&'static str>,
    /// Whether a call may leave the array out, and the op then does without it.
    pub is_optional: bool,
    /// For an optional output, the boolean option without which dynamic calls supply it all the same.
    pub supplied_unless: Option<&'static str>,
    /// Whether a dynamic call may leave out this updated array, which then starts as zeros.
    pub starts_at_zero: bool,
    /// Whether it is a right-hand side, whose last axis may be left out.
    pub is_rhs: bool,
    /// Whether it is a flag that only says how arrays are stored, and so no argument of a fixed-size op's function.
    pub is_storage_only: bool,
    /// Whether it is a scalar that must be above zero. A problem whose own value is not gets NaN.
    pub is_positive: bool,
    /// A flag that, unless it has its default, takes the place of this array.
    pub replaced_by: Option<&'static str>,
    /// A scalar that, when it is zero, keeps the op from reading this array.
    pub unread_if_zero: Option<&'static str>,
    /// The operands that an output may be the very same array as.
    pub may_be: &'static [&'static str],
}

impl Param {
    pub(super) const fn new(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            doc: "",
            spec: name,
            kind,
            shape: "",
            other_shapes: [None; 2],
            access: Access::Read,
            dtype: None,
            part: Part::Full,
            output: "",
            is_main: false,
            step: None,
            is_optional: false,
            supplied_unless: None,
            starts_at_zero: false,
            is_rhs: false,
            is_storage_only: false,
            is_positive: false,
            replaced_by: None,
            unread_if_zero: None,
            may_be: &[],
        }
    }

    pub(super) const fn array(name: &'static str, shape: &'static str) -> Self {
        Self { shape, ..Self::new(name, Kind::Array) }
    }

    pub(super) const fn scalar(name: &'static str, default: f64) -> Self {
        Self::new(name, Kind::Scalar(Some(default)))
    }

    pub(super) const fn flag(name: &'static str, choices: &'static [Choice]) -> Self {
        Self::new(name, Kind::Flag(choices))
    }

    /// An option that typed calls take as a `bool`.
    pub(super) const fn boolean(name: &'static str, default: bool) -> Self {
        Self::flag(name, if default { &[&["true"], &["false"]] } else { &[&["false"], &["true"]] }).spec("boolean")
    }

    pub(super) const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    pub(super) const fn spec(self, spec: &'static str) -> Self {
        Self { spec, ..self }
    }

    pub(super) const fn shaped_when(self, flag: &'static str, value: &'static str, shape: &'static str) -> Self {
        Self { other_shapes: [self.other_shapes[1], Some([flag, value, shape])], ..self }
    }

    pub(super) const fn written(self, output: &'static str) -> Self {
        Self { access: Access::Write, output, ..self }
    }

    pub(super) const fn updated(self, output: &'static str) -> Self {
        Self { access: Access::Update, output, ..self }
    }

    pub(super) const fn main(self) -> Self {
        Self { is_main: true, ..self }
    }

    pub(super) const fn of(self, dtype: DType) -> Self {
        Self { dtype: Some(dtype), ..self }
    }

    pub(super) const fn part(self, part: Part) -> Self {
        Self { part, ..self }
    }

    pub(super) const fn step(self, name: &'static str) -> Self {
        Self { step: Some(name), ..self }
    }

    pub(super) const fn optional(self) -> Self {
        Self { is_optional: true, ..self }
    }

    pub(super) const fn supplied_unless(self, option: &'static str) -> Self {
        Self { supplied_unless: Some(option), ..self.optional() }
    }

    pub(super) const fn starts_at_zero(self) -> Self {
        Self { starts_at_zero: true, ..self }
    }

    pub(super) const fn rhs(self) -> Self {
        Self { is_rhs: true, ..self }
    }

    pub(super) const fn storage_only(self) -> Self {
        Self { is_storage_only: true, ..self }
    }

    pub(super) const fn positive(self) -> Self {
        Self { is_positive: true, spec: "positive", ..self }
    }

    pub(super) const fn replaced_by(self, flag: &'static str) -> Self {
        Self { replaced_by: Some(flag), ..self }
    }

    pub(super) const fn unread_if_zero(self, scalar: &'static str) -> Self {
        Self { unread_if_zero: Some(scalar), ..self }
    }

    pub(super) const fn may_be(self, operands: &'static [&'static str]) -> Self {
        Self { may_be: operands, ..self }
    }

    /// Whether the op writes it.
    pub fn is_written(&self) -> bool {
        self.access != Access::Read
    }

    /// Whether the op cannot run without a value for it. Dynamic calls supply missing outputs themselves.
    pub fn is_required(&self) -> bool {
        matches!(self.kind, Kind::Array | Kind::Scalar(None) | Kind::Integer(None)) && !self.is_optional
    }

    /// Whether the BLAS form takes it as a flat list. A few numbers, such as `rotm`'s `param`, keep their shape.
    pub fn is_flat_in_blas_form(&self) -> bool {
        self.kind == Kind::Array && self.shape.split_whitespace().any(|axis| axis.parse::<usize>().is_err())
    }

    /// The number of axes in one problem.
    pub fn rank(&self) -> usize {
        self.shape.split_whitespace().count()
    }
}

pub(super) const ALPHA: Param = Param::scalar("alpha", 1.0);
pub(super) const BETA: Param = Param::scalar("beta", 0.0);
pub(super) const INFO: Param = Param::array("info", "").of(DType::I32).written("info");
pub(super) const ACTIVE: Param = Param::array("active", "").of(DType::U32).optional();
