{#
Moves a matrix between the caller's array and scratch. Only the lower triangle moves if `lower`. `then` says what else
happens: "start" pads beyond `orders` with the identity, shifts the diagonal and clears `info`; for a problem that has
failed, "keep" leaves the destination as it was, and "spoil" fills it with NaN.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% include "factor/pivot.wgsl" %}

fn put(at: vec2<u32>, given: real, order: u32, failed: bool) {
    var value = given;
{% if "shift" in operands %}
    if at.x == at.y { value = {{ "fma(shift_get(), value, value)" if relative_shift else "value + shift_get()" }}; }
{% endif %}
{% if then == "keep" %}
    if failed || max(at.x, at.y) >= order { return; }
{% elif then == "spoil" %}
    if failed { value = not_a_number(); }
{% else %}
    if max(at.x, at.y) >= order { value = real(at.x == at.y); }
{% endif %}
    destination_set(at.x, at.y, value);
}

fn place_of(item: u32) -> vec2<u32> { return vec2(item / params.columns, item % params.columns); }
fn moves(at: vec2<u32>) -> bool { return at.x < params.rows {{ "&& at.y <= at.x" if lower else "" }}; }

{% call entry.main() %}
    let order = {{ "orders_get()" if "orders" in operands else "max(params.rows, params.columns)" }};
{% if then == "start" %}
    if group == 0u && lane == 0u { info_set(select(0, BAD_INDEX, order > max(params.rows, params.columns))); }
{% endif %}
    if params.columns == 0u { return; }
    // All of a lane's loads are in flight before its first store.
{% for item in range(items) %}
    let at{{ item }} = place_of((group * {{ items }}u + {{ item }}u) * {{ plan.lanes }}u + lane);
    var value{{ item }}: real;
    if moves(at{{ item }}) { value{{ item }} = source_get(at{{ item }}.x, at{{ item }}.y); }
{% endfor %}
    let failed = {{ "info_get() != 0" if then in ["keep", "spoil"] else "false" }};
{% for item in range(items) %}
    if moves(at{{ item }}) { put(at{{ item }}, value{{ item }}, order, failed); }
{% endfor %}
{% endcall %}
