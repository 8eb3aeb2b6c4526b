// What `info` can say.
const NOT_FINITE = 1i;
const NOT_CONVERGED = 2i;
const OVERFLOWED = 3i;

// Matrices are scaled so that their largest entry is near 1. A sum of squares below NEGLIGIBLE_SQUARE may have lost
// digits to underflow, but its root is far below EPSILON.
const NEGLIGIBLE: real = {{ "1e-14" if real == "f32" else "1e-50" }};
const NEGLIGIBLE_SQUARE: real = {{ "1e-28" if real == "f32" else "1e-100" }};

// Powers of two that bring a matrix to unit size and back. A subnormal matrix counts as zero.
struct Scale {
    down: real,
    up: real,
    finite: bool,
}

// `largest` is the greatest `size_bits` among the entries.
fn scale_for(largest: u32) -> Scale {
    let size = with_high_bits(0.0, largest);
    let down = unit_scale(size);
    return Scale(select(real(0.0), down, largest >= SMALLEST_NORMAL_BITS), inverse_scale(down), is_finite(size));
}

// A matrix that is not finite becomes zero, so that no iteration meets NaN.
fn scaled(x: real, scale: Scale) -> real {
    return select(real(0.0), x * scale.down, scale.finite);
}

// `largest` is the largest magnitude among the scaled results.
fn outcome(scale: Scale, converged: bool, largest: real) -> i32 {
    let if_converged = select(OVERFLOWED, 0i, is_finite(largest * scale.up));
    return select(NOT_FINITE, select(NOT_CONVERGED, if_converged, converged), scale.finite);
}

// x, or NaN where `info` says that there is no result.
fn reported(x: real, info: i32) -> real {
    let failed = info == NOT_FINITE || info == NOT_CONVERGED;
    return with_high_bits(x, high_bits(x) | select(0u, high_bits(not_a_number()), failed));
}

// 1/√x for a positive normal x. The vectors would pile up the bias of an approximate root, so it is refined.
fn inverse_root(x: real) -> real {
{% if real == "f32" %}
    let rough = inverseSqrt(x);
    return fma(fma(-x * rough, rough, 1.0), 0.5 * rough, rough);
{% else %}
    // This is quicker than a driver's own. The leading bits of x, less an even power of two, make an f32.
    let high = high_bits(x);
    let leading = inverseSqrt(bitcast<f32>(((high << 3u) & 0x00ffffffu) | 0x3f000000u));
    let rough = with_high_bits(0.0, (bitcast<u32>(leading) >> 3u) + (0x57f00000u - ((high >> 21u) << 20u)));
    let error = fma(-x * rough, rough, 1.0);
    return fma(fma(0.375, error, 0.5), error * rough, rough);
{% endif %}
}

// The plane rotation that turns (x, y) into (length, 0).
struct Givens {
    c: real,
    s: real,
    length: real,
}

fn givens(x: real, y: real) -> Givens {
    let square = fma(x, x, y * y);
    let negligible = square < NEGLIGIBLE_SQUARE;
    let inverse = select(inverse_root(square), real(0.0), negligible);
    return Givens(select(x * inverse, real(1.0), negligible), y * inverse, square * inverse);
}

fn rotated(x: real, y: real, by: Givens) -> vec2<real> {
    return vec2(fma(by.c, x, by.s * y), fma(-by.s, x, by.c * y));
}

// √(x² + y²) − |x| without cancellation. y must not be negligible.
fn hypotenuse_excess(x: real, y: real) -> real {
    let square = fma(x, x, y * y);
{% if real == "f64" %}
    let sum = fma(square, inverse_root(square), abs(x));
    return y * y * inverse_root(sum * sum);
{% else %}
    return y * y / (abs(x) + sqrt(square));
{% endif %}
}
