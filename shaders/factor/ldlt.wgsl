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
{{ rows.store_lower(operands.a, "a", n, places="state.place" if pivots else none) }}
{% for slot in slots %}
    if {{ team.row(slot) }} < {{ n }}u { piv_set({{ team.row(slot) }}, state.piv[{{ slot }}]); }
{% endfor %}
    if lane == 0u {
        info_set(i32(failure(state)));
{% for kind in range(3) %}
        inertia_set({{ kind }}u, unpack_inertia(state.counts)[{{ kind }}]);
{% endfor %}
    }
{% endcall %}
