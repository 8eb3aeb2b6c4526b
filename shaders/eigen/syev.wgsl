{# Eigenvalues in ascending order, and their vectors if there is an operand `v`. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/symmetric.wgsl" as symmetric %}
{{ symmetric.declare("v" in operands) }}

{% call entry.main() %}
{{ symmetric.decompose("v" in operands) }}
{{ reduced.store_sorted("w", "real", "<") }}
{% if "v" in operands %}
{{ reduced.store_vectors("v", n) }}
{% endif %}
{% endcall %}
