{% include "common/reflector.wgsl" %}

// The power of two by which x is multiplied before it is squared. `largest` is the greatest of x's `size_bits`.
fn reflector_scale(alpha: real, largest: u32) -> real {
    return unit_scale(with_high_bits(0.0, max(size_bits(alpha), largest)));
}

// The reflector of a vector of any size. Its `inverse` is for the scaled x.
fn scaled_reflector(alpha: real, largest: u32, scaled_squares: real) -> Reflector {
    let scale = reflector_scale(alpha, largest);
    let is_clear = largest < SMALLEST_NORMAL_BITS;
    var h = reflector(alpha * scale, scaled_squares, is_clear);
    h.beta = select(h.beta * inverse_scale(scale), alpha, is_clear);
    return h;
}

// Whether a diagonal entry of R is mere rounding error beside the largest entry of its column.
fn is_dependent(diagonal: real, largest: real) -> bool {
    return !is_usable(diagonal) || abs(diagonal) <= 4.0 * EPSILON * largest;
}
