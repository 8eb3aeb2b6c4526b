// The Jacobians of se3_retract and their derivatives. Needs lie/so3.wgsl.
// Both Jacobians are [M, M′; 0, M], where M′ is the derivative of M(φ) along ρ, and M is Exp(−φ) or Jr(φ).

const JACOBIAN_Q = 1u;

// The weights of a `weighted_matrix`, and their derivatives in θ²/2.
struct Weights {
    value: vec3<real>,
    slope: vec3<real>,
    curvature: vec3<real>,
}

fn right_jacobian_weights(phi: vec3<real>) -> Weights {
    let terms = angle_terms(dot3(phi, phi));
    let signs = vec3<real>(1.0, -1.0, 1.0);
    return Weights(signs * terms.value, signs * terms.slope, signs * terms.curvature);
}

fn inverse_exp_weights(phi: vec3<real>) -> Weights {
    let terms = angle_terms(dot3(phi, phi));
    let signs = vec3<real>(-1.0, -1.0, 1.0);
    return Weights(
        signs * vec3(-terms.cosine, terms.value.xy),
        signs * vec3(terms.value.x, terms.slope.xy),
        signs * vec3(terms.slope.x, terms.curvature.xy),
    );
}

// s·v. Along a coordinate axis an fma becomes a plain sum, and no compiler may then fuse this product into it.
fn rounded_product(s: real, v: vec3<real>) -> vec3<real> {
    return vec3(as_rounded(s * v.x), as_rounded(s * v.y), as_rounded(s * v.z));
}

// m + scale·(uvᵀ + vuᵀ)
fn add_symmetric(m: mat3x3<real>, scale: real, u: vec3<real>, v: vec3<real>) -> mat3x3<real> {
    let w = rounded_product(scale, u);
    return mat3x3<real>(
        scale_add(w.x, v, scale_add(v.x, w, m[0])),
        scale_add(w.y, v, scale_add(v.y, w, m[1])),
        scale_add(w.z, v, scale_add(v.z, w, m[2])),
    );
}

// m + the derivative of weighted_matrix(f, phi) along u, with f held still.
fn add_turn(m: mat3x3<real>, f: vec3<real>, phi: vec3<real>, u: vec3<real>) -> mat3x3<real> {
    let across = skew(u);
    let turned = mat3x3<real>(
        scale_add(f.y, across[0], m[0]),
        scale_add(f.y, across[1], m[1]),
        scale_add(f.y, across[2], m[2]),
    );
    return add_symmetric(turned, f.z, phi, u);
}

fn weighted_derivative(f: Weights, phi: vec3<real>, u: vec3<real>) -> mat3x3<real> {
    return add_turn(weighted_matrix(f.slope * dot3(phi, u), phi), f.value, phi, u);
}

fn weighted_second_derivative(f: Weights, phi: vec3<real>, u: vec3<real>, v: vec3<real>) -> mat3x3<real> {
    let along_u = dot3(phi, u);
    let along_v = dot3(phi, v);
    let reweighted = weighted_matrix(scale_add(along_u * along_v, f.curvature, dot3(u, v) * f.slope), phi);
    let mixed = scale_add(along_u, v, rounded_product(along_v, u));
    return add_symmetric(add_turn(reweighted, f.slope, phi, mixed), f.value.z, u, v);
}

// [diagonal, corner; 0, diagonal], by rows.
fn block_triangle(diagonal: mat3x3<real>, corner: mat3x3<real>) -> array<array<real, 6>, 6> {
    return array<array<real, 6>, 6>(
{% for i in range(3) %}
        array<real, 6>(diagonal[0][{{ i }}], diagonal[1][{{ i }}], diagonal[2][{{ i }}], corner[0][{{ i }}], corner[1][{{ i }}], corner[2][{{ i }}]),
{% endfor %}
{% for i in range(3) %}
        array<real, 6>(0.0, 0.0, 0.0, diagonal[0][{{ i }}], diagonal[1][{{ i }}], diagonal[2][{{ i }}]),
{% endfor %}
    );
}

fn weighted_jacobian(f: Weights, rho: vec3<real>, phi: vec3<real>) -> array<array<real, 6>, 6> {
    return block_triangle(weighted_matrix(f.value, phi), weighted_derivative(f, phi, rho));
}

fn se3_q_block(rho: vec3<real>, phi: vec3<real>) -> mat3x3<real> {
    return weighted_derivative(right_jacobian_weights(phi), phi, rho);
}

fn se3_retract_jacobian_q(rho: vec3<real>, phi: vec3<real>) -> array<array<real, 6>, 6> {
    return weighted_jacobian(inverse_exp_weights(phi), rho, phi);
}

fn se3_retract_jacobian_v(rho: vec3<real>, phi: vec3<real>) -> array<array<real, 6>, 6> {
    return weighted_jacobian(right_jacobian_weights(phi), rho, phi);
}

fn se3_retract_hessian(rho: vec3<real>, phi: vec3<real>, jacobian: u32) -> array<array<array<real, 6>, 6>, 6> {
    var f: Weights;
    if jacobian == JACOBIAN_Q { f = inverse_exp_weights(phi); } else { f = right_jacobian_weights(phi); }
    let axes = mat3x3<real>(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
{% for k in range(3) %}
    let first{{ k }} = weighted_derivative(f, phi, axes[{{ k }}]);
{% endfor %}
    return array<array<array<real, 6>, 6>, 6>(
{% for k in range(3) %}
        block_triangle(mat3x3<real>(), first{{ k }}),
{% endfor %}
{% for k in range(3) %}
        block_triangle(first{{ k }}, weighted_second_derivative(f, phi, rho, axes[{{ k }}])),
{% endfor %}
    );
}
