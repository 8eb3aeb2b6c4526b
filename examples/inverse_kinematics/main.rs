//! Batched inverse kinematics as one kernel made of exported functions, timed beside the same steps as separate calls.

mod arm;

use arm::{AXES, JOINTS, LENGTHS, REST};
use glass::{Export, Gpu, Prepared, Result, Rhs, Shader, Tensor, wgpu};
use std::time::{Duration, Instant};

/// A software adapter gets one arm for each goal, and a card many.
const GOALS: usize = 512;
const ITERATIONS: usize = 10;
const DAMPING: f32 = 1e-3;
/// An idle card needs about this long to raise its clock.
const WARM_UP: Duration = Duration::from_millis(500);

/// The bindings of `fused.wgsl`, in order.
struct Arms {
    offsets: Tensor<f32>,
    axes: Tensor<f32>,
    goals: Tensor<f32>,
    angles: Tensor<f32>,
}

type Recorder = Box<dyn Fn(&mut wgpu::ComputePass)>;

fn fused(gpu: &Gpu, arms: &Arms) -> Result<Recorder> {
    let mut exports = vec![Shader::new("posv")?.size("n", 6).export()?];
    for op in ["quat_exp", "quat_to_rot", "se3_compose", "se3_difference", "motion_transform_mul"] {
        exports.push(Shader::new(op)?.export()?);
    }
    let source = wgpu::ShaderSource::Wgsl((Export::module(&exports) + include_str!("fused.wgsl")).into());
    let device = gpu.device();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: wgpu::PipelineCompilationOptions {
            constants: &[("ITERATIONS", ITERATIONS as f64), ("DAMPING", DAMPING.into())],
            ..Default::default()
        },
        cache: None,
    });
    let buffers =
        [&arms.offsets, &arms.axes, &arms.goals, &arms.angles].map(|array| array.buffer().as_entire_binding());
    let entries: Vec<_> =
        (0..).zip(buffers).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let bindings = device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    let workgroups = arms.goals.shape()[0].div_ceil(64) as u32;
    Ok(Box::new(move |pass| {
        pass.set_pipeline(&pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
    }))
}

fn separate(gpu: &Gpu, Arms { offsets, axes, goals, angles }: &Arms) -> Result<Recorder> {
    let count = goals.shape()[0];
    let (turns, links) = (gpu.zeros(&[count, JOINTS, 3])?, gpu.zeros(&[count, JOINTS, 7])?);
    let (into_hand, columns) = (gpu.zeros(&[count, JOINTS, 3, 3])?, gpu.zeros(&[count, JOINTS, 6])?);
    let (normal, twist, info) = (gpu.zeros(&[count, 6, 6])?, gpu.zeros(&[count, 6])?, gpu.zeros(&[count])?);
    // The hand's pose in the base, and then in each joint.
    let hands = gpu.zeros::<f32>(&[count, JOINTS + 1, 7])?;
    let (hand, in_joints) = (|frame| hands.slice(1, frame..frame + 1), hands.slice(1, 1..JOINTS + 1)?);
    glass::copy(offsets, &links).run(gpu)?;
    glass::set_const(&hand(JOINTS)?.slice(2, 6..7)?).alpha(1.0).run(gpu)?;

    let reshaped = |tensor: &Tensor<f32>, shape: &[usize]| Tensor::<f32>::packed(tensor.buffer(), 0, shape);
    let (directions, gap) = (reshaped(axes, &[JOINTS, 6, 1])?.slice(1, 0..3)?, reshaped(&twist, &[count, 1, 6])?);
    let mut steps = vec![
        glass::gemv(&directions, &reshaped(angles, &[count, JOINTS, 1])?, &turns).prepare(gpu)?,
        glass::quat_exp(&turns, &links.slice(2, 3..7)?).prepare(gpu)?,
    ];
    for joint in (0..JOINTS).rev() {
        steps.push(
            glass::se3_compose(&links.slice(1, joint..joint + 1)?, &hand(joint + 1)?, &hand(joint)?).prepare(gpu)?,
        );
    }
    steps.extend([
        glass::quat_to_rot(&in_joints.slice(2, 3..7)?, &into_hand.transposed()).prepare(gpu)?,
        glass::motion_transform_mul(&into_hand, &in_joints.slice(2, 0..3)?, axes, &columns).prepare(gpu)?,
        glass::gemm(&columns.transposed(), &columns, &normal).prepare(gpu)?,
        glass::se3_difference(&hand(0)?, goals, &gap.slice(2, 3..6)?, &gap.slice(2, 0..3)?).prepare(gpu)?,
        glass::posv(&normal, &twist, &info).rhs(Rhs::Vectors).shift(DAMPING).prepare(gpu)?,
        glass::gemv(&columns, &twist, angles).beta(1.0).prepare(gpu)?,
    ]);
    let iteration: Prepared = steps.into_iter().collect();
    Ok(Box::new(move |pass| (0..ITERATIONS).for_each(|_| iteration.record_in(pass))))
}

