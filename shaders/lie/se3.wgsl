// Poses, as a position and then a quaternion, and their tangents. Needs lie/so3.wgsl and lie/log.wgsl.

struct Tangent {
    rho: vec3<real>,
    phi: vec3<real>,
}

fn pose_of(p: vec3<real>, q: vec4<real>) -> array<real, 7> {
    return array<real, 7>(p.x, p.y, p.z, q.x, q.y, q.z, q.w);
}

fn position_of(pose: array<real, 7>) -> vec3<real> {
    return vec3(pose[0], pose[1], pose[2]);
}

fn rotation_of(pose: array<real, 7>) -> vec4<real> {
    return vec4(pose[3], pose[4], pose[5], pose[6]);
}

fn se3_compose(a: array<real, 7>, b: array<real, 7>) -> array<real, 7> {
    let q = rotation_of(a);
    return pose_of(position_of(a) + quat_rotate(q, position_of(b)), quat_mul(q, rotation_of(b)));
}

fn se3_inverse(pose: array<real, 7>) -> array<real, 7> {
    let back = quat_conj(rotation_of(pose));
    return pose_of(-quat_rotate(back, position_of(pose)), back);
}

fn se3_exp(rho: vec3<real>, phi: vec3<real>) -> array<real, 7> {
    return pose_of(weighted_product(left_jacobian_weights(phi), phi, rho), quat_exp(phi));
}

fn se3_log(pose: array<real, 7>) -> Tangent {
    let phi = quat_log(rotation_of(pose));
    return Tangent(weighted_product(left_jacobian_inv_weights(phi), phi, position_of(pose)), phi);
}

fn se3_retract(pose: array<real, 7>, rho: vec3<real>, phi: vec3<real>) -> array<real, 7> {
    let moved = se3_compose(pose, se3_exp(rho, phi));
    return pose_of(position_of(moved), quat_renormalize(rotation_of(moved)));
}

// Subtracting the positions first keeps the digits of nearby poses far from the origin.
fn se3_difference(a: array<real, 7>, b: array<real, 7>) -> Tangent {
    let back = quat_conj(rotation_of(a));
    return se3_log(pose_of(quat_rotate(back, position_of(b) - position_of(a)), quat_mul(back, rotation_of(b))));
}

fn pose_error(pose: array<real, 7>, pose_des: array<real, 7>, frame: u32) -> array<real, 6> {
    let offset = position_of(pose) - position_of(pose_des);
    let turn = quat_error(rotation_of(pose), rotation_of(pose_des), frame);
    return array<real, 6>(offset.x, offset.y, offset.z, turn.x, turn.y, turn.z);
}
