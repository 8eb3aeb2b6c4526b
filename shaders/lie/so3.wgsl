// Functions of a rotation vector φ. Needs lie/series.wgsl and lie/quaternion.wgsl.
// Each matrix here is f.x·I + f.y·[φ] + f.z·φφᵀ, for some weights f that depend on θ = ‖φ‖.

fn quat_exp(phi: vec3<real>) -> vec4<real> {
    let half = 0.5 * phi;
    let terms = angle_terms(dot3(half, half));
    return vec4(terms.value.x * half, terms.cosine);
}

fn quat_retract(q: vec4<real>, phi: vec3<real>) -> vec4<real> {
    return quat_renormalize(quat_mul(q, quat_exp(phi)));
}

fn weighted_matrix(f: vec3<real>, phi: vec3<real>) -> mat3x3<real> {
    let rest = skew(f.y * phi);
    let outer = f.z * phi;
    return mat3x3<real>(
        scale_add(phi.x, outer, vec3(f.x, rest[0].yz)),
        scale_add(phi.y, outer, vec3(rest[1].x, f.x, rest[1].z)),
        scale_add(phi.z, outer, vec3(rest[2].xy, f.x)),
    );
}

// weighted_matrix(f, phi)·v
fn weighted_product(f: vec3<real>, phi: vec3<real>, v: vec3<real>) -> vec3<real> {
    return scale_add(f.z * dot3(phi, v), phi, cross_add(f.y * phi, v, f.x * v));
}

fn left_jacobian_weights(phi: vec3<real>) -> vec3<real> {
    return angle_terms(dot3(phi, phi)).value;
}

// (θ/2)·cot(θ/2) = a/2b, and 1/θ² − cot(θ/2)/2θ = −b′/2b, neither of which cancels.
fn left_jacobian_inv_weights(phi: vec3<real>) -> vec3<real> {
    let terms = angle_terms(dot3(phi, phi));
    let factor = divide(0.5, Divisor(terms.value.y, 1.0 / terms.value.y));
    return vec3(terms.value.x * factor, -0.5, -terms.slope.y * factor);
}

fn so3_exp(phi: vec3<real>) -> mat3x3<real> {
    let terms = angle_terms(dot3(phi, phi));
    return weighted_matrix(vec3(terms.cosine, terms.value.xy), phi);
}

fn so3_left_jacobian(phi: vec3<real>) -> mat3x3<real> {
    return weighted_matrix(left_jacobian_weights(phi), phi);
}

fn so3_right_jacobian(phi: vec3<real>) -> mat3x3<real> {
    return transpose(so3_left_jacobian(phi));
}

fn so3_left_jacobian_inv(phi: vec3<real>) -> mat3x3<real> {
    return weighted_matrix(left_jacobian_inv_weights(phi), phi);
}

fn so3_right_jacobian_inv(phi: vec3<real>) -> mat3x3<real> {
    return transpose(so3_left_jacobian_inv(phi));
}
