{% include "factor/pivot_product.wgsl" %}

// Stores `result`, and `sign` and the logarithm if the op has them. Returns whether `result` kept within range.
fn store_determinant(product: Determinant) -> bool {
{% if "sign" in operands %}
    sign_set(sign_of(product));
    result_set(logarithm_of(product));
    return true;
{% else %}
    result_set(value_of(product));
    return !overflows(product);
{% endif %}
}
