// Drivers assume that NaN and infinity never occur, so only the bits tell.
{% if real == "f32" %}
const EPSILON = 0x1p-23;
const EXPONENT_BITS = 0x7f800000u;
const SMALLEST_NORMAL_BITS = 0x00800000u;
fn high_bits(x: real) -> u32 { return bitcast<u32>(x); }
fn low_bits(x: real) -> u32 { return bitcast<u32>(x); }
fn with_high_bits(x: real, high: u32) -> real { return bitcast<real>(high); }
fn is_nan(x: real) -> bool { return (bitcast<u32>(x) & ~SIGN_BIT) > EXPONENT_BITS; }
{% else %}
const EPSILON = 0x1p-52;
const EXPONENT_BITS = 0x7ff00000u;
const SMALLEST_NORMAL_BITS = 0x00100000u;
fn high_bits(x: real) -> u32 { return u32(bitcast<u64>(x) >> 32u); }
fn low_bits(x: real) -> u32 { return u32(bitcast<u64>(x)); }
fn with_high_bits(x: real, high: u32) -> real { return bitcast<real>((u64(high) << 32u) | u64(low_bits(x))); }
fn is_nan(x: real) -> bool { return ((high_bits(x) & ~SIGN_BIT) | min(low_bits(x), 1u)) > EXPONENT_BITS; }
{% endif %}
const SIGN_BIT = 0x80000000u;

fn infinity() -> real { return with_high_bits(0.0, EXPONENT_BITS); }
fn not_a_number() -> real { return with_high_bits(0.0, EXPONENT_BITS | (SMALLEST_NORMAL_BITS >> 1u)); }

// A full exponent carries into the sign. NVIDIA's compiler turns the plainer comparisons into one that an f64 NaN passes.
fn is_finite(x: real) -> bool {
    return (((high_bits(x) & EXPONENT_BITS) + SMALLEST_NORMAL_BITS) & SIGN_BIT) == 0u;
}

// Some drivers flush subnormals, so they count as zero on all.
fn is_positive_normal(x: real) -> bool {
    return high_bits(x) - SMALLEST_NORMAL_BITS < EXPONENT_BITS - SMALLEST_NORMAL_BITS;
}

// A power of two that brings a normal `size` to between 1 and 4. Multiplying by it is exact.
fn unit_scale(size: real) -> real {
    let exponent = min(high_bits(size) & EXPONENT_BITS, EXPONENT_BITS - 2u * SMALLEST_NORMAL_BITS);
    return with_high_bits(0.0, EXPONENT_BITS - SMALLEST_NORMAL_BITS - exponent);
}

// The reciprocal of a `unit_scale`. It is 0 where the size was not normal.
fn inverse_scale(scale: real) -> real {
    return with_high_bits(0.0, EXPONENT_BITS - SMALLEST_NORMAL_BITS - high_bits(scale));
}

// Bits that are in the order of |x|, with NaN above all.
fn size_bits(x: real) -> u32 {
    return high_bits(x) & ~SIGN_BIT;
}

// A divisor with its approximate reciprocal, for dividing by it many times.
struct Divisor {
    value: real,
    inverse: real,
}

// One Newton step restores the digits that the reciprocal lacks.
fn divide(x: real, by: Divisor) -> real {
    let rough = x * by.inverse;
    return fma(fma(-rough, by.value, x), by.inverse, rough);
}

fn square_root(x: real) -> Divisor {
    let inverse = inverseSqrt(x);
    let rough = x * inverse;
    return Divisor(fma(fma(-rough, rough, x), 0.5 * inverse, rough), inverse);
}
