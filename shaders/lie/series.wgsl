// The functions of an angle θ that rotations are made of, from θ². Needs common/elementary.wgsl.

// Series serve up to here, just past a half turn. They take no root, no division and no branch.
const SERIES_END = 10.0;

// Each vector holds a = sin θ/θ, b = (1 − cos θ)/θ² and c = (θ − sin θ)/θ³, or their derivatives in θ²/2.
struct AngleTerms {
    cosine: real,
    value: vec3<real>,
    slope: vec3<real>,
    curvature: vec3<real>,
}

// With sₖ = Σⱼ (−θ²)ʲ/(k + 2j)!, the cosine, a, b and c are s₀ to s₃, and the derivative of sₖ is k·sₖ₊₂ − sₖ₊₁.
// So Horner's rule for the cosine and the sine passes through all that is needed.
fn angle_terms_by_series(squared: real) -> AngleTerms {
{% set last = 18 if real == "f32" else 28 %}
    const INVERSE_FACTORIAL0 = 1.0;
{% for k in range(1, last + 2) %}
    const INVERSE_FACTORIAL{{ k }} = INVERSE_FACTORIAL{{ k - 1 }} / {{ k }}.0;
{% endfor %}
    let s{{ last }}: real = INVERSE_FACTORIAL{{ last }};
    let s{{ last + 1 }}: real = INVERSE_FACTORIAL{{ last + 1 }};
{% for k in range(last)|reverse %}
    let s{{ k }} = fma(-squared, s{{ k + 2 }}, INVERSE_FACTORIAL{{ k }});
{% endfor %}
    let b1 = fma(2.0, s4, -s3);
    let c1 = fma(3.0, s5, -s4);
    let s4_slope = fma(4.0, s6, -s5);
    let curvature = vec3(c1 - b1, fma(2.0, s4_slope, -c1), fma(3.0, fma(5.0, s7, -s6), -s4_slope));
    return AngleTerms(s0, vec3(s1, s2, s3), vec3(s3 - s2, b1, c1), curvature);
}

fn angle_terms(squared: real) -> AngleTerms {
    if squared < SERIES_END { return angle_terms_by_series(squared); }
    let angle = square_root(squared);
    let inverse = divide(1.0, Divisor(squared, angle.inverse * angle.inverse));
    // Half angles keep the digits of b near a whole turn.
    let half = precise_sin_cos(0.5 * angle.value);
    let cosine = fma(-2.0 * half.x, half.x, 1.0);
    let a = divide(2.0 * half.x * half.y, angle);
    let value = vec3(a, 2.0 * half.x * half.x * inverse, fma(-a, inverse, inverse));
    let slope = fma(-vec3<real>(1.0, 2.0, 3.0), value, vec3(cosine, value.xy)) * inverse;
    let curvature = fma(-vec3<real>(3.0, 4.0, 5.0), slope, vec3(-a, slope.xy)) * inverse;
    return AngleTerms(cosine, value, slope, curvature);
}
