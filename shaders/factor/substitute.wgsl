{#
Solves for `columns` right-hand sides, held in a team's registers, from the factors in `a`.

`lower` and `upper` are "unit", "non-unit" or "absent". With `mirrored`, the upper factor is the transpose of the lower.
The exchanges in `piv` apply before if `permutes_before`, and are undone after if `permutes_after`. With `blocks`, the
block diagonal of LDLᵀ lies between the factors. If `continues`, `info` already tells whether the factors can be used.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "factor/steps.wgsl" as steps %}
{{ team.declare() }}
{{ pivoting.declare() }}
{% include "factor/pivot.wgsl" %}
{% set slots = range(plan.lane_rows)|list %}
const N = {{ n }}u;
const LAST = {{ [n - 1, 0]|max }}u;
const NOT_FINITE = {{ n + 1 }}i;

// What the exchanges say about row i: the row that they bring there, and the other row of its 2×2 block, or else i.
struct Origin {
    source: u32,
    partner: u32,
    valid: bool,
}

fn trace(i: u32) -> Origin {
    var origin = Origin(i, i, true);
{% if "piv" in operands %}
    var in_block = false;
    {% call(window) steps.each(n, 1 if n <= 64 else n, descending=true) %}
        var other = u32(piv_get(k));
        {% if blocks %}
        // Going backwards, a block's second row comes first, and it alone is exchanged.
        let opens = !in_block && piv_get(k) < 0;
        origin.valid &= !opens || (k > 0u && piv_get(max(k, 1u) - 1u) == piv_get(k));
        origin.partner = select(select(origin.partner, k + 1u, in_block && i == k), max(k, 1u) - 1u, opens && i == k);
        other = select(select(other, k, in_block), ~other, opens);
        in_block = opens;
        {% endif %}
        origin.valid &= other < N;
        origin.source = select(select(origin.source, k, origin.source == other), other, origin.source == k);
    {% endcall %}
    origin.source = min(origin.source, LAST);
{% endif %}
    return origin;
}

{# Substitutes down the lower factor, or up the upper one. A lane reads its rows of the factor by whole runs. #}
{% macro sweep(down, diagonal) %}
{% set flipped = mirrored and not down %}
{% set run = operands.a.width if operands.a.unit == (0 if flipped else 1) else 1 %}
{% call(window) steps.each(n // run, 1 if n <= 64 else plan.lanes // run, descending=not down) %}
        let first = k * {{ run }}u;
    {% for slot in (range(window[0] * run // plan.lanes, plan.lane_rows) if down else range((window[0] * run + run - 1) // plan.lanes + 1)) %}
        {# Reading the diagonal again in place of the other triangle saves its bandwidth, with no branch. #}
        {% set own = "i%d"|format(slot) %}
        {% set i = own if operands.a.stage or lab == 1 else "max(%s, first)"|format(own) if down else "min(%s, first + %du)"|format(own, run - 1) %}
        {% set at = "first, " ~ i if flipped else i ~ ", first" %}
        let stored{{ slot }} = {{ ("a_load(%s)" if run > 1 else "array(a_get(%s))")|format(at) }};
    {% endfor %}
    {% for e in (range(run) if down else range(run)|reverse) %}
        {% set top = (window[0] * run + e) // plan.lanes %}
        {% set reached = range(top, plan.lane_rows) if down else range(top + 1) %}
        {
            let k = first + {{ e }}u;
            let own = array(array<real, {{ [columns, 1]|max }}>({% for j in range([columns, 1]|max) %}
                {{ "over(x[%d][%d], by%d)"|format(top, j, top) if diagonal == "non-unit" else "x[%d][%d]"|format(top, j) }},{% endfor %}));
{{ pivoting.offer("own", "k", range(columns), [0]) }}
        {% for j in range(columns) %}
            let known{{ j }} = {{ pivoting.offered("own", "k", j, [0]) }};
            {% for slot in reached %}
            {% set reduced = "true" if slot != top else "(%s %s k)"|format(team.row(slot), ">" if down else "<") %}
            x[{{ slot }}][{{ j }}] = select(x[{{ slot }}][{{ j }}], fma(-stored{{ slot }}[{{ e }}], known{{ j }}, x[{{ slot }}][{{ j }}]),
                {{ reduced }} {{ "& (origin%d.partner != k)"|format(slot) if blocks else "" }});
            {% endfor %}
        {% endfor %}
        }
    {% endfor %}
{% endcall %}
{% if diagonal == "non-unit" %}
    {% for slot in slots %}{% for j in range(columns) %}
    x[{{ slot }}][{{ j }}] = over(x[{{ slot }}][{{ j }}], by{{ slot }});
    {% endfor %}{% endfor %}
{% endif %}
{% endmacro %}

{% call entry.main() %}
    var x: array<array<real, {{ [columns, 1]|max }}>, {{ plan.lane_rows }}>;
    var failed = 0u;
{% for slot in slots %}
    let i{{ slot }} = min({{ team.row(slot) }}, LAST);
    let origin{{ slot }} = trace(i{{ slot }});
    {% for j in range(columns) %}
    x[{{ slot }}][{{ j }}] = b_get({{ ("origin%d.source" if permutes_before else "i%d")|format(slot) }}, {{ j }}u);
    {% endfor %}
    var pivot{{ slot }} = a_get(i{{ slot }}, i{{ slot }});
    {% if blocks %}
    let block{{ slot }} = block_row(i{{ slot }}, origin{{ slot }}.partner);
    if origin{{ slot }}.partner != i{{ slot }} { pivot{{ slot }} = block{{ slot }}.determinant; }
    {% endif %}
    let by{{ slot }} = as_pivot(pivot{{ slot }});
    if {{ team.row(slot) }} < N && !is_usable(pivot{{ slot }}) { failed = earlier(failed, i{{ slot }} + 1u); }
{% endfor %}
{% if continues %}
    // Teams with other columns of this problem may have stored NOT_FINITE already.
    let info = select(info_get(), 0, info_get() == NOT_FINITE);
{% else %}
    let info = select(BAD_INDEX, i32(team_first(failed)), origin0.valid);
{% endif %}

{% if lower != "absent" %}
{{ sweep(true, lower) }}
{% endif %}
{% for j in range(columns) if blocks %}
    {
        let column = Column({% for slot in slots %}x[{{ slot }}][{{ j }}], {% endfor %});
    {% for slot in slots %}
        let other{{ slot }} = team_gather(column, origin{{ slot }}.partner);
        let paired{{ slot }} = through_block(block{{ slot }}, column[{{ slot }}], other{{ slot }});
        x[{{ slot }}][{{ j }}] = select(paired{{ slot }}, over(column[{{ slot }}], by{{ slot }}), origin{{ slot }}.partner == i{{ slot }});
    {% endfor %}
    }
{% endfor %}
{% if upper != "absent" %}
{{ sweep(false, upper) }}
{% endif %}

    var finite = true;
{% for slot in slots %}
    if info == 0 && {{ team.row(slot) }} < N {
    {% for j in range(columns) %}
        finite &= is_finite(x[{{ slot }}][{{ j }}]);
        b_set({{ ("origin%d.source" if permutes_after else "i%d")|format(slot) }}, {{ j }}u, x[{{ slot }}][{{ j }}]);
    {% endfor %}
    }
{% endfor %}
    finite = team_max(u32(!finite)) == 0u;
    if lane == 0u {{ "&& !finite" if continues else "" }} { info_set(select(NOT_FINITE, info, finite)); }
{% endcall %}
{% if blocks %}
{% include "factor/block_pivot.wgsl" %}
{% endif %}
