{# A damped Gauss–Newton step. `tall` becomes [J, r]ᵀJ, from `height` rows at a time, with the columns brought to unit scale. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "workspace/solve.wgsl" as solve %}
{{ solve.declare_factor(n, n + 1) }}
{{ solve.declare_substitute(n, 1) }}

// Rows past the last are zeros.
fn padded(row: u32, value: real) -> real { return select(real(0.0), value, row < params.m); }
{% call steps.declare_input("jacobian", height, n, "padded(k + i, jacobian_get(min(k + i, params.m - 1u), j))") %}set_panel(i, j, value * scale(j));{% endcall %}
{% call steps.declare_input("residual", height, 1, "padded(k + i, residual_get(min(k + i, params.m - 1u)))") %}set_panel(i, {{ n }}u, value * scale({{ n }}u));{% endcall %}

{% call entry.main() %}
    let damping = damping_get();
    fetch_jacobian(0u);
    fetch_residual(0u);
{% call steps.each(n, 1) %}
        var largest = {{ "real(0.0)" if relative else "sqrt(abs(damping))" }};
    {% call steps.in_order("params.m") %}largest = max(largest, abs(jacobian_get(l, item)));{% endcall %}
        set_scale(item, unit_scale(largest));
{% endcall %}
    if lane == {{ n % plan.lanes }}u {
        var largest = real(0.0);
    {% call steps.in_order("params.m") %}largest = max(largest, abs(residual_get(l)));{% endcall %}
        set_scale({{ n }}u, unit_scale(largest));
    }
    team_clear_faults();

    for (var row = 0u; row < params.m; row += {{ height }}u) {
        place_jacobian(row);
        place_residual(row);
        if row + {{ height }}u < params.m {
            fetch_jacobian(row + {{ height }}u);
            fetch_residual(row + {{ height }}u);
        }
        team_sync();
{% call steps.product(n + 1, n, height, "panel(l, i)", "panel(l, j)", "select(tall(i, j), real(0.0), row == 0u)", true) %}set_tall(i, j, sum);{% endcall %}
        team_sync();
    }
{% call steps.each(n) %}
        let diagonal = tall(item, item);
        set_tall(item, item, fma({{ "damping, diagonal" if relative else "damping * scale(item), scale(item)" }}, diagonal));
{% endcall %}
    team_sync();
    team_factor(1u, 1u);
    team_substitute();

    let unscale = unit_scale(scale({{ n }}u));
{% call steps.each(n) %}
        set_panel(0u, item, solution(0u, item) * (scale(item) * unscale));
        require_or(is_finite(panel(0u, item)), {{ n + 1 }}u);
{% endcall %}
    team_sync();
    let code = fault();
{% call steps.each(n) %}step_set(item, select(real(0.0), panel(0u, item), code == 0u));{% endcall %}
    if lane == 0u { info_set(i32(code)); }
{% endcall %}
