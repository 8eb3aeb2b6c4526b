// Elementary functions within 4 ulp for every argument. The drivers' own are far worse, and f64 has none.
// Subnormal arguments and results may count as zero. Nothing here needs `fma` to be fused or division to be exact.
{% include "common/coefficients.wgsl" %}
{% if real == "f32" %}
const HIGH_FRACTION_BITS = 23u;
const EXPONENT_BIAS = 127;
const LARGEST_REAL: real = 0x1.fffffep127;
const WHOLE_NUMBER_SHIFT: real = 0x1.8p23;
{% else %}
const HIGH_FRACTION_BITS = 20u;
const EXPONENT_BIAS = 1023;
const LARGEST_REAL: real = 0x1.fffffffffffffp1023;
const WHOLE_NUMBER_SHIFT: real = 0x1.8p52;
{% endif %}
const PI = 3.14159265358979323846;
const LN2 = 0.693147180559945309417;

// A finite x, unchanged. Compilers neither cancel, regroup nor fuse across it.
fn as_rounded(x: real) -> real {
    return min(x, LARGEST_REAL);
}

fn negated_if(x: real, negate: bool) -> real {
    return with_high_bits(x, high_bits(x) ^ select(0u, SIGN_BIT, negate));
}

fn has_sign_bit(x: real) -> bool {
    return high_bits(x) >= SIGN_BIT;
}

// The whole number nearest to x·factor, as a real and as an integer. The conversion instructions are slow.
struct Multiple {
    value: real,
    count: u32,
}

fn nearest_multiple(x: real, factor: real) -> Multiple {
    let shifted = as_rounded(fma(x, factor, WHOLE_NUMBER_SHIFT));
    return Multiple(as_rounded(shifted - WHOLE_NUMBER_SHIFT), low_bits(shifted));
}

// An angle as `count` quarter turns and a remainder within about π/4.
struct QuarterTurns {
    remainder: real,
    count: u32,
}

// a·b + c + d, as its low and high words.
fn wide_multiply_add(a: u32, b: u32, c: u32, d: u32) -> vec2<u32> {
    let low = vec4(a, b, c, d) & vec4(0xffffu);
    let high = vec4(a, b, c, d) >> vec4(16u);
    let first = high.x * low.y + high.z + ((low.x * low.y + low.z + low.w) >> 16u);
    let second = low.x * high.y + high.w + (first & 0xffffu);
    return vec2(a * b + c + d, high.x * high.y + (first >> 16u) + (second >> 16u));
}

// Payne and Hanek's reduction: the significand times only those places of 1/2π that give less than a whole turn.
// Neighbouring lanes need different places, and a table look-up would serve them one at a time.
fn far_quarter_turns(size: real) -> QuarterTurns {
{% with limbs = 1 if real == "f32" else 2, words = 3 * limbs %}
    let skipped = (high_bits(size) - high_bits(FAR_ANGLE)) >> HIGH_FRACTION_BITS;
    var places = FAR_TURN_PLACES;
{% for step in ([2, 1] if real == "f32" else [16, 8, 4, 2, 1]) %}
    if (skipped & {{ 32 * step }}u) != 0u {
    {% for at in range(words + step) %}
        places[{{ at }}] = places[{{ at + step }}];
    {% endfor %}
    }
{% endfor %}
    let shift = skipped & 31u;
{% for at in range(words) %}
    places[{{ at }}] = (places[{{ at }}] << shift) | ((places[{{ at + 1 }}] >> 1u) >> (31u - shift));
{% endfor %}
    let leading = (high_bits(size) & (SMALLEST_NORMAL_BITS - 1u)) | SMALLEST_NORMAL_BITS;
    // The part of a turn, highest word first.
    var turn: array<u32, {{ words }}>;
    var sum: vec2<u32>;
{% for limb in ["low_bits(size)", "leading"][-limbs:] %}
    {% set higher = loop.index0 %}
    {% for at in range(words - higher)|reverse %}
    sum = wide_multiply_add({{ limb }}, places[{{ at + higher }}], turn[{{ at }}], {{ "0u" if loop.first else "sum.y" }});
    turn[{{ at }}] = sum.x;
    {% endfor %}
{% endfor %}
    // The distance to the quarter turn above is the complement of the bits, since a subtraction would cancel.
    let is_short = (turn[0] & 0x20000000u) != 0u;
    let flip = select(0u, ~0u, is_short);
    var distance: real;
{% for at in range(2 * limbs)|reverse %}
    distance = as_rounded(fma(distance, 0x1p-32, real((turn[{{ at }}] ^ flip){{ "" if at else " & 0x3fffffffu" }})));
{% endfor %}
{% endwith %}
    return QuarterTurns(negated_if(distance * (0x1p-31 * PI), is_short), (turn[0] >> 30u) + u32(is_short));
}

fn quarter_turns(size: real) -> QuarterTurns {
    if size >= FAR_ANGLE { return far_quarter_turns(size); }
    let turns = nearest_multiple(size, 2.0 / PI);
    let first = as_rounded(fma(turns.value, -HALF_PI_PART0, size));
    let second = as_rounded(fma(turns.value, -HALF_PI_PART1, first));
    return QuarterTurns(as_rounded(fma(turns.value, -HALF_PI_PART2, second)), turns.count);
}

