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

// `usual`, unless the matrix is singular or not finite.
fn or_zero_or_nan(usual: real, product: Determinant) -> real {
    return select(not_a_number(), select(usual, real(0.0), product.singular), product.finite);
}

fn overflows(product: Determinant) -> bool { return product.exponent > EXPONENT_BIAS; }

fn value_of(product: Determinant) -> real {
    let beyond = negated_if(select(real(0.0), infinity(), overflows(product)), has_sign_bit(product.fraction));
    let is_beyond = overflows(product) || product.exponent <= -EXPONENT_BIAS;
    return or_zero_or_nan(select(with_exponent(product.fraction, product.exponent), beyond, is_beyond), product);
}

fn sign_of(product: Determinant) -> real {
    return or_zero_or_nan(negated_if(1.0, has_sign_bit(product.fraction)), product);
}

fn logarithm_of(product: Determinant) -> real {
    let near_one = split_near_one(abs(product.fraction));
    let logarithm = log_plus(NearOne(near_one.exponent + real(product.exponent), near_one.excess), 0.0);
    return select(logarithm, special_log(or_zero_or_nan(0.0, product)), product.singular || !product.finite);
}
