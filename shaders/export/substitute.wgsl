{# getrs and ldlt_solve, with the factors in a team's registers. #}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "export/team.wgsl" as exported %}
{{ exported.declare() }}
{{ pivoting.declare() }}
{% set blocks = op == "ldlt_solve" %}
{% set piv_width = 1 %}
{% set slots = range(plan.lane_rows)|list %}
{% include "factor/pivot.wgsl" %}
{% include "factor/block_pivot.wgsl" %}
{% include "factor/origin.wgsl" %}

var<private> pivots: array<i32, {{ n }}>;
fn piv_get(k: u32) -> i32 { return pivots[k]; }

{# Substitutes down the lower triangle of `a`, or up the upper one. #}
{% macro sweep(down, is_unit) %}
{% for k in (range(n) if down else range(n)|reverse) %}
    {% set top = k // plan.lanes %}
    {
    {% if not is_unit %}
        if lane == {{ k % plan.lanes }}u { x[{{ top }}] = over(x[{{ top }}], by{{ top }}); }
    {% endif %}
        let known = team_broadcast(x[{{ top }}], {{ k % plan.lanes }}u);
    {% for slot in (range(top, plan.lane_rows) if down else range(top + 1)) %}
        if {{ team.row(slot) }} {{ ">" if down else "<" }} {{ k }}u {{ "&& origin%d.partner != %du "|format(slot, k) if blocks else "" }}{
            x[{{ slot }}] = fma(-(*a)[{{ slot }}][{{ k }}], known, x[{{ slot }}]);
        }
    {% endfor %}
    }
{% endfor %}
{% endmacro %}

// Replaces `b` by the solution, from `a` and `piv` as the exported {{ "ldlt" if blocks else "getrf" }} leaves them. Returns 0; −1 if a pivot is out
// of range; k if the k-th {{ "row of D is in a block that is singular" if blocks else "diagonal entry of U is zero" }} or not finite; or {{ n + 1 }} if the solution is
// not finite. `b` then has no meaning.
fn {{ op }}(a: ptr<function, {{ exported.share(n, n) }}>, piv: ptr<function, array<{{ "i32" if blocks else "u32" }}, {{ plan.lane_rows }}>>, b: ptr<function, Column>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    let codes = Column({% for slot in slots %}clamp(real((*piv)[{{ slot }}]), {{ -n - 1 }}.0, {{ n }}.0), {% endfor %});
{{ team.publish("codes") }}
    pivots = array({% for k in range(n) %}i32({{ team.entry("codes", k) }}), {% endfor %});
    var x: Column;
    var diagonal: Column;
    var coupling: Column;
{% for slot in slots %}
    let origin{{ slot }} = trace(min({{ team.row(slot) }}, {{ n - 1 }}u));
    x[{{ slot }}] = team_gather(*b, origin{{ slot }}.source);
    {% for j in range([slot * plan.lanes - 1, 0]|max, [(slot + 1) * plan.lanes + 1, n]|min) %}
    if {{ team.row(slot) }} == {{ j }}u { diagonal[{{ slot }}] = (*a)[{{ slot }}][{{ j }}]; }
        {% if blocks %}
    if origin{{ slot }}.partner == {{ j }}u { coupling[{{ slot }}] = (*a)[{{ slot }}][{{ j }}]; }
        {% endif %}
    {% endfor %}
{% endfor %}
    var failed = 0u;
{% for slot in slots %}
    var pivot{{ slot }} = diagonal[{{ slot }}];
    {% if blocks %}
    let block{{ slot }} = inverse_row(pivot{{ slot }}, team_gather(diagonal, origin{{ slot }}.partner), coupling[{{ slot }}]);
    if origin{{ slot }}.partner != {{ team.row(slot) }} { pivot{{ slot }} = block{{ slot }}.determinant; }
    {% endif %}
    let by{{ slot }} = as_pivot(pivot{{ slot }});
    if {{ team.row(slot) }} < {{ n }}u && !is_usable(pivot{{ slot }}) { failed = earlier(failed, {{ team.row(slot) }} + 1u); }
{% endfor %}
{{ sweep(true, true) }}
{% if blocks %}
    let column = x;
    {% for slot in slots %}
    let paired{{ slot }} = through_block(block{{ slot }}, column[{{ slot }}], team_gather(column, origin{{ slot }}.partner));
    x[{{ slot }}] = select(paired{{ slot }}, over(column[{{ slot }}], by{{ slot }}), origin{{ slot }}.partner == {{ team.row(slot) }});
    {% endfor %}
{% endif %}
{{ sweep(false, blocks) }}
{% for slot in slots %}
    if {{ team.row(slot) }} < {{ n }}u && !is_finite(x[{{ slot }}]) { failed = earlier(failed, {{ n + 1 }}u); }
{% endfor %}
{% if blocks %}
    // Each entry goes back to the row that it came from.
    let sources = Column({% for slot in slots %}real(origin{{ slot }}.source), {% endfor %});
    var places = array<u32, {{ plan.lane_rows }}>();
{{ team.publish("sources") }}
    {% for i in range(n) %}
    {
        let source = u32({{ team.entry("sources", i) }});
       {% for slot in slots %} if source == {{ team.row(slot) }} { places[{{ slot }}] = {{ i }}u; }{% endfor %}

    }
    {% endfor %}
    *b = Column({% for slot in slots %}team_gather(x, places[{{ slot }}]), {% endfor %});
{% else %}
    *b = x;
{% endif %}
    return select(BAD_INDEX, i32(team_first(failed)), origin0.valid);
}