/// The median wall time of `work`, once the device is warm.
fn median_time(work: impl Fn() -> Result<()>) -> Result<Duration> {
    let timed = || {
        let start = Instant::now();
        work().map(|()| start.elapsed())
    };
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        work()?;
    }
    let mut times = (0..9).map(|_| timed()).collect::<Result<Vec<_>>>()?;
    times.sort();
    Ok(times[times.len() / 2])
}

fn main() -> Result<()> {
    let gpu = Gpu::open()?;
    let count = if gpu.info().device_type == wgpu::DeviceType::Cpu { GOALS } else { 512 * GOALS };
    // Every goal can be reached, since it is the pose at some angles near those of rest.
    let goal = |index: usize| {
        let wander = |joint: usize| 0.4 * ((index * JOINTS + joint) as f64).powi(2).sin() as f32;
        arm::hand(&std::array::from_fn::<_, JOINTS, _>(|joint| REST[joint] + wander(joint))).map(|value| value as f32)
    };
    let goals: Vec<f32> = (0..GOALS).cycle().take(count).flat_map(goal).collect();
    let axes = AXES.map(|axis| std::array::from_fn::<_, 6, _>(|at| f32::from(at == axis)));
    let arms = Arms {
        offsets: gpu.upload(&[JOINTS, 7], LENGTHS.map(|z| [0.0, 0.0, z, 0.0, 0.0, 0.0, 1.0]).as_flattened())?,
        axes: gpu.upload(&[JOINTS, 6], axes.as_flattened())?,
        goals: gpu.upload(&[count, 1, 7], &goals)?,
        angles: gpu.zeros(&[count, JOINTS])?,
    };
    let start_at_rest = glass::copy(&gpu.upload(&[JOINTS], &REST)?, &arms.angles).prepare(&gpu)?;

    println!("{count} arms of {JOINTS} joints, {ITERATIONS} iterations each, on {}:", gpu.info().name);
    for (name, solve) in [("one fused kernel", fused(&gpu, &arms)?), ("separate calls", separate(&gpu, &arms)?)] {
        let time = median_time(|| {
            gpu.encode(|encoder| {
                let mut pass = encoder.begin_compute_pass(&Default::default());
                start_at_rest.record_in(&mut pass);
                solve(&mut pass);
            })?;
            gpu.wait()
        })?;
        let angles = gpu.read(&arms.angles)?;
        let errors = angles.chunks(JOINTS).flat_map(arm::hand).zip(&goals).map(|(got, &goal)| got - f64::from(goal));
        let worst = errors.map(f64::abs).max_by(f64::total_cmp).unwrap_or(f64::NAN);
        println!("  {name:<16} {:>9.3} ms, and the largest error of a pose is {worst:.1e}", time.as_secs_f64() * 1e3);
        assert!(worst < 1e-5, "an arm missed its goal");
    }
    Ok(())
}
