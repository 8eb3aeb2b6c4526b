// The second-order cone of {{ m }} entries, scalar first. Needs common/elementary.wgsl and robot/penalty.wgsl.
{% set vector = "vec%d<real>"|format(m) if m in [2, 3, 4] else "array<real, %d>"|format(m) %}

// A vector's head and the norm of its tail, as multiples of `unit`, so that their sum and squares stay in range.
// With an entry that is not finite, `unit` is that infinity or NaN.
struct ConePosition {
    head: real,
    radius: real,
    unit: real,
}

fn cone_position(head: real, w: {{ vector }}) -> ConePosition {
    var largest = size_bits(head);
{% for i in range(1, m) %}
    largest = max(largest, size_bits(w[{{ i }}]));
{% endfor %}
    let size = with_high_bits(0.0, largest);
    let scale = unit_scale(size);
    var squares = vec4<real>();
{% for i in range(1, m) %}
    { let entry = as_rounded(w[{{ i }}] * scale); squares[{{ i % 4 }}] = fma(entry, entry, squares[{{ i % 4 }}]); }
{% endfor %}
    let radius = sqrt(as_rounded(squares.x + squares.y) + as_rounded(squares.z + squares.w));
    return ConePosition(as_rounded(head * scale), radius, select(size, inverse_scale(scale), is_finite(size)));
}

fn soc_tail_norm(w: {{ vector }}) -> real {
    let at = cone_position(0.0, w);
    return at.radius * at.unit;
}

fn soc_violation(w: {{ vector }}) -> real {
    let at = cone_position(w[0], w);
    return nan_unless(is_finite(at.unit), max(at.radius - at.head, 0.0) * at.unit);
}

fn soc_project(w: {{ vector }}) -> {{ vector }} {
    let at = cone_position(w[0], w);
    let is_inside = at.radius <= at.head;
    let height = 0.5 * max(at.head + at.radius, 0.0);
    let shrink = select(select(0.0, height / at.radius, height > 0.0), 1.0, is_inside);
    let factor = nan_unless(is_finite(at.unit), shrink);
    return {{ vector }}(
        nan_unless(is_finite(at.unit), select(height * at.unit, w[0], is_inside)),
{% for i in range(1, m) %}
        factor * w[{{ i }}],
{% endfor %}
    );
}

fn al_soc_value(g: {{ vector }}, lambda: {{ vector }}, rho: real) -> real {
    var w: {{ vector }};
    // ‖λ‖²/(2ρ), and ‖w‖²/(2ρ) less that.
    var resting = vec4<real>();
    var growth = vec4<real>();
    let half_inverse = 0.5 / rho;
{% for i in range(m) %}
    w[{{ i }}] = fma(-rho, g[{{ i }}], lambda[{{ i }}]);
    resting[{{ i % 4 }}] = fma(as_rounded(half_inverse * lambda[{{ i }}]), lambda[{{ i }}], resting[{{ i % 4 }}]);
    growth[{{ i % 4 }}] = fma(g[{{ i }}], fma(0.5 * rho, g[{{ i }}], -lambda[{{ i }}]), growth[{{ i % 4 }}]);
{% endfor %}
    let at = cone_position(w[0], w);
    // w splits into its projections on the cone and on the opposite cone. Working with the shorter one does not cancel.
    let shorter = 0.5 * half_square_over(max(at.radius - abs(at.head), 0.0) * at.unit, rho);
    let sums = select(resting, growth, at.head > 0.0);
    let value = negated_if(((sums.x + sums.y) + (sums.z + sums.w)) - as_rounded(shorter), at.head <= 0.0);
    return nan_unless(is_finite(at.unit) && is_positive_normal(rho), value);
}
