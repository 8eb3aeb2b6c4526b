{# result(i, j) ← Σ T(l, i, j)·v(l), added to the old entry if that is read. If `symmetric`, the lower triangle is mirrored. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}

{% call entry.main() %}
    for (var item = lane; item < params.rows * params.columns; item += {{ plan.lanes }}u) {
        let i = item / params.columns;
        let j = item % params.columns;
        if {{ "j <= i" if symmetric else "true" }} {
            var sum = {{ "result_get(i, j)" if operands.result.reads else "real(0.0)" }};
{% call steps.in_order("params.depth") %}sum = fma(t_get(l, i, j), v_get(l), sum);{% endcall %}
            result_set(i, j, sum);
            {{ "result_set(j, i, sum);" if symmetric else "" }}
        }
    }
{% endcall %}
