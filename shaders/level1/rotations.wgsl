// Givens rotations, plain and modified, with the conventions of reference BLAS.
{% include "common/elementary.wgsl" %}
{% include "level1/order.wgsl" %}

fn rot(x: real, y: real, c: real, s: real) -> vec2<real> {
    return vec2(fma(c, x, s * y), fma(c, y, -(s * x)));
}

// (c, s, r)
fn rotg(a: real, b: real) -> vec3<real> {
    if (high_bits(b) & EXPONENT_BITS) == 0u { return vec3(1.0, 0.0, a); }
    if (high_bits(a) & EXPONENT_BITS) == 0u { return vec3(0.0, 1.0, b); }
    let leading = pick(b, a, is_below(magnitude(b), magnitude(a)));
    let scale = unit_scale(leading);
    let unscale = with_high_bits(0.0, EXPONENT_BITS - SMALLEST_NORMAL_BITS - high_bits(scale));
    let x = as_rounded(a * scale);
    let y = as_rounded(b * scale);
    let norm = square_root(fma(x, x, y * y));
    let flip = has_sign_bit(leading);
    return vec3(negated_if(divide(x, norm), flip), negated_if(divide(y, norm), flip), negated_if(norm.value, flip) * unscale);
}

fn rotm(x: real, y: real, flag: real, h11: real, h21: real, h12: real, h22: real) -> vec2<real> {
    if rank(flag) == rank(-2.0) { return vec2(x, y); }
    if is_zero(flag) { return vec2(fma(h12, y, x), fma(h21, x, y)); }
    if has_sign_bit(flag) { return vec2(fma(h11, x, h12 * y), fma(h21, x, h22 * y)); }
    return vec2(fma(h11, x, y), fma(h22, y, -x));
}

const GAMMA: real = 4096.0;

// A weight brought to between γ⁻² and γ², and the power of γ by which its row of H must grow to make up for that.
fn balanced(weight: real) -> vec2<real> {
    var pair = vec2(weight, 1.0);
    while is_positive_normal(magnitude(pair.x)) && abs(pair.x) <= 1.0 / (GAMMA * GAMMA) {
        pair *= vec2(GAMMA * GAMMA, 1.0 / GAMMA);
    }
    while is_finite(pair.x) && abs(pair.x) >= GAMMA * GAMMA {
        pair *= vec2(1.0 / (GAMMA * GAMMA), GAMMA);
    }
    return pair;
}

// d1, d2, x1, and then `param`.
fn rotmg(d1: real, d2: real, x1: real, y1: real) -> array<real, 8> {
    let impossible = array<real, 8>(0.0, 0.0, 0.0, -1.0, 0.0, 0.0, 0.0, 0.0);
    if is_below(d1, 0.0) { return impossible; }
    let p1 = as_rounded(d1 * x1);
    let p2 = as_rounded(d2 * y1);
    if is_zero(p2) { return array<real, 8>(d1, d2, x1, -2.0, 0.0, 0.0, 0.0, 0.0); }

    let keeps_order = abs(p1 * x1) > abs(p2 * y1);
    // Two ratios whose product is at most 1 in size.
    let weighted = as_rounded(select(p1, p2, keeps_order) / select(p2, p1, keeps_order));
    let plain = as_rounded(select(x1, y1, keeps_order) / select(y1, x1, keeps_order));
    let growth = fma(weighted, plain, 1.0);
    if select(has_sign_bit(d2), growth <= 0.0, keeps_order) { return impossible; }
    let first = balanced(select(d2, d1, keeps_order) / growth);
    let second = balanced(select(d1, d2, keeps_order) / growth);
    let x = select(y1, x1, keeps_order) * growth * first.y;

    var flag = select(real(1.0), real(0.0), keeps_order);
    var h = select(vec4(weighted, 0.0, 0.0, plain), vec4(0.0, -plain, weighted, 0.0), keeps_order);
    if first.y != 1.0 || second.y != 1.0 {
        flag = -1.0;
        h += select(vec4<real>(0.0, -1.0, 1.0, 0.0), vec4<real>(1.0, 0.0, 0.0, 1.0), keeps_order);
        h *= vec4(first.y, second.y, first.y, second.y);
    }
    return array<real, 8>(first.x, second.x, x, flag, h[0], h[1], h[2], h[3]);
}
