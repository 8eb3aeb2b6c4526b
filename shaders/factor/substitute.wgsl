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
{# Longer texts than this would compile too slowly. #}
{% set unrolled = n <= 16 or (n <= 64 and n * columns <= 128) %}
{# Both sweeps then share the loads of the blocks on the diagonal. #}
{% set is_whole = n <= 64 and not mirrored and "absent" not in [lower, upper] %}
const N = {{ n }}u;
const LAST = {{ [n - 1, 0]|max }}u;
const NOT_FINITE = {{ n + 1 }}i;
{% set piv_width = operands.piv.width if "piv" in operands else 0 %}
{% include "factor/origin.wgsl" %}

{% set runs = namespace(down=1, up=1) %}
{% if unrolled or plan.lanes % operands.a.width == 0 %}
    {% set runs.down = operands.a.width if operands.a.unit == 1 else 1 %}
    {% set runs.up = operands.a.width if operands.a.unit == (0 if mirrored else 1) else 1 %}
{% endif %}

{# Reads the run from column `first` on in each of a lane's rows that meet the factor there. `k` counts runs. #}
{% macro read_runs(down, k, first, name) %}
{% set run = runs.down if down else runs.up %}
{% for slot in (range(k * run // plan.lanes, plan.lane_rows) if down else range((k * run + run - 1) // plan.lanes + 1)) %}
    {# Reading the diagonal again in place of the other triangle saves its bandwidth, with no branch. #}
    {% set own = "min(%s, LAST)"|format(team.row(slot)) %}
    {% set i = own if operands.a.stage or is_whole else "max(%s, %s)"|format(own, first) if down else "min(%s, %s + %du)"|format(own, first, run - 1) %}
    {% set at = first ~ ", " ~ i if mirrored and not down else i ~ ", " ~ first %}
    let {{ name }}_{{ slot }} = {{ ("a_load(%s)" if run > 1 else "array(a_get(%s))")|format(at) }};
{% endfor %}
{% endmacro %}

{% macro read_factor(down) %}
{% set run = runs.down if down else runs.up %}
{% for k in (range(n // run) if down else range(n // run)|reverse) %}
{{ read_runs(down, k, "%du"|format(k * run), ("lower%d" if down else "upper%d")|format(k)) }}
{% endfor %}
{% endmacro %}
{# Loads that are issued together share their cache lines, and wait for memory only once. #}
{% set ahead = unrolled and not operands.a.stage %}

alias Entries = array<real, {{ [columns, 1]|max }}>;
alias Sides = array<Entries, {{ plan.lane_rows }}>;

{# The slots whose rows come no earlier in the sweep than those of slot `top`. #}
{% macro reached(down, top) %}
{% for slot in (range(top, plan.lane_rows) if down else range(top + 1)) %}{{ caller(slot) }}{% endfor %}
{% endmacro %}

{% for down, diagonal in [[true, lower], [false, upper]] if diagonal != "absent" %}{% for top in slots %}
// Row k, which is in slot {{ top }}, leaves the rows that come later. The factor's entries in their column k are given.
fn {{ "down" if down else "up" }}_from_{{ top }}(x: ptr<function, Sides>, k: u32, {% call(slot) reached(down, top) %}entry{{ slot }}: real, {% endcall %}
    {{- "by: Pivot, " if diagonal == "non-unit" else "" }}{{ "partners: Keys" if blocks else "" }}) {
    let own = array(Entries({% for j in range([columns, 1]|max) %}
        {{ ("over((*x)[%d][%d], by)" if diagonal == "non-unit" else "(*x)[%d][%d]")|format(top, j) }},{% endfor %}));
{{ pivoting.offer("own", "k", range(columns), [0]) }}
    {% for j in range(columns) %}
    let known{{ j }} = {{ pivoting.offered("own", "k", j, [0]) }};
        {% call(slot) reached(down, top) %}
        {% set reduced = "true" if slot != top else "(%s %s k)"|format(team.row(slot), ">" if down else "<") %}
    (*x)[{{ slot }}][{{ j }}] = select((*x)[{{ slot }}][{{ j }}], fma(-entry{{ slot }}, known{{ j }}, (*x)[{{ slot }}][{{ j }}]),
        {{ reduced }} {{ "& (partners[%d] != k)"|format(slot) if blocks else "" }});
        {% endcall %}
    {% endfor %}
}
{% endfor %}{% endfor %}

{# Substitutes down the lower factor, or up the upper one. #}
{% macro sweep(down, diagonal) %}
{% set run = runs.down if down else runs.up %}
{{ read_factor(false) if ahead and not down else "" }}
{% call(window) steps.each(n // run, 1 if unrolled else plan.lanes // run, descending=not down) %}
        let first = k * {{ run }}u;
    {% set stored = ("lower%d" if down else "upper%d")|format(window[0]) %}
{{ read_runs(down, window[0], "first", stored) if not ahead else "" }}
    {% for e in (range(run) if down else range(run)|reverse) %}
        {% set top = (window[0] * run + e) // plan.lanes %}
        {{ "down" if down else "up" }}_from_{{ top }}(&x, first + {{ e }}u, {% call(slot) reached(down, top) %}{{ stored }}_{{ slot }}[{{ e }}], {% endcall %}
            {{- "by%d, "|format(top) if diagonal == "non-unit" else "" }}{{ "partners" if blocks else "" }});
    {% endfor %}
{% endcall %}
{% if diagonal == "non-unit" %}
    {% for slot in slots %}{% for j in range(columns) %}
    x[{{ slot }}][{{ j }}] = over(x[{{ slot }}][{{ j }}], by{{ slot }});
    {% endfor %}{% endfor %}
{% endif %}
{% endmacro %}

{% call entry.main(early=read_factor(true) if ahead and lower != "absent" else "") %}
    var x: Sides;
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
{% if blocks %}
    let partners = Keys({% for slot in slots %}origin{{ slot }}.partner, {% endfor %});
{% endif %}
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
