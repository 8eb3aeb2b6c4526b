{# LDLᵀ of a matrix that fits a team's registers. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/rows.wgsl" as rows %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{{ team.declare() }}
{{ pivoting.declare() }}
{% include "factor/pivot.wgsl" %}
{% include "factor/bunch_kaufman.wgsl" %}

{% call entry.main() %}
    var a: Rows;
{{ rows.load_mirrored(operands.a, "a", n) }}
    let state = ldlt_factor(&a);
{% for slot in slots %}
    {% for j in range(n if pivots else [(slot + 1) * plan.lanes, n]|min) %}
    if {{ j }} <= state.place[{{ slot }}] { a_set(u32(state.place[{{ slot }}]), {{ j }}u, a[{{ slot }}][{{ j }}]); }
    {% endfor %}
    if {{ team.row(slot) }} < {{ n }}u { piv_set({{ team.row(slot) }}, state.piv[{{ slot }}]); }
{% endfor %}
    if lane == 0u {
        info_set(i32(state.failed));
{% for kind in range(3) %}
        inertia_set({{ kind }}u, state.inertia[{{ kind }}]);
{% endfor %}
    }
{% endcall %}
