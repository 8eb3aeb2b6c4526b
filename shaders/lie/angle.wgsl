// Angles on the circle. Needs common/elementary.wgsl.

// A cheap angle_wrap, which serves where `is_wrapped` says so.
fn less_whole_turns(x: real) -> real {
    let turns = nearest_multiple(x, 0.5 / PI).value;
    return fma(turns, -4.0 * (HALF_PI_PART1 + HALF_PI_PART2), as_rounded(fma(turns, -4.0 * HALF_PI_PART0, x)));
}

// Next to a half turn, the count of turns may be one out.
fn is_wrapped(x: real, rest: real) -> bool {
    return (size_bits(x) < high_bits(FAR_ANGLE)) & (abs(rest) < 3.1415);
}

fn angle_wrap(x: real) -> real {
    let rest = less_whole_turns(x);
    if is_wrapped(x, rest) { return rest; }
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
    // One branch serves both wraps.
    let turn = less_whole_turns(b - a);
    let angle = fma(t, turn, a);
    let rest = less_whole_turns(angle);
    if is_wrapped(b - a, turn) & is_wrapped(angle, rest) { return rest; }
    return angle_wrap(fma(t, angle_diff(b, a), a));
}

fn clamp_unit(x: real) -> real {
    return select(clamp(x, -1.0, 1.0), x, is_nan(x));
}
