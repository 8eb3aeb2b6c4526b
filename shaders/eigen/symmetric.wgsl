{# The symmetric eigenproblem: Householder reduction to tridiagonal form, and QR sweeps with Wilkinson's shift. #}
{% import "common/team.wgsl" as team %}
{% import "eigen/householder.wgsl" as householder %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/sweeps.wgsl" as sweeps %}

{# Declares `team_decompose()` for the operand `a`. It leaves the scaled values in `diagonal`, and any `vectors` in `v`. #}
{% macro declare(vectors) %}
{{ reduced.declare() }}

// At least the spacing of the numbers near any eigenvalue, which a shift could not resolve.
fn tolerance_for(largest: vec2<real>) -> real {
    return EPSILON * fma(2.0, largest.x, largest.y);
}

// The shift is subtracted explicitly, so a split on the way needs no care.
struct Bulge {
    shift: real,
    on_diagonal: real,
    pivot: real,
    by: Givens,
}

fn first_bulge(chase: Chase, top: real) -> Bulge {
    let corner = chase.corner;
    let half_gap = 0.5 * (corner.x - corner.z);
    let shift = fma(select(real(-1.0), real(1.0), half_gap < 0.0), hypotenuse_excess(half_gap, corner.y), corner.z);
    return Bulge(shift, top, top - shift, Givens(1.0, 0.0, 0.0));
}

fn advance(bulge: ptr<function, Bulge>, next: vec2<real>) -> Step {
    let old = *bulge;
    // A band that is never quite zero keeps a test for zero out of the chain from one pivot to the next.
    let band = select(next.x, NEGLIGIBLE, abs(next.x) < NEGLIGIBLE);
    let beside = old.by.c * band;
    let below = next.y - old.shift;
    let square = fma(old.pivot, old.pivot, band * band);
    let inverse = inverse_root(square);
    let by = Givens(old.pivot * inverse, band * inverse, 0.0);
    let pivot = fma(old.pivot, below, -band * beside) * inverse;
    *bulge = Bulge(old.shift, fma(by.c, pivot, old.shift), pivot, by);
    let entry = vec2(old.by.s * (square * inverse), fma(by.s, rotated(beside, below, by).x, old.on_diagonal));
    return Step(entry, vec2(by.c, by.s), vec2(by.c, by.s));
}

fn last_entry(bulge: Bulge) -> vec2<real> {
    return vec2(bulge.by.s * bulge.pivot, bulge.on_diagonal);
}

{% call(start, part) householder.declare_steps("reduce", [n - 2, 0]|max) %}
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
{{ sweeps.declare([("v", n)] if vectors else []) }}

// Entry (i, j), which is `loaded` unless it is right of the diagonal.
fn mirrored(loaded: real, i: u32, j: u32) -> real {
    return select(loaded, a_get(j, min(i, j)), i < j);
}

struct Decomposition {
    // The `size_bits` of the largest entry.
    largest_bits: u32,
    converged: bool,
}

fn team_decompose() -> Decomposition {
{{ reduced.load() }}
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
