//! The flags of typed calls, and their spellings in dynamic ones.

use super::retype::{Held, Typed};
use super::{call::Arg, param::Choice};

macro_rules! flags {
    ($($(#[$doc:meta])+ $flag:ident { $($(#[$value_doc:meta])+ $value:ident = $($word:literal)|+,)+ })+) => {$(
        $(#[$doc])+
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $flag {
            $($(#[$value_doc])+ $value,)+
        }

        impl $flag {
            pub(super) const CHOICES: &[Choice] = &[$(&[$($word),+]),+];

            /// The value's word in dynamic calls.
            pub const fn word(self) -> &'static str {
                Self::CHOICES[self as usize][0]
            }
        }

        impl Typed<'_> for $flag {
            fn from_held(held: &Held) -> Option<Self> {
                [$(Self::$value),+].into_iter().find(|value| matches!(held.0, Arg::Word(word) if word == value.word()))
            }
        }

        impl<S> From<$flag> for Arg<S> {
            fn from(value: $flag) -> Self {
                Arg::Word(value.word())
            }
        }
    )+};
}

impl<S> From<bool> for Arg<S> {
    fn from(value: bool) -> Self {
        Arg::Word(if value { "true" } else { "false" })
    }
}

flags! {
    /// How a flat buffer holds a matrix in BLAS form. In typed calls, a tensor's strides say that.
    Layout {
        /// Row after row, the default.
        RowMajor = "row-major" | "R",
        /// Column after column.
        ColumnMajor = "column-major" | "C",
    }
    /// Whether an op uses a matrix or its transpose.
    Trans {
        /// The matrix as it is, the default.
        NoTranspose = "no-transpose" | "N",
        /// Its transpose.
        Transpose = "transpose" | "T" | "C" | "conjugate-transpose",
    }
    /// The triangle of a matrix that an op uses.
    Uplo {
        /// On and below the diagonal, the default.
        Lower = "lower" | "L",
        /// On and above the diagonal.
        Upper = "upper" | "U",
    }
    /// Whether a triangular matrix's diagonal is stored.
    Diag {
        /// It is read from the matrix, the default.
        NonUnit = "non-unit" | "N",
        /// It is taken to be all ones, and never read.
        Unit = "unit" | "U",
    }
    /// The side of a product on which the matrix A stands.
    Side {
        /// A·B, the default.
        Left = "left" | "L",
        /// B·A.
        Right = "right" | "R",
    }
    /// The order in which arrays hold a quaternion.
    QuatOrder {
        /// The scalar last, the default.
        Xyzw = "xyzw",
        /// The scalar first.
        Wxyz = "wxyz",
    }
    /// The leading dimension of a rotation matrix.
    Ld {
        /// A 3×3 matrix, the default.
        Three = "3",
        /// The leading block of a 4×4 transform.
        Four = "4",
    }
    /// The frame of a rotation error.
    Frame {
        /// That of the body, the default.
        Local = "local" | "body",
        /// The one that the rotations are given in.
        World = "world",
    }
    /// One of the two Jacobians of a retraction.
    Jacobian {
        /// The derivative in the tangent, the default.
        V = "v",
        /// The derivative in the base pose.
        Q = "q",
    }
    /// What the last axes of a right-hand side hold.
    Rhs {
        /// Whichever fits, the default. With as many axes as its matrix, it holds matrices.
        Infer = "infer",
        /// One vector per problem.
        Vectors = "vectors",
        /// One matrix per problem, whose columns are the right-hand sides.
        Matrix = "matrix",
    }
    /// A unit vector among spatial motions.
    SpatialAxis {
        /// No unit vector, the default.
        None = "none",
        /// Rotation about x.
        AngularX = "0",
        /// Rotation about y.
        AngularY = "1",
        /// Rotation about z.
        AngularZ = "2",
        /// Translation along x.
        LinearX = "3",
        /// Translation along y.
        LinearY = "4",
        /// Translation along z.
        LinearZ = "5",
    }
    /// An axis of a K×A×B tensor.
    TensorAxis {
        /// The first, which counts the slices. It is the default.
        K = "K",
        /// The rows of a slice.
        A = "A",
        /// The columns of a slice.
        B = "B",
    }
    /// What the damping λ of a Gauss–Newton step multiplies.
    Damping {
        /// diag(JᵀJ), the default.
        Diagonal = "diagonal",
        /// I.
        Identity = "identity",
    }
    /// What a solver's shift ρ multiplies.
    ShiftBy {
        /// A + ρI, the default.
        Identity = "identity",
        /// A + ρ·diag(A).
        Diagonal = "diagonal",
    }
}

impl Uplo {
    /// The triangle in which the same entries lie, once the matrix is transposed or not.
    pub(super) fn flipped_if(self, transposed: bool) -> Self {
        if (self == Uplo::Upper) == transposed { Uplo::Lower } else { Uplo::Upper }
    }
}
