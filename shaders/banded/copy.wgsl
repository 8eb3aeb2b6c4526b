{# A scaled copy of one block. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}

{% call entry.main() %}
    let scale = scale_get();
    for (var item = lane; item < params.d * params.d; item += {{ plan.lanes }}u) {
        let i = item / params.d;
        let j = item % params.d;
        destination_set(i, j, select(scale * source_get(i, j), real(0.0), scale == 0.0));
    }
{% endcall %}
