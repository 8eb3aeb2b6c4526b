{# V·diag(max(w, floor))·Vᵀ, as a sum of one outer product per eigenvalue. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/symmetric.wgsl" as symmetric %}
{{ reduced.declare() }}

{% call entry.main() %}
{{ symmetric.decompose(true) }}
    // An eigenvalue may overflow although the result does not, so the sum is scaled too, with the floor in view.
    let least = floor_get();
    let sum_scale = scale_for(max(u32(largest_exponent), select(0u, size_bits(least), least > 0.0)));
    let scaled_least = least * sum_scale.down;
    var sum: array<array<real, {{ n }}>, {{ plan.lane_rows }}>;
    // Each turn takes the first value and vector, and moves the others up.
    for (var k = 0u; k < {{ n }}u; k++) {
        let value = max(d[0] * (scale.up * sum_scale.down), scaled_least);
        var column: Column;
{% for slot in range(plan.lane_rows) %}
        column[{{ slot }}] = v[{{ slot }}][0];
        weight[{{ slot }}] = value * column[{{ slot }}];
{% endfor %}
{{ team.publish("column") }}
{% for j in range(n) %}
        let entry_{{ j }} = {{ team.entry("column", j) }};
    {% for slot in range(j // plan.lanes, plan.lane_rows) %}
        sum[{{ slot }}][{{ j }}] = fma(weight[{{ slot }}], entry_{{ j }}, sum[{{ slot }}][{{ j }}]);
    {% endfor %}
{% endfor %}
{% for j in range(1, n) %}
        d[{{ j - 1 }}] = d[{{ j }}];{% for slot in range(plan.lane_rows) %} v[{{ slot }}][{{ j - 1 }}] = v[{{ slot }}][{{ j }}];{% endfor %}

{% endfor %}
    }

    var row_largest: Column;
{% for slot in range(plan.lane_rows) %}
    {% for j in range([(slot + 1) * plan.lanes, n]|min) %}
    row_largest[{{ slot }}] = max(row_largest[{{ slot }}], select(real(0.0), abs(sum[{{ slot }}][{{ j }}]), {{ j }}u <= {{ team.row(slot) }}));
    {% endfor %}
{% endfor %}
{{ reduced.gather("rows", "row_largest", n) }}
    let verdict = outcome(Scale(sum_scale.down, sum_scale.up, scale.finite && is_finite(least)), corner.last == 0u, rows_largest);
    // Both triangles get the lower one's bits.
{% for slot in range(plan.lane_rows) %}
    {% for j in range([(slot + 1) * plan.lanes, n]|min) %}
    if {{ j }}u <= {{ team.row(slot) }} && {{ team.row(slot) }} < {{ n }}u {
        let entry = reported(sum[{{ slot }}][{{ j }}] * sum_scale.up, verdict);
        result_set({{ team.row(slot) }}, {{ j }}u, entry);
        result_set({{ j }}u, {{ team.row(slot) }}, entry);
    }
    {% endfor %}
{% endfor %}
    if lane == 0u { info_set(verdict); }
{% endcall %}
