// Distances for collision checks. Needs common/elementary.wgsl, common/vector.wgsl and lie/quaternion.wgsl.

// Shorter vectors give no direction.
const COINCIDENT = 1e-12;

// A vector as `unit`·`scaled`, where the squares of `scaled` stay in range and `scale` is 1/`unit`.
// With an entry that is not finite, `unit` is that infinity or NaN.
struct ScaledVector {
    scaled: vec3<real>,
    scale: real,
    unit: real,
}

fn scaled_vector(v: vec3<real>) -> ScaledVector {
    let size = with_high_bits(0.0, max(size_bits(v.x), max(size_bits(v.y), size_bits(v.z))));
    let scale = unit_scale(size);
    let scaled = vec3(as_rounded(v.x * scale), as_rounded(v.y * scale), as_rounded(v.z * scale));
    return ScaledVector(scaled, scale, select(size, inverse_scale(scale), is_finite(size)));
}

// A distance, and its gradient.
struct Separation {
    result: real,
    grad: vec3<real>,
}

// The length of v and its direction, or `otherwise` if it has none.
fn separation(v: vec3<real>, otherwise: vec3<real>) -> Separation {
    let parts = scaled_vector(v);
    let norm = sqrt(dot3(parts.scaled, parts.scaled));
    let size = select(parts.unit, norm * parts.unit, is_finite(parts.unit));
    let direction = select(otherwise, parts.scaled / norm, size > COINCIDENT);
    return Separation(size, select(vec3(not_a_number()), direction, is_finite(parts.unit)));
}

fn sphere_sphere_dist(c1: vec3<real>, r1: real, c2: vec3<real>, r2: real) -> Separation {
    let centres = separation(c1 - c2, vec3<real>());
    return Separation(centres.result - (r1 + r2), centres.grad);
}

fn sphere_box_dist(c: vec3<real>, r: real, h: vec3<real>) -> Separation {
    let q = abs(c) - h;
    let nearest = max(q.x, max(q.y, q.z));
    let face = vec3(q.x == nearest, q.x != nearest && q.y == nearest, q.x != nearest && q.y != nearest);
    let is_kept = vec3(is_nan(q.x), is_nan(q.y), is_nan(q.z));
    let outside = separation(select(max(q, vec3<real>()), q, is_kept), vec3<real>(face));
    return Separation((outside.result + min(nearest, 0.0)) - r, select(outside.grad, -outside.grad, c < vec3<real>()));
}

fn transform_sphere(q: vec4<real>, p: vec3<real>, sphere: vec4<real>) -> vec4<real> {
    return vec4(quat_rotate(q, sphere.xyz) + p, sphere.w);
}

struct Tangents {
    result: vec3<real>,
    b: vec3<real>,
}

// Duff et al., "Building an Orthonormal Basis, Revisited", 2017.
fn frame_from_vector(n: vec3<real>) -> Tangents {
    let s = negated_if(1.0, has_sign_bit(n.z));
    let k = (-1.0 / (s + n.z)) * n.xy;
    let mixed = k.x * n.y;
    return Tangents(vec3(fma(s * k.x, n.x, 1.0), s * mixed, -s * n.x), vec3(mixed, fma(k.y, n.y, s), -n.y));
}

struct ClosestPoints {
    result: real,
    s: real,
    t: real,
    c1: vec3<real>,
    c2: vec3<real>,
}

// scale·(along·v)/(along·along), clamped to a segment, or 0 if `along` vanishes.
fn segment_fraction(along: vec3<real>, v: vec3<real>, scale: real) -> real {
    let square = dot3(along, along);
    return select(0.0, clamp(as_rounded(dot3(along, v) / square) * scale, 0.0, 1.0), is_positive_normal(square));
}

fn segment_segment_closest(p1: vec3<real>, q1: vec3<real>, p2: vec3<real>, q2: vec3<real>) -> ClosestPoints {
    let d1 = q1 - p1;
    let d2 = q2 - p2;
    let r = p1 - p2;
    // Unscaled, the normal's square is a fourth power of lengths.
    let first = scaled_vector(d1);
    let second = scaled_vector(d2);
    let on_lines = segment_fraction(cross3(first.scaled, second.scaled), cross3(second.scaled, r), first.scale);
    let t = segment_fraction(second.scaled, scale_add(on_lines, d1, r), second.scale);
    let reach = scale_add(t, d2, -r);
    let s = segment_fraction(first.scaled, reach, first.scale);
    // Not the difference of the two points, which far from the origin have lost digits.
    let gap = scale_add(-s, d1, reach);
    let square = select(not_a_number(), dot3(gap, gap), is_finite(first.unit) && is_finite(second.unit));
    return ClosestPoints(square, s, t, scale_add(s, d1, p1), scale_add(t, d2, p2));
}
