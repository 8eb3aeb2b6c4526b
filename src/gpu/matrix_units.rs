//! The hardware that multiplies small f16 matrices in one step.

use super::Gpu;
use wgpu::{CooperativeScalarType, Features};

/// A subgroup of `lanes` multiplies f16 matrices of `side`×`side`, and adds in f32.
#[derive(Clone, Copy)]
pub(crate) struct MatrixUnits {
    pub side: usize,
    pub lanes: usize,
}

impl Gpu {
    /// What large f32 products need to run on matrix units. wgpu grants them only with its `experimental_features`.
    pub const MATRIX_FEATURES: Features =
        Features::EXPERIMENTAL_COOPERATIVE_MATRIX.union(Features::SHADER_F16).union(Features::SUBGROUP);

    /// Lets large f32 products use the matrix units of `adapter`, from which the device came, if it was opened with
    /// [`Self::MATRIX_FEATURES`]. Only [`Self::from_device`] leaves this to the caller.
    pub fn use_matrix_units(&mut self, adapter: &wgpu::Adapter) {
        let lanes = self.info.subgroup_min_size as usize;
        // No standard says how these units round, so only those whose errors have been measured are used.
        let is_measured = self.info.vendor == super::plans::NVIDIA || self.info.device_type == wgpu::DeviceType::Cpu;
        let is_usable = is_measured
            && self.device.features().contains(Self::MATRIX_FEATURES)
            && lanes == self.info.subgroup_max_size as usize;
        let shapes = adapter.cooperative_matrix_properties().into_iter().filter(|shape| {
            (shape.ab_type, shape.cr_type) == (CooperativeScalarType::F16, CooperativeScalarType::F32)
                && [shape.n_size, shape.k_size] == [shape.m_size; 2]
        });
        let side = shapes.map(|shape| shape.m_size as usize).max();
        self.matrix_units = side.filter(|_| is_usable).map(|side| MatrixUnits { side, lanes });
    }
}
