{# Sets `info` to the number of the first column that is not finite or, if `is_r`, that depends on those before it. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{{ team.declare() }}
{{ pivoting.declare() }}
{% include "factor/pivot.wgsl" %}
{% include "factor/reflector.wgsl" %}

{% call entry.main() %}
    var failed = 0u;
    for (var j = lane; j < params.columns && lane < {{ plan.rows }}u; j += {{ [plan.lanes, plan.rows]|min }}u) {
        var largest = 0u;
        for (var i = 0u; i < {{ "j" if is_r else "params.rows" }}; i++) { largest = max(largest, size_bits(a_get(i, j))); }
        if !is_finite(with_high_bits(0.0, largest)) {{ "|| is_dependent(a_get(j, j), with_high_bits(0.0, largest))" if is_r else "" }} {
            failed = earlier(failed, j + 1u);
        }
    }
    failed = team_first(failed);
    if lane == 0u { info_set(i32(failed)); }
{% endcall %}
