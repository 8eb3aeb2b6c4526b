// Damped least squares for one arm per invocation. The exported functions come before this text.

const JOINTS = 7;
override ITERATIONS: u32;
override DAMPING: f32;

// Each joint's pose in the one before at an angle of zero, and its axis as an angular and a linear velocity.
@group(0) @binding(0) var<storage> offsets: array<array<f32, 7>, JOINTS>;
@group(0) @binding(1) var<storage> axes: array<array<f32, 6>, JOINTS>;
@group(0) @binding(2) var<storage> goals: array<array<f32, 7>>;
@group(0) @binding(3) var<storage, read_write> angles: array<array<f32, JOINTS>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= arrayLength(&goals) { return; }
    let goal = goals[id.x];
    var theta = angles[id.x];
    for (var iteration = 0u; iteration < ITERATIONS; iteration++) {
        // From the hand back to the base: the hand's pose in each joint, and that joint's velocity as the hand sees it.
        var hand = array<f32, 7>(0, 0, 0, 0, 0, 0, 1);
        var columns: array<array<f32, 6>, JOINTS>;
        var normal: array<array<f32, 6>, 6>;
        for (var joint = JOINTS - 1; joint >= 0; joint--) {
            let axis = axes[joint];
            let into_hand = transpose(quat_to_rot(vec4(hand[3], hand[4], hand[5], hand[6])));
            let column = motion_transform_mul(into_hand, vec3(hand[0], hand[1], hand[2]), axis, axis, 1.0, 0.0, false);
            columns[joint] = column;
            for (var i = 0; i < 6; i++) {
                for (var j = 0; j < 6; j++) { normal[i][j] += column[i] * column[j]; }
            }
            let q = quat_exp(theta[joint] * vec3(axis[0], axis[1], axis[2]));
            hand = se3_compose(array(offsets[joint][0], offsets[joint][1], offsets[joint][2], q.x, q.y, q.z, q.w), hand);
        }

        let gap = se3_difference(hand, goal);
        var twist = array(gap.phi.x, gap.phi.y, gap.phi.z, gap.rho.x, gap.rho.y, gap.rho.z);
        for (var i = 0; i < 6; i++) { normal[i][i] += DAMPING; }
        if posv(&normal, &twist) != 0 { break; }
        for (var joint = 0; joint < JOINTS; joint++) {
            for (var i = 0; i < 6; i++) { theta[joint] += columns[joint][i] * twist[i]; }
        }
    }
    angles[id.x] = theta;
}
