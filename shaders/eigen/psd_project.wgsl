{# V·diag(max(w, floor))·Vᵀ, as a sum of one outer product per eigenvalue. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/symmetric.wgsl" as symmetric %}
{{ symmetric.declare(true) }}

{% call entry.main() %}
    let found = team_decompose();
    let scale = scale_for(found.largest_bits);
    // An eigenvalue may overflow although the result does not, so the sum is scaled too, with the floor in view.
    let least = floor_get();
    let sum_scale = scale_for(max(found.largest_bits, select(0u, size_bits(least), least > 0.0)));
    let scaled_least = least * sum_scale.down;
    var sum: array<array<real, {{ n }}>, {{ plan.lane_rows }}>;
    // Each turn takes the first vector, and moves the others up.
    for (var k = 0u; k < {{ n }}u; k++) {
        let value = max(diagonal(k) * (scale.up * sum_scale.down), scaled_least);
{% call(slot) reduced.each_row(n) %}vector[own()][i] = v[{{ slot }}][0];{% endcall %}
        team_sync();
{% for j in range(n) %}
    {% for slot in range(j // plan.lanes, plan.lane_rows) %}
        sum[{{ slot }}][{{ j }}] = fma(value * v[{{ slot }}][0], vector[own()][{{ j }}], sum[{{ slot }}][{{ j }}]);
    {% endfor %}
{% endfor %}
{% for j in range(1, n) %}
        {% for slot in range(plan.lane_rows) %} v[{{ slot }}][{{ j - 1 }}] = v[{{ slot }}][{{ j }}];{% endfor %}

{% endfor %}
        team_sync();
    }

{% call(slot) reduced.each_row(n) %}
        var largest = 0u;
    {% for j in range([(slot + 1) * plan.lanes, n]|min) %}
        largest = max(largest, select(0u, size_bits(sum[{{ slot }}][{{ j }}]), {{ j }}u <= i));
    {% endfor %}
        marks[own()][i] = largest;
{% endcall %}
    let sum_size = with_high_bits(0.0, team_largest_mark());
    let info = outcome(Scale(sum_scale.down, sum_scale.up, scale.finite && is_finite(least)), found.converged, sum_size);
    // Both triangles get the lower one's bits.
{% call(slot) reduced.each_row(n) %}
    {% for j in range([(slot + 1) * plan.lanes, n]|min) %}
        if {{ j }}u <= i {
            let entry = reported(sum[{{ slot }}][{{ j }}] * sum_scale.up, info);
            result_set(i, {{ j }}u, entry);
            result_set({{ j }}u, i, entry);
        }
    {% endfor %}
{% endcall %}
    if lane == 0u { info_set(info); }
{% endcall %}
