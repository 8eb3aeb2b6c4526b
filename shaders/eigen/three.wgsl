// Decompositions of 3×3 matrices by Jacobi's method. Needs common/vector.wgsl and eigen/scalar.wgsl.
// Each step clears the leading 2×2 block and then renumbers the axes cyclically, so one rotation serves all three planes.

// Convergence is quadratic, and takes about a dozen steps.
const MOST_JACOBI_STEPS = 60;
const JACOBI_TOLERANCE = 0.25 * EPSILON;

struct Eig3 {
    w: vec3<real>,
    v: mat3x3<real>,
    info: i32,
}

struct Svd3 {
    u: mat3x3<real>,
    s: vec3<real>,
    v: mat3x3<real>,
    info: i32,
}

struct ClosestRotation {
    result: mat3x3<real>,
    info: i32,
}

fn largest_magnitude3(x: vec3<real>) -> real {
    return max(max(abs(x.x), abs(x.y)), abs(x.z));
}

fn largest_bits3(x: vec3<real>) -> u32 {
    return max(max(size_bits(x.x), size_bits(x.y)), size_bits(x.z));
}

fn scaled3(x: vec3<real>, scale: Scale) -> vec3<real> {
    return vec3(scaled(x.x, scale), scaled(x.y, scale), scaled(x.z, scale));
}

fn reported3(x: vec3<real>, info: i32) -> vec3<real> {
    return vec3(reported(x.x, info), reported(x.y, info), reported(x.z, info));
}

fn reported3x3(m: mat3x3<real>, info: i32) -> mat3x3<real> {
    return mat3x3(reported3(m[0], info), reported3(m[1], info), reported3(m[2], info));
}

// Rotates the first two columns, and then moves the first to the end.
fn rotated_and_cycled(m: mat3x3<real>, by: Givens) -> mat3x3<real> {
    return mat3x3(scale_add(by.c, m[1], -by.s * m[0]), m[2], scale_add(by.c, m[0], by.s * m[1]));
}

// The smaller rotation that makes a symmetric 2×2 matrix diagonal, and that diagonal.
struct Jacobi {
    by: Givens,
    diagonal: vec2<real>,
}

fn jacobi(upper: real, band: real, lower: real) -> Jacobi {
    let half_gap = 0.5 * (upper - lower);
    let reach = abs(half_gap) + sqrt(fma(half_gap, half_gap, band * band));
    let tangent = select(real(0.0), band / select(reach, -reach, half_gap < 0.0), abs(band) > JACOBI_TOLERANCE);
    return Jacobi(givens(1.0, tangent), vec2(fma(tangent, band, upper), fma(-tangent, band, lower)));
}

// Exchanges two of the values with their vectors. The change of sign keeps the determinants.
fn exchange_if(wanted: bool, parts: ptr<function, Svd3>, i: i32) {
    let old = *parts;
    if wanted {
        (*parts).s[i] = old.s[i + 1];
        (*parts).s[i + 1] = old.s[i];
        (*parts).u[i] = old.u[i + 1];
        (*parts).u[i + 1] = -old.u[i];
        (*parts).v[i] = old.v[i + 1];
        (*parts).v[i + 1] = -old.v[i];
    }
}

