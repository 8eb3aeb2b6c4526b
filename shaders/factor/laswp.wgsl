{# Exchanges rows k and piv[k] for k from `params.start` to `params.end`. The team's rows are the columns of `a`. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{{ team.declare() }}
{% include "factor/pivot.wgsl" %}

{% call entry.main() %}
    var valid = true;
    for (var k = params.start; k < params.end; k++) { valid &= piv_get(k) < params.rows; }
    for (var j = lane * {{ operands.a.width }}u; valid && j < {{ plan.rows }}u; j += {{ plan.lanes * operands.a.width }}u) {
        for (var k = params.start; k < params.end; k++) {
            let i = {{ "params.end - 1u - (k - params.start)" if descending else "k" }};
            let other = piv_get(i);
            let upper = a_load(i, j);
            let lower = a_load(other, j);
            a_store(i, j, {% for e in range(operands.a.width) %}lower[{{ e }}], {% endfor %});
            a_store(other, j, {% for e in range(operands.a.width) %}upper[{{ e }}], {% endfor %});
        }
    }
{% if "info" in operands %}
    // Every team of a matrix stores the same.
    if lane == 0u { info_set(select(BAD_INDEX, 0, valid)); }
{% endif %}
{% endcall %}
