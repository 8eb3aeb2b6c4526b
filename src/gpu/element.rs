//! Element types, known at compile time or at run time.

use serde::Serialize;
use std::fmt;

/// The type of an array's elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum DType {
    /// Single precision.
    F32,
    /// Double precision.
    F64,
    /// `info` codes.
    I32,
    /// Indices and masks.
    U32,
}

impl DType {
    /// The precisions that every op comes in.
    pub const REALS: [DType; 2] = [DType::F32, DType::F64];

    /// The size of one element in bytes.
    pub const fn size(self) -> usize {
        if matches!(self, DType::F64) { 8 } else { 4 }
    }

    /// The smallest normal number and the largest finite one, in f32 or else in f64.
    pub const fn normal_range(self) -> (f64, f64) {
        match self {
            DType::F32 => (f32::MIN_POSITIVE as f64, f32::MAX as f64),
            _ => (f64::MIN_POSITIVE, f64::MAX),
        }
    }

    /// Machine epsilon, or zero for integers.
    pub const fn epsilon(self) -> f64 {
        match self {
            DType::F32 => f32::EPSILON as f64,
            DType::F64 => f64::EPSILON,
            DType::I32 | DType::U32 => 0.0,
        }
    }

    /// The value that an element holds after `value` is stored in it.
    pub fn round(self, value: f64) -> f64 {
        match self {
            DType::F32 => f64::from(value as f32),
            DType::F64 => value,
            DType::I32 => f64::from(value as i32),
            DType::U32 => f64::from(value as u32),
        }
    }
}

impl fmt::Display for DType {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}

/// A Rust type that a [`Tensor`](crate::Tensor) can hold.
pub trait Element: bytemuck::Pod + Into<f64> + Send + Sync {
    /// The same type, as a value.
    const DTYPE: DType;
}

/// A precision that ops compute in: `f32` or `f64`.
pub trait Real: Element {}

impl Real for f32 {}
impl Real for f64 {}

/// Host elements whose type is known at run time.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Values {
    F32(Vec<f32>),
    F64(Vec<f64>),
    I32(Vec<i32>),
    U32(Vec<u32>),
}

macro_rules! elements {
    ($($rust:ty => $variant:ident),*) => {
        $(impl Element for $rust {
            const DTYPE: DType = DType::$variant;
        })*

        impl Values {
            /// `len` zeros.
            pub fn zeros(dtype: DType, len: usize) -> Self {
                match dtype { $(DType::$variant => Self::$variant(vec![0 as $rust; len]),)* }
            }

            /// Collects `values`, rounded to `dtype`.
            pub fn rounded(dtype: DType, values: impl Iterator<Item = f64>) -> Self {
                match dtype { $(DType::$variant => Self::$variant(values.map(|value| value as $rust).collect()),)* }
            }

            /// The type of the elements.
            pub fn dtype(&self) -> DType {
                match self { $(Self::$variant(_) => DType::$variant,)* }
            }

            /// The elements in the host's byte order.
            pub fn bytes(&self) -> &[u8] {
                match self { $(Self::$variant(values) => bytemuck::cast_slice(values),)* }
            }

            /// The elements in the host's byte order, to be written.
            pub fn bytes_mut(&mut self) -> &mut [u8] {
                match self { $(Self::$variant(values) => bytemuck::cast_slice_mut(values),)* }
            }

            /// One element. Every element type fits an `f64` exactly.
            #[inline]
            pub fn get(&self, index: usize) -> f64 {
                match self { $(Self::$variant(values) => values[index].into(),)* }
            }

            /// Rounds `value` into one element.
            #[inline]
            pub fn set(&mut self, index: usize, value: f64) {
                match self { $(Self::$variant(values) => values[index] = value as $rust,)* }
            }
        }
    };
}

elements!(f32 => F32, f64 => F64, i32 => I32, u32 => U32);

impl Values {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.bytes().len() / self.dtype().size()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.bytes().is_empty()
    }

    /// Every element in turn.
    pub fn iter(&self) -> impl Iterator<Item = f64> {
        (0..self.len()).map(|index| self.get(index))
    }
}
