{# yₖ = Lₖxₖ₋₁ + Dₖxₖ + Rₖxₖ₊₁, with one lane for each row. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "banded/row.wgsl" as row %}

{% call entry.main() %}
    let item = group * {{ plan.lanes }}u + lane;
    let k = item / {{ d }}u;
    let i = item % {{ d }}u;
    if k < params.blocks {
        var sum = real(0.0);
        if k > 0u { {{ row.add_product(operands.left, "x_get(k - 1u, j)") }} }
{{ row.add_product(operands.main, "x_get(k, j)") }}
        if k + 1u < params.blocks { {{ row.add_product(operands.right, "x_get(k + 1u, j)") }} }
        y_set(k, i, sum);
    }
{% endcall %}
