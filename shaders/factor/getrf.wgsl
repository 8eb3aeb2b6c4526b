{#
Eliminates a matrix in registers, for the `job`: "factor", which also solves for `b` if it is there; "panel", which
factors columns of a larger matrix from its row `params.first` on; "invert"; or "determinant".
#}
{% include "common/kernel.wgsl" %}
{% import "common/coalesce.wgsl" as coalesce %}
{% import "common/entry.wgsl" as entry %}
{% import "common/rows.wgsl" as rows %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "factor/lu_solve.wgsl" as lu %}
{% import "factor/steps.wgsl" as steps %}
{{ team.declare() }}
{{ pivoting.declare() }}
{{ coalesce.declare(operands.a, n) }}
{% include "factor/pivot.wgsl" %}
{% if job == "determinant" %}
{% include "factor/determinant.wgsl" %}
{% endif %}
{% include "factor/lu.wgsl" %}
{% if job == "invert" or "b" in operands %}
{{ lu.declare() }}
{% endif %}
{% set carried = one_column|default(false) %}
{% set slots = range(plan.lane_rows)|list %}

{% if job == "invert" %}
{% call(j) steps.declare_tails("scale_from", [["by", "Pivots"], ["largest", "ptr<function, Column>"]], 0, n) %}
    {% for slot in slots %}
    (*a)[{{ slot }}][{{ j }}] = ((*a)[{{ slot }}][{{ j }}] * by[{{ slot }}].scaled.inverse) * by[{{ slot }}].scale;
    (*largest)[{{ slot }}] = with_high_bits(0.0, max(high_bits((*largest)[{{ slot }}]), size_bits((*a)[{{ slot }}][{{ j }}])));
    {% endfor %}
{% endcall %}

{{ coalesce.declare(operands.result, n, permuted=true) }}
{% endif %}

{% call entry.main() %}
    let height = {{ "params.height" if job == "panel" else "%du"|format(n) }};
    let first = {{ "params.first" if job == "panel" else "0u" }};
    let last_row = max(height, 1u) - 1u;
    var a: Rows;
{% for slot in slots %}
{{ coalesce.load(operands.a, "a", slot, n, "last_row") }}
{% endfor %}
{% if "orders" in operands %}
    let order = orders_get();
{{ rows.pad_with_identity("a", n, "order") }}
{% endif %}
{% set column_of_b %}Column({% for slot in slots %}b_get(min({{ team.row(slot) }}, last_row), {{ "0u" if carried else "j" }}), {% endfor %}){% endset %}
    let state = eliminate(&a, height{{ ", " ~ column_of_b if carried else "" }});
    var info = i32(select(0u, first + failure(state), failure(state) != 0u));
    var finite = true;
{% if job == "invert" or "b" in operands %}
    let by = pivots_of(state);
{% endif %}

{% if job == "determinant" %}
    if lane == 0u { finite = store_determinant(state.determinant); }
{% elif job == "invert" %}
    {% if "orders" in operands %}
    if order > {{ n }}u { info = BAD_INDEX; }
    {% endif %}
    var largest: Column;
    scale_from_0(&a, by, &largest);
    finite = all_finite(largest, state.place);
    let nan = not_a_number();
    let spoiled = info != 0 || !finite;
    // The exchanges of rows come back as exchanges of columns.
    let owners = Column({% for slot in slots %}as_carrier(state.chosen[{{ slot }}]), {% endfor %});
    {% call(first, size) coalesce.each_piece(operands.result, n) %}
    {
        {% if size == 1 %}
        let column = {{ lu.owner(first) }};
        {% else %}
        let k = {{ first }}u + lane % {{ size }}u;
        let column = {{ "select(row_in(team_gather(owners, min(k, %du))), k, k >= %du)"|format(n - 1, n) }};
        {% endif %}
        {% for slot in slots %}
        result_store_piece{{ size }}({% call(j) coalesce.piece(operands.result, first, size, n) %}select(a[{{ slot }}][{{ j }}], nan, spoiled){% endcall %}, u32(state.place[{{ slot }}]), height, column);
        {% endfor %}
    }
    {% endcall %}
{% else %}
    {% for slot in slots %}
{% call(j) coalesce.store(operands.a, n, "u32(state.place[%d])"|format(slot), "height") %}a[{{ slot }}][{{ j }}]{% endcall %}
    if u32(state.place[{{ slot }}]) < {{ n }}u { piv_set(u32(state.place[{{ slot }}]), first + place_in(state.keys[{{ slot }}])); }
    {% endfor %}
{% endif %}

{% if "b" in operands %}
    {{ "" if one_column else "for (var j = 0u; j < params.columns; j++)" }} {
        {{ "let j = 0u;" if one_column else "" }}
        var x = {{ "state.carried" if carried else column_of_b }};
{{ lu.solve(carried) }}
    {% for slot in slots %}
        if info == 0 && {{ team.row(slot) }} < height { b_set(u32(state.place[{{ slot }}]), j, x[{{ slot }}]); }
    {% endfor %}
    }
{% endif %}
    if info == 0 && !finite { info = {{ n + 1 }}; }
    if lane == 0u {{ "&& info_get() == 0" if job == "panel" else "" }} { info_set(info); }
{% endcall %}
