// Angles on the circle. Needs common/elementary.wgsl.

fn angle_wrap(x: real) -> real {
    let size = abs(x);
    // Within about π of zero.
    var reduced: real;
    if size_bits(x) < high_bits(FAR_ANGLE) {
        // A factor just too small takes no turn from an angle that is already in range.
        let turns = nearest_multiple(size, (1.0 - 4.0 * EPSILON) / (2.0 * PI));
        let rest = less_quarter_turns(size, 4.0 * turns.value);
        reduced = select(rest, rest - 2.0 * PI, rest > PI);
    } else if is_finite(x) {
        let turns = far_quarter_turns(size);
        let quarters = turns.count & 3u;
        let is_past_half = quarters == 3u || (quarters == 2u && turns.remainder > 0.0);
        reduced = fma(real(i32(quarters) - select(0, 4, is_past_half)), PI / 2.0, turns.remainder);
    } else {
        return not_a_number();
    }
    let wrapped = negated_if(reduced, has_sign_bit(x));
    return select(wrapped, real(PI), wrapped <= -PI);
}

fn angle_diff(a: real, b: real) -> real {
    return angle_wrap(a - b);
}

fn angle_lerp(a: real, b: real, t: real) -> real {
    return angle_wrap(fma(t, angle_diff(b, a), a));
}

fn clamp_unit(x: real) -> real {
    return select(clamp(x, -1.0, 1.0), x, is_nan(x));
}
