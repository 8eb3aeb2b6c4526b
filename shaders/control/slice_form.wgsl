{# result ← uᵀTw for one slice T, added to the old value if that is read. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}

{% call entry.main() %}
{% call steps.each(columns, 1) %}
        var sum = real(0.0);
    {% call steps.in_order(rows) %}sum = fma(u_get(l), t_get(l, item), sum);{% endcall %}
        set_partial(item, sum);
{% endcall %}
    team_sync();
    if lane == 0u {
        var sum = {{ "result_get()" if operands.result.reads else "real(0.0)" }};
{% call steps.in_order(columns) %}sum = fma(partial(l), w_get(l), sum);{% endcall %}
        result_set(sum);
    }
{% endcall %}
