// A product of pivots as fraction·2^exponent, which neither overflows nor underflows.
struct Determinant {
    fraction: real,
    exponent: i32,
    singular: bool,
    finite: bool,
}

const EMPTY_PRODUCT = Determinant(1.0, 0, false, true);

fn exponent_of(x: real) -> i32 { return i32((high_bits(x) & EXPONENT_BITS) >> HIGH_FRACTION_BITS) - EXPONENT_BIAS; }

fn with_exponent(x: real, exponent: i32) -> real {
    return with_high_bits(x, (high_bits(x) & ~EXPONENT_BITS) | (u32(exponent + EXPONENT_BIAS) << HIGH_FRACTION_BITS));
}

fn times_pivot(product: Determinant, pivot: real, exchanged: bool) -> Determinant {
    let fraction = product.fraction * negated_if(with_exponent(pivot, 0), exchanged);
    let exponent = product.exponent + exponent_of(pivot) + exponent_of(fraction);
    return Determinant(with_exponent(fraction, 0), exponent, product.singular || is_zero(pivot), product.finite && is_finite(pivot));
}

// Stores `result`, and `sign` and the logarithm if the op has them. Returns whether `result` kept within range.
fn store_determinant(product: Determinant) -> bool {
    let unusual = product.singular || !product.finite;
    let zero_or_nan = select(not_a_number(), real(0.0), product.finite);
{% if "sign" in operands %}
    let near_one = split_near_one(abs(product.fraction));
    let logarithm = log_plus(NearOne(near_one.exponent + real(product.exponent), near_one.excess), 0.0);
    sign_set(select(negated_if(1.0, has_sign_bit(product.fraction)), zero_or_nan, unusual));
    result_set(select(logarithm, special_log(zero_or_nan), unusual));
    return true;
{% else %}
    let overflows = product.exponent > EXPONENT_BIAS;
    let beyond = negated_if(select(real(0.0), infinity(), overflows), has_sign_bit(product.fraction));
    let value = select(with_exponent(product.fraction, product.exponent), beyond, overflows || product.exponent <= -EXPONENT_BIAS);
    result_set(select(value, zero_or_nan, unusual));
    return !overflows;
{% endif %}
}
