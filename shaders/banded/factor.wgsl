{# Block Cholesky of the blocks from `params.first` to `params.last`. Factoring [Dₖ − EₖEₖᵀ; Lₖ₊₁] leaves [Fₖ; Eₖ₊₁]. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "workspace/solve.wgsl" as solve %}
{{ solve.declare_factor(d, 2 * d) }}

fn coupling(i: u32, j: u32) -> real { return tall({{ d }}u + i, j); }
fn next(k: u32) -> u32 { return min(k + 1u, params.blocks - 1u); }
{% call steps.declare_input("main", d, d, "main_get(k, i, min(i, j))") %}set_tall(i, j, value);{% endcall %}
{% call steps.declare_input("left", d, d, "left_get(next(k), i, j)") %}set_tall({{ d }}u + i, j, value);{% endcall %}

{% call entry.main() %}
    let fresh = params.first == 0u;
    if !fresh { live &= info_get() == 0; }
    team_clear_faults();
    if params.first < params.last {
        fetch_main(params.first);
        fetch_left(params.first);
{% call steps.each_entry(d, d) %}
        let value = left_get(params.first, i, j);
        require_or(is_finite(value), params.first + 1u);
        set_tall({{ d }}u + i, j, select(value, real(0.0), fresh));
{% endcall %}
    }
    for (var k = params.first; k < params.last; k++) {
        place_main(k);
        fetch_main(next(k));
        team_sync();
{% call steps.product(d, d, d, "-coupling(i, l)", "coupling(j, l)", "tall(i, j)", true) %}set_tall(i, j, sum);{% endcall %}
        team_sync();
        place_left(k);
        fetch_left(next(k));
        team_sync();
        team_factor(k + 1u, 0u);
        let sound = fault() == 0u;
{% call steps.each_entry(d, d) %}
        if sound && k + 1u < params.blocks { left_set(k + 1u, i, j, coupling(i, j)); }
        if sound && j <= i { main_set(k, i, j, select(tall(i, j), root(i), i == j)); }
{% endcall %}
        // The next block needs no barrier first: each lane places the entries that it has just read.
    }
    team_sync();
    if lane == 0u { info_set(i32(fault())); }
{% endcall %}
