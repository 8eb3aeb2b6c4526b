{# Exchanges rows k and piv[k] for k from `params.start` to `params.end`. Each lane takes one column. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% include "factor/pivot.wgsl" %}

{% call entry.main() %}
    var valid = true;
    for (var k = params.start; k < params.end; k++) { valid &= piv_get(k) < params.rows; }
    for (var k = params.start; valid && k < params.end; k++) {
        let i = {{ "params.end - 1u - (k - params.start)" if descending else "k" }};
        let other = piv_get(i);
        let held = a_get(i);
        a_set(i, a_get(other));
        a_set(other, held);
    }
{% if "info" in operands %}
    // Every column of a problem stores the same.
    info_set(select(BAD_INDEX, 0, valid));
{% endif %}
{% endcall %}