// A = V·diag(w)·Vᵀ from A's lower triangle, with w ascending and det V = 1.
fn eig3(a: mat3x3<real>) -> Eig3 {
    var diagonal = vec3(a[0][0], a[1][1], a[2][2]);
    // Entry k is the one that is in neither row k nor column k.
    var off = vec3(a[1][2], a[0][2], a[0][1]);
    let scale = scale_for(max(largest_bits3(diagonal), largest_bits3(off)));
    diagonal = scaled3(diagonal, scale);
    off = scaled3(off, scale);
    var v = mat3x3<real>(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    for (var steps = 0; largest_magnitude3(off) > JACOBI_TOLERANCE && steps < MOST_JACOBI_STEPS; steps++) {
        let turn = jacobi(diagonal.x, off.z, diagonal.y);
        let last_row = rotated(off.y, off.x, turn.by);
        diagonal = vec3(turn.diagonal.y, diagonal.z, turn.diagonal.x);
        off = vec3(last_row.x, 0.0, last_row.y);
        v = rotated_and_cycled(v, turn.by);
    }
    let info = outcome(scale, largest_magnitude3(off) <= JACOBI_TOLERANCE, largest_magnitude3(diagonal));
    var parts = Svd3(v, diagonal, v, info);
    exchange_if(parts.s[0] > parts.s[1], &parts, 0);
    exchange_if(parts.s[1] > parts.s[2], &parts, 1);
    exchange_if(parts.s[0] > parts.s[1], &parts, 0);
    return Eig3(reported3(parts.s * scale.up, info), reported3x3(parts.v, info), info);
}

fn largest_off_diagonal(m: mat3x3<real>) -> real {
    return max(largest_magnitude3(vec3(m[0].yz, m[1].z)), largest_magnitude3(vec3(m[2].xy, m[1].x)));
}

// A = U·diag(s)·Vᵀ with s descending and not negative. With `rotations`, det U = det V = 1 and the last s takes the sign.
fn svd3(a: mat3x3<real>, rotations: bool) -> Svd3 {
    let scale = scale_for(max(max(largest_bits3(a[0]), largest_bits3(a[1])), largest_bits3(a[2])));
    var b = mat3x3(scaled3(a[0], scale), scaled3(a[1], scale), scaled3(a[2], scale));
    var u = mat3x3<real>(1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0);
    var v = u;
    for (var steps = 0; largest_off_diagonal(b) > JACOBI_TOLERANCE && steps < MOST_JACOBI_STEPS; steps++) {
        // A rotation from the left makes the block symmetric.
        let mirror = givens(b[0].x + b[1].y, b[0].y - b[1].x);
        let first = rotated(b[0].x, b[0].y, mirror);
        let second = rotated(b[1].x, b[1].y, mirror);
        let turn = jacobi(first.x, second.x, second.y);
        let both = rotated(mirror.c, -mirror.s, turn.by);
        let left = givens(both.x, -both.y);
        let last_row = rotated(b[0].z, b[1].z, turn.by);
        let last_column = rotated(b[2].x, b[2].y, left);
        b = mat3x3(turn.diagonal.y, last_row.y, 0.0, last_column.y, b[2].z, last_column.x, 0.0, last_row.x, turn.diagonal.x);
        u = rotated_and_cycled(u, left);
        v = rotated_and_cycled(v, turn.by);
    }
    let diagonal = vec3(b[0].x, b[1].y, b[2].z);
    let info = outcome(scale, largest_off_diagonal(b) <= JACOBI_TOLERANCE, largest_magnitude3(diagonal));
    var parts = Svd3(u, diagonal, v, info);
    exchange_if(abs(parts.s[0]) < abs(parts.s[1]), &parts, 0);
    exchange_if(abs(parts.s[1]) < abs(parts.s[2]), &parts, 1);
    exchange_if(abs(parts.s[0]) < abs(parts.s[1]), &parts, 0);
    var signs = select(vec3<real>(1.0), vec3<real>(-1.0), parts.s < vec3<real>(0.0));
    signs.z = select(signs.z, signs.x * signs.y, rotations);
    u = mat3x3(parts.u[0] * signs.x, parts.u[1] * signs.y, parts.u[2] * signs.z);
    return Svd3(reported3x3(u, info), reported3(parts.s * signs * scale.up, info), reported3x3(parts.v, info), info);
}

// The rotation that is nearest to A in the Frobenius norm.
fn closest_rotation(a: mat3x3<real>) -> ClosestRotation {
    let parts = svd3(a, true);
    let info = select(parts.info, 0i, parts.info == OVERFLOWED);
    let rows = transpose(parts.v);
    let product = mat3x3(matrix_vector(parts.u, rows[0]), matrix_vector(parts.u, rows[1]), matrix_vector(parts.u, rows[2]));
    return ClosestRotation(reported3x3(product, info), info);
}
