{# The determinant, from the diagonal of LU and the pivots. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% include "factor/pivot.wgsl" %}
{% include "factor/determinant.wgsl" %}

{% call entry.main() %}
    var product = EMPTY_PRODUCT;
    for (var k = 0u; k < params.n; k++) { product = times_pivot(product, a_get(k, k), piv_get(k) != k); }
    if !store_determinant(product) && info_get() == 0 { info_set(i32(params.n) + 1); }
{% endcall %}
