{# Riccati's backward pass over the knots from `params.first` to `params.last`, counted from the end. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "workspace/solve.wgsl" as solve %}
{#
With F = [B, A], `tall` becomes [R, ·; Sᵀ, Q; rᵀ, qᵀ] + [PF, p]ᵀF. Factoring its first nu columns leaves Y = L⁻¹[G, g]
in the rows below, and the rest less YᵀY is the next P and p. `weighted` is [PF, p].
#}
{% set both = nu + nx %}
{{ solve.declare_factor(nu, both + 1) }}
{{ solve.declare_substitute(nu, nx + 1) }}

{% call steps.declare_input("a", nx, nx, "a_get(k, i, j)") %}set_dynamics(i, {{ nu }}u + j, value);{% endcall %}
{% call steps.declare_input("b", nx, nu, "b_get(k, i, j)") %}set_dynamics(i, j, value);{% endcall %}
{% call steps.declare_input("qq", nx, nx, "qq_get(k, i, min(i, j))") %}set_tall({{ nu }}u + i, {{ nu }}u + j, value);{% endcall %}
{% call steps.declare_input("rr", nu, nu, "rr_get(k, i, min(i, j))") %}set_tall(i, j, value + select(real(0.0), shift, i == j));{% endcall %}
{% call steps.declare_input("s", nu, nx, "s_get(k, i, j)") %}set_tall({{ nu }}u + j, i, value);{% endcall %}
{% call steps.declare_input("q", 1, nx, "q_get(k, j)") %}set_tall({{ both }}u, {{ nu }}u + j, value);{% endcall %}
{% call steps.declare_input("r", 1, nu, "r_get(k, j)") %}set_tall({{ both }}u, j, value);{% endcall %}
{% set inputs = ["a", "b", "qq", "rr", "s", "q", "r"] %}
var<private> shift: real;

// Faults count knots from the end, so that the lowest is the first to happen.
fn fault_at(k: u32) -> u32 { return params.knots + 1u - k; }

fn store_cost_to_go(k: u32) {
    var finite = true;
{% call steps.each_entry(nx, nx) %}
        finite &= is_finite(hessian(i, j));
        pp_set(k, i, j, hessian(i, j));
{% endcall %}
{% call steps.each(nx) %}
        finite &= is_finite(weighted(item, {{ both }}u));
        p_set(k, item, weighted(item, {{ both }}u));
{% endcall %}
    require_or(finite, fault_at(k));
}

fn store_gains(k: u32) {
    var finite = true;
{% call steps.each_entry(nu, nx + 1) %}
        let gain = solution(j, i);
        finite &= is_finite(gain);
        if j < {{ nx }}u { gain_set(k, i, j, gain); } else { feedforward_set(k, i, gain); }
{% endcall %}
    require_or(finite, fault_at(k));
}

{% call entry.main() %}
    shift = shift_get();
    let fresh = params.first == 0u;
    if !fresh { live &= info_get() == 0; }
    team_clear_faults();
    let start = params.knots - params.first;
    if start > 0u { {% for name in inputs %}fetch_{{ name }}(start - 1u); {% endfor %} }
{% call steps.each_entry(nx, nx) %}
        if fresh { set_hessian(i, j, qq_get(start, max(i, j), min(i, j))); } else { set_hessian(i, j, pp_get(start, i, j)); }
{% endcall %}
{% call steps.each(nx) %}
        set_weighted(item, {{ both }}u, select(p_get(start, item), q_get(start, item), fresh));
{% endcall %}
    // Each lane stores the entries that it has just set.
    store_cost_to_go(start);

    for (var done = params.first; done < params.last; done++) {
        let k = params.knots - 1u - done;
        {% for name in inputs %}place_{{ name }}(k); {% endfor %}
        {% for name in inputs %}fetch_{{ name }}(max(k, 1u) - 1u); {% endfor %}
        team_sync();
{% call steps.product(nx, both, nx, "hessian(i, l)", "dynamics(l, j)") %}set_weighted(i, j, sum);{% endcall %}
        team_sync();
{% call steps.product(both + 1, both, nx, "weighted(l, i)", "dynamics(l, j)", "tall(i, j)", true) %}set_tall(i, j, sum);{% endcall %}
        team_sync();
        team_factor(fault_at(k), 0u);
{% call steps.product(nx + 1, nx, nu, "-tall(%du + i, l)"|format(nu), "tall(%du + j, l)"|format(nu), "tall(%du + i, %du + j)"|format(nu, nu), true) %}
            if i < {{ nx }}u { set_hessian(i, j, sum); set_hessian(j, i, sum); } else { set_weighted(j, {{ both }}u, sum); }
{% endcall %}
        team_sync();
        store_cost_to_go(k);
        team_substitute();
        store_gains(k);
        team_sync();
    }
    team_sync();
    if lane == 0u { info_set(select(i32(params.knots + 2u - fault()), 0, fault() == 0u)); }
{% endcall %}
