{# Eigenvalues in ascending order, and their vectors if there is an operand `v`. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/symmetric.wgsl" as symmetric %}
{{ symmetric.declare("v" in operands) }}
{{ reduced.declare_sorted("w", "real", "<") }}
{{ reduced.declare_store("v", n) if "v" in operands else "" }}

{% call entry.main() %}
    let found = team_decompose();
    let info = team_store_values(scale_for(found.largest_bits), found.converged);
    {{ "team_store_v(info);" if "v" in operands else "" }}
{% endcall %}
