// What the factorizations share: dividing by a pivot, and the codes of `info`.
{% include "common/elementary.wgsl" %}

const BAD_INDEX = -1i;

fn is_usable(pivot: real) -> bool {
    return is_positive_normal(with_high_bits(pivot, size_bits(pivot)));
}

// Subnormals count as zero, as they do to some drivers.
fn is_zero(x: real) -> bool {
    return (high_bits(x) & EXPONENT_BITS) == 0u;
}

// A divisor brought near 1, since the reciprocal of a huge one is subnormal.
struct Pivot {
    scale: real,
    scaled: Divisor,
}

// Division by a zero or non-finite pivot is skipped.
fn as_pivot(value: real) -> Pivot {
    let usable = select(real(1.0), value, is_usable(value));
    let scale = unit_scale(usable);
    let scaled = usable * scale;
{% if real == "f64" %}
    // Near 1, an f32 reciprocal and one cubic step do what division does with branches.
    let rough = real(1.0f / f32(scaled));
    let error = fma(-scaled, rough, 1.0);
    return Pivot(scale, Divisor(scaled, fma(fma(error, error, error), rough, rough)));
{% else %}
    return Pivot(scale, Divisor(scaled, 1.0 / scaled));
{% endif %}
}

fn over(x: real, pivot: Pivot) -> real {
    return divide(x * pivot.scale, pivot.scaled);
}

// The earlier of two failures, where 0 is none.
fn earlier(code: u32, other: u32) -> u32 {
    return min(code - 1u, other - 1u) + 1u;
}
