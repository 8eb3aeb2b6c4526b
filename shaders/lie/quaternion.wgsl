// Hamilton quaternions as vec4(x, y, z, w). Needs common/vector.wgsl.

fn quat_mul(a: vec4<real>, b: vec4<real>) -> vec4<real> {
    return vec4(cross_add(a.xyz, b.xyz, scale_add(a.w, b.xyz, b.w * a.xyz)), fma(a.w, b.w, -dot3(a.xyz, b.xyz)));
}

fn quat_to_rot(q: vec4<real>) -> mat3x3<real> {
    let twice = 2.0 * q.xyz;
    let diagonal = fma(-twice.yzx, q.yzx, fma(-twice.zxy, q.zxy, vec3<real>(1.0)));
    let plus = fma(twice.yzx, q.zxy, q.w * twice);
    let minus = fma(twice.yzx, q.zxy, -(q.w * twice));
    return mat3x3<real>(diagonal.x, plus.z, minus.y, minus.z, diagonal.y, plus.x, plus.y, minus.x, diagonal.z);
}
