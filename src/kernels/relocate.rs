//! Moves operands that a device cannot bind where they are into scratch. A kernel then works on those copies.

use super::{Kernel, Launcher, VECTOR_BYTES, bindings};
use crate::gpu::{View, element_count};
use crate::{Error, Result};

impl Launcher<'_> {
    /// The operands of `kernel` to move, by index, each with its place in scratch.
    pub(super) fn relocations(&self, kernel: &Kernel) -> Result<Vec<(usize, View)>> {
        let problem = |index: usize| &kernel.views[index].axes[kernel.batch_rank..];
        let elements = |index: usize| element_count(problem(index).iter().map(|axis| axis.len));
        let mut moves = Vec::new();

        // Strides may carry a problem past one binding although its elements would fit.
        for (index, view) in
            kernel.views.iter().enumerate().filter(|(at, view)| self.axis_to_cut(view, problem(*at)).is_some())
        {
            let bytes = elements(index).saturating_mul(view.dtype().size());
            Error::check_limit(
                "bytes in one problem's operand",
                bytes as u64,
                bindings::largest_span(self.gpu) as u64,
            )?;
            moves.push((index, self.gpu.allocate(view.dtype(), &view.shape())?));
        }

        // With more buffers than bindings, the smallest operands become the fields of one record per problem.
        let most = self.gpu.limits().max_storage_buffers_per_shader_stage as usize;
        if kernel.views.len() <= most {
            return Ok(moves);
        }
        let users = |view: &View| kernel.views.iter().filter(|other| other.storage == view.storage).count();
        let bound = || (0..kernel.views.len()).filter(|&index| kernel.views[index].buffer().is_some());
        let buffers = bound()
            .filter(|&at| kernel.views[..at].iter().all(|view| view.storage != kernel.views[at].storage))
            .count();
        if buffers <= most {
            return Ok(moves);
        }
        let mut fields: Vec<usize> =
            bound().filter(|&at| kernel.views[at].dtype() == self.real && users(&kernel.views[at]) == 1).collect();
        fields.sort_by_key(|&index| elements(index));
        fields.truncate(buffers - most + 1);
        moves.retain(|(index, _)| !fields.contains(index));
        let aligned = |index: usize| elements(index).next_multiple_of(VECTOR_BYTES / self.real.size());
        let batch = &kernel.views[0].shape()[..kernel.batch_rank];
        let records =
            self.gpu.allocate(self.real, &[batch, &[fields.iter().map(|&index| aligned(index)).sum()]].concat())?;
        let mut offset = 0;
        for index in fields {
            let mut field = View { offset, ..View::packed(records.storage.clone(), &kernel.views[index].shape()) };
            field.axes[..batch.len()].copy_from_slice(&records.axes[..batch.len()]);
            moves.push((index, field));
            offset += aligned(index);
        }
        Ok(moves)
    }
}
