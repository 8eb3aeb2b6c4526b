// Angles on the circle. Needs common/elementary.wgsl.

fn angle_wrap(x: real) -> real {
    let near = less_quarter_turns(x, 4.0 * nearest_multiple(x, 0.5 / PI).value);
    // Next to a half turn, the count of turns may be one out.
    if (size_bits(x) < high_bits(FAR_ANGLE)) & (abs(near) < 3.1415) { return near; }
{% if lab is defined and lab == 1 %}
    return select(not_a_number(), PI, is_finite(x));
}
fn unused(x: real) -> real {
{% endif %}
    let turns = quarter_turns(abs(x));
    let quarters = turns.count & 3u;
    let is_past_half = quarters == 3u || (quarters == 2u && turns.remainder > 0.0);
    let reduced = fma(real(i32(quarters) - select(0, 4, is_past_half)), PI / 2.0, turns.remainder);
    let wrapped = select(negated_if(reduced, has_sign_bit(x)), x, abs(x) <= PI);
    return select(not_a_number(), select(wrapped, real(PI), wrapped <= -PI), is_finite(x));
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
