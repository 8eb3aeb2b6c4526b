//! A pool of problems, repeated on the device into a whole batch.

use super::timer::{self, MOST_SAMPLES, Timing};
use crate::oracle::Embedding;
use glass::dynamic::{DeviceCall, HostBuffer};
use glass::{Axis, Gpu, Hints, Prepared, Result, Tensor, Values, wgpu};

pub struct Workload<'a> {
    gpu: &'a Gpu,
    embedding: &'a Embedding,
    pub batch: DeviceCall,
    /// Refills the operands that the op both reads and overwrites.
    restore: Prepared,
    /// By buffer.
    layouts: Vec<Layout>,
}

/// Where the pool lies in a buffer, in 32-bit words.
struct Layout {
    start: usize,
    len: usize,
    repeats: usize,
}

/// Bits are moved as f32, whatever they stand for.
fn words(buffer: &wgpu::Buffer, start: usize, rows: Axis, len: usize) -> Result<Tensor<f32>> {
    Tensor::strided(buffer, start, &[rows, Axis { len, stride: 1 }])
}

impl<'a> Workload<'a> {
    /// The embedding must give each array its own buffer, with the problems one after another.
    pub fn new(gpu: &'a Gpu, embedding: &'a Embedding, count: usize) -> Result<Self> {
        let (trial, pool) = (&embedding.trial, embedding.host.upload(gpu)?);
        let repeats = count / trial.problems.len();
        let mut host = glass::dynamic::HostCall::new(embedding.host.call.map(|_, array| {
            let mut array = array.clone();
            array.axes[0].len = count;
            array
        }));
        let mut layouts = Vec::new();
        for (_, array) in embedding.host.call.arrays() {
            let (before, len) = (embedding.before(array.storage), array.axes[0].len * array.axes[0].stride as usize);
            host.buffers
                .push(HostBuffer::Zeros(before.dtype(), len.saturating_mul(repeats).saturating_add(array.offset)));
            let size = before.dtype().size() / 4;
            layouts.push(Layout { start: array.offset * size, len: len * size, repeats });
        }
        let batch = host.upload(gpu)?;
        let mut restore = Vec::new();
        for ((param, array), &Layout { start, len, .. }) in embedding.host.call.arrays().zip(&layouts) {
            let from = words(pool.buffer(array.storage), start, Axis { len: repeats, stride: 0 }, len)?;
            let to = words(batch.buffer(array.storage), start, Axis { len: repeats, stride: len as isize }, len)?;
            let fill = glass::copy(&from, &to).prepare(gpu)?;
            fill.submit(gpu)?;
            if param.is_written() && trial.problems.iter().any(|problem| trial.reads(param, problem)) {
                restore.push(fill);
            }
        }
        Ok(Self { gpu, embedding, batch, restore: restore.into_iter().collect(), layouts })
    }

    pub fn time(&self, hints: Hints) -> Result<Timing> {
        let (gpu, work) = (self.gpu, self.batch.call.prepare_with(self.gpu, hints)?);
        if !gpu.device().features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(glass::Error::Unsupported("timestamp queries"));
        }
        let (queries, stamps) = gpu.guarded(|device| {
            let count = 2 * MOST_SAMPLES as u32;
            let usage = wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC | wgpu::BufferUsages::STORAGE;
            (
                device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: None,
                    ty: wgpu::QueryType::Timestamp,
                    count,
                }),
                device.create_buffer(&wgpu::BufferDescriptor {
                    label: None,
                    size: 8 * u64::from(count),
                    usage,
                    mapped_at_creation: false,
                }),
            )
        })?;
        timer::measure(|count| {
            gpu.encode(|encoder| {
                for run in 0..count as u32 {
                    self.restore.record(encoder);
                    let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                        query_set: &queries,
                        beginning_of_pass_write_index: Some(2 * run),
                        end_of_pass_write_index: Some(2 * run + 1),
                    });
                    work.record_in(
                        &mut encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: None, timestamp_writes }),
                    );
                }
                encoder.resolve_query_set(&queries, 0..2 * count as u32, &stamps, 0);
            })?;
            let ticks: Vec<[u64; 2]> =
                bytemuck::pod_collect_to_vec(&gpu.read(&Tensor::<u32>::packed(&stamps, 0, &[4 * count])?)?);
            let microseconds = f64::from(gpu.queue().get_timestamp_period()) / 1e3;
            Ok(ticks.iter().map(|[begin, end]| end.saturating_sub(*begin) as f64 * microseconds).collect())
        })
    }

    /// The pool's last repeat, as the last run left it.
    pub fn written(&self) -> Result<Written> {
        let arrays = self.embedding.host.call.arrays().zip(&self.layouts);
        let read = |((_, array), layout): ((_, &glass::Strided<usize>), &Layout)| {
            let last = layout.start + (layout.repeats - 1) * layout.len;
            let words = self.gpu.read(&Tensor::packed(self.batch.buffer(array.storage), last, &[layout.len])?)?;
            Ok((array.storage, layout.start, words))
        };
        arrays.filter(|((param, _), _)| param.is_written()).map(read).collect::<Result<_>>().map(Written)
    }
}

/// Each written operand's buffer, its start there, and its contents, in 32-bit words.
pub struct Written(Vec<(usize, usize, Vec<u32>)>);

impl Written {
    /// The worst error ratio, or why the op's oracle refuses these results.
    pub fn judge(self, embedding: &Embedding) -> std::result::Result<f64, String> {
        let mut buffers: Vec<Values> =
            (0..embedding.host.buffers.len()).map(|index| embedding.before(index).clone()).collect();
        for (index, start, words) in self.0 {
            buffers[index].bytes_mut()[4 * start..][..4 * words.len()].copy_from_slice(bytemuck::cast_slice(&words));
        }
        embedding.trial.judge(&embedding.extract(buffers)?)
    }
}
