//! A seven-joint arm, and its forward kinematics on the host, which sets the targets and checks the answers.

pub const JOINTS: usize = 7;
/// Each joint lies this far along the z axis of the one before.
pub const LENGTHS: [f32; JOINTS] = [0.16, 0.2, 0.2, 0.22, 0.18, 0.22, 0.08];
/// The coordinate axis that each joint turns about.
pub const AXES: [usize; JOINTS] = [2, 1, 2, 1, 2, 1, 2];
pub const REST: [f32; JOINTS] = [0.0, 0.7, 0.0, -1.4, 0.0, 0.9, 0.0];

/// The hand's position, and then its quaternion (x, y, z, w).
pub fn hand(angles: &[f32]) -> [f64; 7] {
    let (mut position, mut q) = ([0.0; 3], [0.0, 0.0, 0.0, 1.0]);
    for joint in 0..JOINTS {
        let [x, y, z, w]: [f64; 4] = q;
        let along = [2.0 * (x * z + w * y), 2.0 * (y * z - w * x), 1.0 - 2.0 * (x * x + y * y)];
        position = std::array::from_fn(|i| position[i] + f64::from(LENGTHS[joint]) * along[i]);
        let (sin, cos) = (f64::from(angles[joint]) / 2.0).sin_cos();
        let times_axis = [[w, z, -y, -x], [-z, w, x, -y], [y, -x, w, -z]][AXES[joint]];
        q = std::array::from_fn(|i| cos * q[i] + sin * times_axis[i]);
    }
    [position[0], position[1], position[2], q[0], q[1], q[2], q[3]]
}
