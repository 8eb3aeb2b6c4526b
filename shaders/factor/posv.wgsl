{# potrf and posv: factors A if `factors`, and then solves for B's columns if `solves`. A failed problem is left as it was. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/rows.wgsl" as rows %}
{% import "common/team.wgsl" as team %}
{{ team.declare() }}
{% include "factor/cholesky.wgsl" %}

// A solution that is not finite is reported as the pivot after the last.
const NOT_FINITE = {{ n + 1 }}i;

{% call entry.main() %}
    var a: Rows;
{% if factors %}
{{ rows.load_lower(operands.a, "a", n) }}
    {% if "shift" in operands %}
    let shift = shift_get();
        {% for j in range(n) %}
        {% set diagonal = "a[%d][%d]"|format(j // plan.lanes, j) %}
        {% set shifted = "fma(shift, %s, %s)"|format(diagonal, diagonal) if relative_shift else diagonal ~ " + shift" %}
    {{ diagonal }} = select({{ diagonal }}, {{ shifted }}, lane == {{ j % plan.lanes }}u);
        {% endfor %}
    {% endif %}
    let factored = cholesky_factor(&a);
    if factored == 0 {
{{ rows.store_lower(operands.a, "a", n) }}
    }
{% else %}
{{ rows.load_mirrored(operands.a, "a", n) }}
    // Teams with other columns of this problem may have stored NOT_FINITE already.
    let factored = info_get() % NOT_FINITE;
{% endif %}

    var finite = true;
{% if solves %}
    {% if one_column %}
    {
        let j = 0u;
    {% else %}
    for (var j = 0u; j < params.columns; j++) {
    {% endif %}
        var x: Column;
    {% for slot in range(plan.lane_rows) %}
        x[{{ slot }}] = b_get(min({{ team.row(slot) }}, {{ [n - 1, 0]|max }}u), j);
    {% endfor %}
        finite &= cholesky_solve(&a, &x);
    {% for slot in range(plan.lane_rows) %}
        if factored == 0 && {{ team.row(slot) }} < {{ n }}u { b_set({{ team.row(slot) }}, j, x[{{ slot }}]); }
    {% endfor %}
    }
{% endif %}
    let info = select(factored, NOT_FINITE, factored == 0 && !finite);
    if lane == 0u {{ "" if factors else "&& info == NOT_FINITE" }} { info_set(info); }
{% endcall %}
