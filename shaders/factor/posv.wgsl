{# potrf and posv: factors A, and then solves for B's columns if `solves`. A failed problem is left as it was.
If it `continues`, A is the diagonal block of a larger matrix from row `params.first` on. #}
{% include "common/kernel.wgsl" %}
{% import "common/coalesce.wgsl" as coalesce %}
{% import "common/entry.wgsl" as entry %}
{% import "common/rows.wgsl" as rows %}
{% import "common/team.wgsl" as team %}
{{ team.declare() }}
{{ coalesce.declare(operands.a, n) }}
{% include "factor/cholesky.wgsl" %}
{% if "orders" in operands %}
{% include "factor/pivot.wgsl" %}
{% endif %}

// A solution that is not finite is reported as the pivot after the last.
const NOT_FINITE = {{ n + 1 }}i;

{% set width = operands.a.width %}
{% set last_row = "%du"|format([n - 1, 0]|max) %}
{% call entry.main() %}
    var a: Rows;
    {% for slot in range(plan.lane_rows) %}
{{ coalesce.load(operands.a, "a", slot, [((slot + 1) * plan.lanes + width - 1) // width * width, n]|min, last_row) }}
    {% endfor %}
    {% if "orders" in operands %}
    let order = orders_get();
{{ rows.pad_with_identity("a", n, "order") }}
    {% endif %}
    {% if "shift" in operands %}
    let shift = shift_get();
        {% for j in range(n) %}
        {% set diagonal = "a[%d][%d]"|format(j // plan.lanes, j) %}
        {% set shifted = "fma(shift, %s, %s)"|format(diagonal, diagonal) if relative_shift else diagonal ~ " + shift" %}
    {{ diagonal }} = select({{ diagonal }}, {{ shifted }}, lane == {{ j % plan.lanes }}u);
        {% endfor %}
    {% endif %}
    var factored = cholesky_factor(&a);
    {% if "orders" in operands %}
    if order > {{ n }}u { factored = BAD_INDEX; }
    {% endif %}
    let height = select(0u, {{ "order" if "orders" in operands else "%du"|format(n) }}, factored == 0);
    {% for slot in range(plan.lane_rows) if slot * plan.lanes < n %}
    {
        let i = {{ team.row(slot) }};
        // A run that crosses the diagonal puts back the bits that it found beyond.
        let crossing = a_load(min(i, {{ last_row }}), min(i, {{ last_row }}));
{% call(j) coalesce.store(operands.a, [((slot + 1) * plan.lanes + width - 1) // width * width, n]|min, "i", "height") %}
{{- "select(crossing[%d], a[%d][%d], %du <= i)"|format(j % width, slot, j, j) if j % width and j > slot * plan.lanes else "a[%d][%d]"|format(slot, j) -}}
{% endcall %}
    }
    {% endfor %}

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
{% if continues %}
    if lane == 0u && info != 0 && info_get() == 0 { info_set(i32(params.first) + info); }
{% else %}
    if lane == 0u { info_set(info); }
{% endif %}
{% endcall %}
