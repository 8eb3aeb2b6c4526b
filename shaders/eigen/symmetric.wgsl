{# The symmetric eigenproblem: Householder reduction to tridiagonal form, and QR sweeps with Wilkinson's shift. #}
{% import "common/team.wgsl" as team %}
{% import "eigen/householder.wgsl" as householder %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/sweeps.wgsl" as sweeps %}

{# Declares `team_decompose()` for the operand `a`. It leaves the scaled values in `diagonal`, and any `vectors` in `v`. #}
{% macro declare(vectors) %}
{% set names = ["v"] if vectors else [] %}
{{ reduced.declare() }}
{{ sweeps.declare(names) }}

fn first_chase(owner: u32) -> Chase {
    let largest = largest_entries(owner);
    // At least the spacing of the numbers near any eigenvalue, which a shift could not resolve.
    var chase = Chase(owner, 0u, EPSILON * fma(2.0, largest.x, largest.y), 0u, false);
{% for i in range(1, n) %}
    chase.last = select(chase.last, {{ i }}u, abs(reduced[owner][{{ i }}].x) > chase.tolerance);
{% endfor %}
    return chase;
}

// One QR step on rows 0 to `last`. The shift is subtracted explicitly, so a split on the way needs no care.
fn sweep(chase: Chase) -> Chase {
    let last = chase.last;
    let corner = reduced_at(chase.owner, last);
    let half_gap = 0.5 * (reduced_at(chase.owner, last - 1u).y - corner.y);
    let shift = fma(select(real(-1.0), real(1.0), half_gap < 0.0), hypotenuse_excess(half_gap, corner.x), corner.y);
    var on_diagonal = reduced[chase.owner][0].y;
    var pivot = on_diagonal - shift;
    var by = Givens(1.0, 0.0, 0.0);
    var after = chase;
    after.last = 0u;
{% call sweeps.each_row(names, "vec2(by.s * pivot, on_diagonal)") %}
        // A band that is never quite zero keeps a test for zero out of the chain from one pivot to the next.
        let band = select(next.x, NEGLIGIBLE, abs(next.x) < NEGLIGIBLE);
        let beside = by.c * band;
        let below = next.y - shift;
        let square = fma(pivot, pivot, band * band);
        let inverse = inverse_root(square);
        let above = by.s * (square * inverse);
        by = Givens(pivot * inverse, band * inverse, 0.0);
        pivot = fma(pivot, below, -band * beside) * inverse;
        reduced[chase.owner][i] = vec2(above, fma(by.s, rotated(beside, below, by).x, on_diagonal));
        on_diagonal = fma(by.c, pivot, shift);
        after.last = select(after.last, i, abs(above) > chase.tolerance);
    {% if vectors %}
        v_turns[chase.record][i] = vec2(by.c, by.s);
    {% endif %}
{% endcall %}
    after.last = select(after.last, last, abs(by.s * pivot) > chase.tolerance);
    return after;
}

{% call(start, part) householder.declare_steps("reduce", [n - 2, 0]|max if not lab // 128 % 2 else 1) %}
    {% set length = n - start - 1 %}
    {% for slot in range(start // plan.lanes, plan.lane_rows) %}
    if {{ team.row(slot) }} == k { weights[own()][{{ n - 1 }}] = a[{{ slot }}][0]; }
    {% endfor %}
{{ householder.find("a", "a", 1, "v_kept" if vectors else none, n, n, 1, start) }}
    if lane == 0u { set_diagonal(k, weights[own()][{{ n - 1 }}]); }
    // A is its own transpose. The weights of HA's rows then follow from those of A's.
{{ householder.from_left("a", n, length, start + 1) }}
    var overlap = real(0.0);
    {% for j in range(length) %}
    overlap = fma(weights[own()][{{ j }}], {{ householder.entry(j) }}, overlap);
    {% endfor %}
    {% for slot in range((start + 1) // plan.lanes, plan.lane_rows) %}
    weight[{{ slot }}] = fma(-(overlap * h.weight), column[{{ slot }}], weight[{{ slot }}]);
    {% endfor %}
{{ householder.forget(length) }}
{{ householder.from_right("a", n, length, start) }}
    team_sync();
{% endcall %}
{% if vectors %}
{{ householder.declare_product("v", n, [n - 2, 0]|max, 1) }}
{% endif %}
{{ sweeps.declare_iteration([("v", n)] if vectors else []) }}

struct Decomposition {
    // The `size_bits` of the largest entry.
    largest_bits: u32,
    converged: bool,
}

fn team_decompose() -> Decomposition {
{% call(j) reduced.fill("a", n, n) %}a_get(max(i, {{ j }}), min(i, {{ j }})){% endcall %}
    let largest_bits = team_normalize();
    team_reduce();
    // The last two rows need no reflection.
{% for i in range([n - 2, 0]|max, n) %}
    {% set row = "a[%d]"|format(i // plan.lanes) %}
    if lane == {{ i % plan.lanes }}u {
        {{ "set_diagonal(%du, %s[0]);"|format(i, row) if loop.first else "reduced[own()][%d] = vec2(%s[0], %s[1]);"|format(i, row, row) }}
    }
{% endfor %}
    team_sync();
    {{ "team_form_v();" if vectors else "" }}
    return Decomposition(largest_bits, team_iterate());
}
{% endmacro %}
