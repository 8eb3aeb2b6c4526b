{# The symmetric eigenproblem: Householder reduction to tridiagonal form, and QR sweeps with Wilkinson's shift. #}
{% import "common/team.wgsl" as team %}
{% import "eigen/householder.wgsl" as householder %}
{% import "eigen/reduced.wgsl" as reduced %}

{# Reduces `a` to the Columns `diagonal` and `band`. #}
{% macro tridiagonalize(vectors) %}
    var diagonal: Column;
    var band: Column;
    var weight: Column;
{% call(start, end) householder.each_step(n - 1) %}
    {% set slots = range(start // plan.lanes, plan.lane_rows) %}
    {% set columns = range(start + 1, n) %}
{{ householder.take_column("a", slots, start, end) }}
    {% for slot in slots %}
    diagonal[{{ slot }}] = select(diagonal[{{ slot }}], column[{{ slot }}], {{ team.row(slot) }} == k);
    {% endfor %}
{{ householder.find(slots, "k + 1u", start + 1, end + 1, n) }}
    {% for slot in slots %}
    band[{{ slot }}] = select(band[{{ slot }}], h.beta, {{ team.row(slot) }} == k);
{{ householder.weigh("a", slot, columns) }}
    {% endfor %}
    // A is its own transpose. The weights of HA's rows then follow from those of A's.
{{ householder.from_left("a", slots, columns) }}
    var overlap = real(0.0);
    {% for j in columns %}
    overlap = fma(weight_{{ j }}, h_{{ j }}, overlap);
    {% endfor %}
    {% for slot in slots %}
    weight[{{ slot }}] = fma(-(overlap * h.tau), column[{{ slot }}], weight[{{ slot }}]);
{{ householder.subtract("a", slot, columns) }}
    {% endfor %}
    {% if vectors %}
{{ householder.from_right("v", range(plan.lane_rows), columns) }}
    {% endif %}
{% endcall %}
{% set slot = (n - 1) // plan.lanes %}
    diagonal[{{ slot }}] = select(diagonal[{{ slot }}], a[{{ slot }}][{{ n - 1 }}], {{ team.row(slot) }} == {{ n - 1 }}u);
{% endmacro %}

{# One QR step on rows 0 to `corner.last`. The shift is subtracted explicitly, so a split on the way needs no care. #}
{% macro sweep(vectors) %}
    let half_gap = 0.5 * (corner.upper - corner.lower);
    let shift = fma(select(real(-1.0), real(1.0), half_gap < 0.0), hypotenuse_excess(half_gap, corner.band), corner.lower);
    let last = corner.last;
    corner.last = 0u;
    var pivot = d[0] - shift;
    var by = Givens(1.0, 0.0, 0.0);
    var block = Corner(last, 0.0, 0.0, 0.0);
{% for i in range(n - 1) %}
    if {{ i }}u < last {
        let previous = by;
        let beside = previous.c * e[{{ i }}];
        let below = d[{{ i + 1 }}] - shift;
        by = givens(pivot, e[{{ i }}]);
        let pair = rotated(beside, below, by);
        pivot = pair.y;
        d[{{ i }}] = fma(by.s, pair.x, d[{{ i }}]);
        d[{{ i + 1 }}] = fma(by.c, pivot, shift);
        e[{{ i }}] = by.s * pivot;
        block = Corner(last, d[{{ i }}], e[{{ i }}], d[{{ i + 1 }}]);
    {% if i > 0 %}
        e[{{ i - 1 }}] = previous.s * by.length;
        offer(&corner, Corner({{ i }}u, d[{{ i - 1 }}], e[{{ i - 1 }}], d[{{ i }}]), tolerance);
    {% endif %}
    {% if vectors %}
{{ reduced.rotate("v", n, i, "by") }}
    {% endif %}
    }
{% endfor %}
    offer(&corner, block, tolerance);
{% endmacro %}

{# Decomposes the operand `a`. Declares `info`, `scale`, the scaled and unsorted eigenvalues `d`, and their `vectors` `v`. #}
{% macro decompose(vectors) %}
{% call(j) reduced.fill("a", n, n) %}a_get(max(i, {{ j }}), min(i, {{ j }})){% endcall %}
{{ reduced.normalize("a") }}
{% if vectors %}
{{ reduced.identity("v", n) }}
{% endif %}
{{ tridiagonalize(vectors) }}
{{ reduced.gather("d", "diagonal", n) }}
{{ reduced.gather("e", "band", n - 1) }}
    // At least the spacing of the numbers near any eigenvalue, which a shift could not resolve.
    let tolerance = EPSILON * fma(2.0, e_largest, d_largest);
    var corner: Corner;
{% for i in range(n - 1) %}
    offer(&corner, Corner({{ i + 1 }}u, d[{{ i }}], e[{{ i }}], d[{{ i + 1 }}]), tolerance);
{% endfor %}
    for (var sweeps = 0u; corner.last > 0u && sweeps < MOST_SWEEPS; sweeps++) {
{{ sweep(vectors) }}
    }
{{ reduced.conclude() }}
{% endmacro %}
