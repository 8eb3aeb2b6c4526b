{# xₖ ← Fₖ⁻ᵀ(xₖ − Eᵀxₖ₊₁) for the blocks from `params.first` to `params.last`, counted from the end. E is block k + `params.ahead`. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "workspace/solve.wgsl" as solve %}
{{ solve.declare_substitute(d, 1) }}

{% call steps.declare_input("main", d, d, "main_get(k, i, min(i, j))") %}set_tall(i, j, value);{% endcall %}
var<private> block: u32;
fn coupling_source(i: u32, j: u32) -> real { return read_left(block, i, j); }
{% call steps.declare_input("left", d, d, "left_get(min(k + params.ahead, params.blocks - 1u), i, j)") %}set_coupling(i, j, value);{% endcall %}
{% call steps.declare_input("x", 1, d, "x_get(k, j)") %}set_tall({{ d }}u, j, value);{% endcall %}
{% set inputs = ["main", "left", "x"] %}

{% call entry.main() %}
    if params.first > 0u || params.continues != 0u { live &= info_get() == 0; }
    team_clear_faults();
    let start = params.blocks - params.first;
    if start > 0u {
        {% for name in inputs %}fetch_{{ name }}(start - 1u); {% endfor %}
{% call steps.each(d) %}set_known(item, select(x_get(min(start, params.blocks - 1u), item), real(0.0), params.first == 0u));{% endcall %}
    }
    for (var done = params.first; done < params.last; done++) {
        let k = params.blocks - 1u - done;
        block = k;
        {% for name in inputs %}place_{{ name }}(k); {% endfor %}
        {% for name in inputs %}fetch_{{ name }}(max(k, 1u) - 1u); {% endfor %}
        team_sync();
{% call steps.each(d, 1) %}
        var sum = tall({{ d }}u, item);
    {% call steps.in_order(d) %}sum = fma(-coupling(l, item), known(l), sum);{% endcall %}
        set_tall({{ d }}u, item, sum);
        set_root(item, tall(item, item));
        set_inverse_root(item, 1.0 / tall(item, item));
{% endcall %}
        team_sync();
        team_substitute();
{% call steps.each(d) %}
        let value = solution(0u, item);
        require_or(is_finite(value), params.blocks + 1u);
        set_known(item, value);
        x_set(k, item, value);
{% endcall %}
        // The next block needs no barrier first: each lane places the entries of x that it has just read.
    }
    team_sync();
    if lane == 0u { info_set(i32(fault())); }
{% endcall %}
