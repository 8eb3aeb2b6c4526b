{# The inverse of a block that is definite with the sign of `corner`, or else zeros. Factoring [±D; I] leaves [F; F⁻ᵀ]. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "workspace/solve.wgsl" as solve %}
{{ solve.declare_factor(d, 2 * d) }}

fn signed(value: real) -> real { return select(value, -value, corner_get() < 0.0); }
{% call steps.declare_input("main", d, d, "main_get(i, min(i, j))") %}
    set_tall(i, j, signed(value));
    set_tall({{ d }}u + i, j, real(i == j));
{% endcall %}

{% call entry.main() %}
{{ steps.bring(["main"]) }}
    team_clear_faults();
    team_factor(1u, 0u);
    let sound = fault() == 0u;
{% call steps.product(d, d, d, "tall(%du + i, l)"|format(d), "tall(%du + j, l)"|format(d)) %}
        inverse_set(i, j, select(real(0.0), signed(sum), sound));
{% endcall %}
{% endcall %}
