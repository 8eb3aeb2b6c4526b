// A Householder reflector I − τvvᵀ with v₀ = 1, which takes the vector (α, x) to (β, 0), as LAPACK's larfg makes it.
struct Reflector {
    beta: real,
    tau: real,
    // The rest of v is the scaled x times this.
    inverse: real,
}

// The power of two by which x is multiplied before it is squared. `largest` is the greatest of x's `size_bits`.
fn reflector_scale(alpha: real, largest: u32) -> real {
    return unit_scale(with_high_bits(0.0, max(size_bits(alpha), largest)));
}

fn reflector(alpha: real, largest: u32, scaled_squares: real) -> Reflector {
    let scale = reflector_scale(alpha, largest);
    if largest < SMALLEST_NORMAL_BITS { return Reflector(alpha, 0.0, 0.0); }
    let head = alpha * scale;
    let norm = square_root(fma(head, head, scaled_squares));
    let gap = abs(head) + norm.value;
    let inverse = divide(1.0, Divisor(gap, 1.0 / gap));
    let negative = has_sign_bit(alpha);
    return Reflector(negated_if(norm.value * inverse_scale(scale), !negative), divide(gap, norm), negated_if(inverse, negative));
}

// Whether a diagonal entry of R is mere rounding error beside the largest entry of its column.
fn is_dependent(diagonal: real, largest: real) -> bool {
    return !is_usable(diagonal) || abs(diagonal) <= 4.0 * EPSILON * largest;
}