// (sin x, cos x)
fn precise_sin_cos(x: real) -> vec2<real> {
    let turns = quarter_turns(abs(x));
    let r = turns.remainder;
    let z = r * r;
    let sine = fma(r * z, sin_tail(z), r);
    let cosine = fma(z, fma(z, cos_tail(z), -0.5), 1.0);
    let odd = (turns.count & 1u) != 0u;
    let both = vec2(
        negated_if(select(sine, cosine, odd), ((turns.count & 2u) != 0u) != has_sign_bit(x)),
        negated_if(select(cosine, sine, odd), ((turns.count + 1u) & 2u) != 0u),
    );
    return select(vec2(not_a_number()), both, is_finite(x));
}

fn precise_sin(x: real) -> real {
    return precise_sin_cos(x).x;
}

fn precise_cos(x: real) -> real {
    return precise_sin_cos(x).y;
}

fn precise_atan2(y: real, x: real) -> real {
    let steep = abs(y) > abs(x);
    let small = abs(select(y, x, steep));
    let large = abs(select(x, y, steep));
    // Drivers divide by way of a reciprocal, which must not be subnormal.
    let scale = unit_scale(large);
    let divisor = as_rounded(large * scale);
    let quotient = divide(as_rounded(small * scale), Divisor(divisor, 1.0 / divisor));
    let t = select(select(real(1.0), real(0.0), is_finite(small)), quotient, is_positive_normal(large));
    let z = t * t;
    let octant = as_rounded(fma(t * z, atan_tail(z), t));
    let axis = select(select(real(0.0), real(PI), has_sign_bit(x)), real(PI / 2.0), steep);
    let angle = axis + negated_if(octant, steep != has_sign_bit(x));
    return select(negated_if(angle, has_sign_bit(y)), not_a_number(), is_nan(x) | is_nan(y));
}

// exp(x)·2^power, wherever that is a normal number.
fn scaled_exp(x: real, power: i32) -> real {
    let doublings = nearest_multiple(x, 1.0 / LN2);
    let first = as_rounded(fma(doublings.value, -LN2_PART0, x));
    let r = as_rounded(fma(doublings.value, -LN2_PART1, first));
    let near_one = 1.0 + as_rounded(fma(r * r, exp_tail(r), r));
    return with_high_bits(near_one, high_bits(near_one) + ((doublings.count + u32(power)) << HIGH_FRACTION_BITS));
}

fn precise_exp(x: real) -> real {
    let value = select(select(scaled_exp(x, 0), infinity(), x > EXP_HIGHEST), 0.0, x < EXP_LOWEST);
    return select(value, x, is_nan(x));
}

// exp(rate·x), which must not overflow. Its error grows with the exponent, so it is for terms that shrink faster.
fn rough_exp(rate: real, x: real) -> real {
{% if real == "f32" %}
    return exp2(as_rounded(rate * (1.0 / LN2)) * x);
{% else %}
    let exponent = as_rounded(as_rounded(rate) * x);
    return select(scaled_exp(exponent, 0), 0.0, exponent < EXP_LOWEST);
{% endif %}
}

// A positive normal number as 2^exponent·(1 + excess), with 1 + excess between √½ and √2.
struct NearOne {
    exponent: real,
    excess: real,
}

fn split_near_one(x: real) -> NearOne {
    let exponent = bitcast<i32>(high_bits(x) - high_bits(0.70710678118654752)) >> HIGH_FRACTION_BITS;
    let near_one = with_high_bits(x, high_bits(x) - (bitcast<u32>(exponent) << HIGH_FRACTION_BITS));
    return NearOne(real(exponent), as_rounded(near_one - 1.0));
}

// 1 + x, with every digit of a small x.
fn split_one_plus(x: real) -> NearOne {
    let split = split_near_one(1.0 + x);
    return NearOne(split.exponent, select(split.excess, x, split.exponent == 0.0));
}

// The logarithm of x, plus a small correction.
fn log_plus(x: NearOne, correction: real) -> real {
    let f = x.excess;
    return fma(x.exponent, LN2, as_rounded(fma(f * f, log_tail(f), f) + correction));
}

// The logarithm of a number that is not positive and normal.
fn special_log(x: real) -> real {
    let beyond_zero = select(x, not_a_number(), has_sign_bit(x));
    return select(beyond_zero, negated_if(infinity(), true), (high_bits(x) & EXPONENT_BITS) == 0u);
}

fn precise_log(x: real) -> real {
    return select(special_log(x), log_plus(split_near_one(x), 0.0), is_positive_normal(x));
}

fn precise_log1p(x: real) -> real {
    let sum = as_rounded(1.0 + x);
    let split = split_one_plus(x);
    let lost = (x - as_rounded(sum - 1.0)) / sum;
    let value = log_plus(split, select(lost, 0.0, split.exponent == 0.0));
    return select(special_log(select(x, sum, is_finite(x))), value, is_finite(x) & is_positive_normal(sum));
}

fn precise_sinh(x: real) -> real {
    let size = abs(x);
    let half = scaled_exp(size, -1);
    let far = select(fma(-0.25, 1.0 / half, half), infinity(), size > SINH_HIGHEST);
    let z = size * size;
    let value = select(far, fma(size * z, sinh_tail(z), size), size < 1.0);
    return select(negated_if(value, has_sign_bit(x)), x, is_nan(x));
}

fn precise_tanh(x: real) -> real {
    let size = min(abs(x), 20.0);
    let z = size * size;
    let far = fma(-2.0, 1.0 / (rough_exp(2.0, size) + 1.0), 1.0);
    let value = select(far, fma(size * z, tanh_tail(z), size), size < 0.625);
    return select(negated_if(value, has_sign_bit(x)), x, is_nan(x));
}
