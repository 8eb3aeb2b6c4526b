{# One Riccati gain. `tall` becomes [R + BᵀPB + ρI; AᵀPB], with `dynamics` = [B, A] and `weighted` = PB. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "workspace/solve.wgsl" as solve %}
{{ solve.declare_factor(nu, nu + nx) }}
{{ solve.declare_substitute(nu, nx) }}

fn dynamics_source(i: u32, j: u32) -> real {
    if j < {{ nu }}u { return b_get(i, j); }
    return a_get(i, j - {{ nu }}u);
}
fn hessian_source(i: u32, j: u32) -> real { return p_get(max(i, j), min(i, j)); }
{{ steps.declare_copy("hessian", nx, nx) }}
{% call steps.declare_input("a", nx, nx, "a_get(i, j)") %}set_dynamics(i, {{ nu }}u + j, value);{% endcall %}
{% call steps.declare_input("b", nx, nu, "b_get(i, j)") %}set_dynamics(i, j, value);{% endcall %}
{% call steps.declare_input("r", nu, nu, "r_get(i, min(i, j))") %}set_tall(i, j, value + select(real(0.0), shift_get(), i == j));{% endcall %}

{% call entry.main() %}
{{ steps.bring(["hessian", "a", "b", "r"]) }}
    team_clear_faults();
{% call steps.product(nx, nu, nx, "hessian(i, l)", "dynamics(l, j)") %}set_weighted(i, j, sum);{% endcall %}
    team_sync();
{% call steps.product(nu + nx, nu, nx, "dynamics(l, i)", "weighted(l, j)", "select(real(0.0), tall(i, j), i < %du)"|format(nu)) %}set_tall(i, j, sum);{% endcall %}
    team_sync();
    team_factor(1u, 1u);
    team_substitute();
{% call steps.each_entry(nu, nx) %}require_or(is_finite(solution(j, i)), {{ nu + 1 }}u);{% endcall %}
    team_sync();
    let code = fault();
{% call steps.each_entry(nu, nx) %}gain_set(i, j, select(real(0.0), solution(j, i), code == 0u));{% endcall %}
    if lane == 0u { info_set(i32(code)); }
{% endcall %}
