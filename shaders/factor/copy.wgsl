{#
Moves a matrix between the caller's array and scratch. Only the lower triangle moves if `lower`. `then` says what else
happens: "start" pads beyond `orders` with the identity, shifts the diagonal and clears `info`; for a problem that has
failed, "keep" leaves the destination as it was, and "spoil" fills it with NaN.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% include "factor/pivot.wgsl" %}

{% call entry.main() %}
    let order = {{ "orders_get()" if "orders" in operands else "max(params.rows, params.columns)" }};
{% if then == "start" %}
    if group == 0u && lane == 0u { info_set(select(0, BAD_INDEX, order > max(params.rows, params.columns))); }
{% endif %}
    let item = group * {{ plan.lanes }}u + lane;
    let i = item / max(params.columns, 1u);
    let j = item % max(params.columns, 1u);
    if item >= params.rows * params.columns {{ "|| j > i" if lower else "" }} { return; }
    var value = source_get(i, j);
{% if "shift" in operands %}
    if i == j { value = {{ "fma(shift_get(), value, value)" if relative_shift else "value + shift_get()" }}; }
{% endif %}
{% if then == "keep" %}
    if info_get() != 0 || max(i, j) >= order { return; }
{% elif then == "spoil" %}
    if info_get() != 0 { value = not_a_number(); }
{% else %}
    if max(i, j) >= order { value = real(i == j); }
{% endif %}
    destination_set(i, j, value);
{% endcall %}
