//! The hardware that multiplies small f16 matrices in one step.

use super::{Gpu, plans::NVIDIA};
use wgpu::{CooperativeScalarType, Features};

/// A subgroup of `lanes` multiplies f16 matrices of `side`×`side`, and adds in f32.
#[derive(Clone, Copy)]
pub(crate) struct MatrixUnits {
    pub side: usize,
    pub lanes: usize,
    /// Whether plain arithmetic stands in for them.
    pub is_emulated: bool,
    /// Whether they also take products that are too small to gain, and in small pieces.
    pub is_eager: bool,
}

impl MatrixUnits {
    pub(super) const OF_NVIDIA: Self = Self { side: 16, lanes: 32, is_emulated: false, is_eager: false };
    const EMULATED: Self = Self { side: 8, lanes: 8, is_emulated: true, is_eager: false };
}

impl Gpu {
    /// What large f32 products need to run on matrix units. wgpu grants them only with its `experimental_features`.
    pub const MATRIX_FEATURES: Features =
        Features::EXPERIMENTAL_COOPERATIVE_MATRIX.union(Features::SHADER_F16).union(Features::SUBGROUP);

    /// Lets large f32 products use the matrix units of `adapter`, from which the device came, if it was opened with
    /// [`Self::MATRIX_FEATURES`]. Only [`Self::from_device`] leaves this to the caller.
    pub fn use_matrix_units(&mut self, adapter: &wgpu::Adapter) {
        let units = MatrixUnits::OF_NVIDIA;
        let is_listed = |shape: &wgpu::CooperativeMatrixProperties| {
            (shape.ab_type, shape.cr_type) == (CooperativeScalarType::F16, CooperativeScalarType::F32)
                && [shape.m_size, shape.n_size, shape.k_size] == [units.side as u32; 3]
        };
        // No standard says how these units round, so only those whose errors have been measured are used.
        let is_usable = self.info.vendor == NVIDIA
            && self.device.features().contains(Self::MATRIX_FEATURES)
            && adapter.cooperative_matrix_properties().iter().any(is_listed);
        self.matrix_units = is_usable.then_some(units);
    }

    /// The same device, on which every product takes plain multiply-adds. Tensors serve both.
    pub fn without_matrix_units(&self) -> Self {
        Self {
            plans: self.plans.clone(),
            cache_folder: self.cache_folder.clone(),
            ..Self::from_device(self.device.clone(), self.queue.clone())
        }
    }

    /// The same device, on which small products use matrix units too, and emulated ones if it has none. For tests.
    #[doc(hidden)]
    pub fn eager_to_split(&self) -> Self {
        let units = MatrixUnits { is_eager: true, ..self.matrix_units.unwrap_or(MatrixUnits::EMULATED) };
        Self { matrix_units: Some(units), ..self.without_matrix_units() }
    }
}
