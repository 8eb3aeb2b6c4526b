// From rotations to rotation vectors and angles. Needs common/elementary.wgsl and lie/quaternion.wgsl.

const WORLD_FRAME = 1u;

fn quat_log(q: vec4<real>) -> vec3<real> {
    let near = quat_canonical(q);
    let squared = dot3(near.xyz, near.xyz);
    if squared < EPSILON * near.w * near.w { return near.xyz * divide(2.0, Divisor(near.w, 1.0 / near.w)); }
    let sine = square_root(squared);
    return near.xyz * divide(2.0 * precise_atan2(sine.value, near.w), sine);
}

fn so3_log(r: mat3x3<real>) -> vec3<real> {
    return quat_log(rot_to_quat(r));
}

fn quat_error(q: vec4<real>, q_des: vec4<real>, frame: u32) -> vec3<real> {
    return quat_log(select(quat_mul(quat_conj(q_des), q), quat_mul(q, quat_conj(q_des)), frame == WORLD_FRAME));
}

fn quat_angle(q: vec4<real>, q_des: vec4<real>) -> real {
    let between = quat_mul(quat_conj(q_des), q);
    return 2.0 * precise_atan2(sqrt(dot3(between.xyz, between.xyz)), abs(between.w));
}
