// Quaternions of any length. Needs common/elementary.wgsl and lie/quaternion.wgsl.

struct Normalized {
    result: vec4<real>,
    info: i32,
}

fn quat_normalize(q: vec4<real>, canonical: bool) -> Normalized {
    // On the bits, NaN is the largest.
    let bits = vec4(high_bits(q.x), high_bits(q.y), high_bits(q.z), high_bits(q.w)) & vec4(~SIGN_BIT);
    let largest = with_high_bits(0.0, max(max(bits.x, bits.y), max(bits.z, bits.w)));
    if !is_positive_normal(largest) { return Normalized(q, 1); }
    let scaled = select(q, quat_canonical(q), canonical) * unit_scale(largest);
    let rounded = vec4(as_rounded(scaled.x), as_rounded(scaled.y), as_rounded(scaled.z), as_rounded(scaled.w));
    return Normalized(quat_renormalize(rounded), 0);
}

struct Basis {
    x_axis: vec3<real>,
    y_axis: vec3<real>,
    z_axis: vec3<real>,
    info: i32,
}

fn quat_to_basis(q: vec4<real>) -> Basis {
    let unit = quat_normalize(q, false);
    let r = quat_to_rot(select(vec4<real>(), unit.result, unit.info == 0));
    return Basis(r[0], r[1], r[2], unit.info);
}
