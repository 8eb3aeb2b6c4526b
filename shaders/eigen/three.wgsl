// Decompositions of 3×3 matrices by Jacobi's method. Needs common/vector.wgsl and eigen/scalar.wgsl.
// Each step clears the leading 2×2 block and then renumbers the axes cyclically, so one rotation serves all three planes.

// A sweep is three steps. Convergence is quadratic, and takes about four sweeps.
const MOST_JACOBI_SWEEPS = 20;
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

// The first two rows of a rotation, from which the third follows.
alias TwoRows = mat3x2<real>;

fn completed(m: TwoRows) -> mat3x3<real> {
    let rows = transpose(m);
    return transpose(mat3x3(rows[0], rows[1], cross3(rows[0], rows[1])));
}

// Rotates the first two columns, and then moves the first to the end.
fn rotated_and_cycled(m: TwoRows, by: Givens) -> TwoRows {
    let upper = rotated(m[0].x, m[1].x, by);
    let lower = rotated(m[0].y, m[1].y, by);
    return TwoRows(vec2(upper.y, lower.y), m[2], vec2(upper.x, lower.x));
}

// U·B·Vᵀ on the way to a diagonal B.
struct Factors {
    u: TwoRows,
    b: mat3x3<real>,
    v: TwoRows,
}

fn first_factors(a: mat3x3<real>, scale: Scale) -> Factors {
    let identity = TwoRows(1.0, 0.0, 0.0, 1.0, 0.0, 0.0);
    return Factors(identity, mat3x3(scaled3(a[0], scale), scaled3(a[1], scale), scaled3(a[2], scale)), identity);
}

fn diagonal3(b: mat3x3<real>) -> vec3<real> {
    return vec3(b[0].x, b[1].y, b[2].z);
}

fn is_lower_clear(b: mat3x3<real>) -> bool {
    return largest_magnitude3(vec3(b[0].yz, b[1].z)) <= JACOBI_TOLERANCE;
}

fn is_diagonal(b: mat3x3<real>) -> bool {
    return is_lower_clear(b) & is_lower_clear(transpose(b));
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
    let cosine = inverse_root(fma(tangent, tangent, 1.0));
    return Jacobi(Givens(cosine, tangent * cosine, 0.0), vec2(fma(tangent, band, upper), fma(-tangent, band, lower)));
}

// The factors once `left` and `turn` have made the leading block diagonal. `above` is the rest of B's last column.
fn stepped(old: Factors, above: vec2<real>, left: Givens, turn: Jacobi) -> Factors {
    let row = rotated(old.b[0].z, old.b[1].z, turn.by);
    let column = rotated(above.x, above.y, left);
    let b = mat3x3(turn.diagonal.y, row.y, 0.0, column.y, old.b[2].z, column.x, 0.0, row.x, turn.diagonal.x);
    return Factors(rotated_and_cycled(old.u, left), b, rotated_and_cycled(old.v, turn.by));
}

// Only B's lower triangle and V count, so a compiler drops the rest.
fn symmetric_step(old: Factors) -> Factors {
    let turn = jacobi(old.b[0].x, old.b[0].y, old.b[1].y);
    return stepped(old, vec2(old.b[0].z, old.b[1].z), turn.by, turn);
}

fn general_step(old: Factors) -> Factors {
    // A rotation from the left makes the block symmetric.
    let mirror = givens(old.b[0].x + old.b[1].y, old.b[0].y - old.b[1].x);
    let first = rotated(old.b[0].x, old.b[0].y, mirror);
    let second = rotated(old.b[1].x, old.b[1].y, mirror);
    let turn = jacobi(first.x, second.x, second.y);
    let both = rotated(mirror.c, -mirror.s, turn.by);
    return stepped(old, old.b[2].xy, Givens(both.x, -both.y, 0.0), turn);
}

// Exchanges two of the values with their vectors. The change of sign keeps the determinants.
fn exchange_if(wanted: bool, parts: ptr<function, Factors>, i: i32) {
    let old = *parts;
    if wanted {
        (*parts).b[i][i] = old.b[i + 1][i + 1];
        (*parts).b[i + 1][i + 1] = old.b[i][i];
        (*parts).u[i] = old.u[i + 1];
        (*parts).u[i + 1] = -old.u[i];
        (*parts).v[i] = old.v[i + 1];
        (*parts).v[i + 1] = -old.v[i];
    }
}

// A = V·diag(w)·Vᵀ from A's lower triangle, with w ascending and det V = 1.
fn eig3(a: mat3x3<real>) -> Eig3 {
    let scale = scale_for(max(largest_bits3(a[0]), largest_bits3(vec3(a[1].yz, a[2].z))));
    var parts = first_factors(a, scale);
    for (var sweeps = 0; !is_lower_clear(parts.b) && sweeps < MOST_JACOBI_SWEEPS; sweeps++) {
        parts = symmetric_step(symmetric_step(symmetric_step(parts)));
    }
    let info = outcome(scale, is_lower_clear(parts.b), largest_magnitude3(diagonal3(parts.b)));
    exchange_if(parts.b[0].x > parts.b[1].y, &parts, 0);
    exchange_if(parts.b[1].y > parts.b[2].z, &parts, 1);
    exchange_if(parts.b[0].x > parts.b[1].y, &parts, 0);
    return Eig3(reported3(diagonal3(parts.b) * scale.up, info), reported3x3(completed(parts.v), info), info);
}

// A = U·diag(s)·Vᵀ with s descending and not negative. With `rotations`, det U = det V = 1 and the last s takes the sign.
fn svd3(a: mat3x3<real>, rotations: bool) -> Svd3 {
    let scale = scale_for(max(max(largest_bits3(a[0]), largest_bits3(a[1])), largest_bits3(a[2])));
    var parts = first_factors(a, scale);
    for (var sweeps = 0; !is_diagonal(parts.b) && sweeps < MOST_JACOBI_SWEEPS; sweeps++) {
        parts = general_step(general_step(general_step(parts)));
    }
    let info = outcome(scale, is_diagonal(parts.b), largest_magnitude3(diagonal3(parts.b)));
    exchange_if(abs(parts.b[0].x) < abs(parts.b[1].y), &parts, 0);
    exchange_if(abs(parts.b[1].y) < abs(parts.b[2].z), &parts, 1);
    exchange_if(abs(parts.b[0].x) < abs(parts.b[1].y), &parts, 0);
    let s = diagonal3(parts.b);
    var signs = select(vec3<real>(1.0), vec3<real>(-1.0), s < vec3<real>(0.0));
    signs.z = select(signs.z, signs.x * signs.y, rotations);
    let proper = completed(parts.u);
    let u = mat3x3(proper[0] * signs.x, proper[1] * signs.y, proper[2] * signs.z);
    return Svd3(reported3x3(u, info), reported3(s * signs * scale.up, info), reported3x3(completed(parts.v), info), info);
}

// The rotation that is nearest to A in the Frobenius norm.
fn closest_rotation(a: mat3x3<real>) -> ClosestRotation {
    let parts = svd3(a, true);
    let info = select(parts.info, 0i, parts.info == OVERFLOWED);
    let rows = transpose(parts.v);
    let product = mat3x3(matrix_vector(parts.u, rows[0]), matrix_vector(parts.u, rows[1]), matrix_vector(parts.u, rows[2]));
    return ClosestRotation(reported3x3(product, info), info);
}
