{#
Reduces one segment of the `vectors`, or of an earlier pass's `partials`. Each of the team's rows takes `steps` runs of
four entries into four running totals, so the order depends on the segment's length alone. The shader `fold` declares:

    alias State                                          real, vec4<real> or vec4<u32>
    fn empty() -> State
    fn absorb(total: State, index: u32, …) -> State      with an element of each vector, at `index` in the segment
    fn combine(a: State, b: State) -> State
    fn moved(state: State, by: u32) -> State             if `indexed`: with `by` added to its index
    fn finish(total: State)                              if `is_last`: sets the outputs

A fold that `glances` has a cheaper way, which serves most rows:

    alias Glance                                         which starts as zero
    fn glance(seen: Glance, …) -> Glance
    fn settles(seen: array<Glance, 4>, total: ptr<function, State>) -> bool      whether it has set the row's total

Every pass has the scalars, as NAME_get(). A long segment takes a whole workgroup, with a row on each lane.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level1/segment.wgsl" as segment %}
{% set is_first = "partials" not in operands %}
{% set is_last = "partial" not in operands %}
{% include fold %}
{% if not plan.grouped %}
{{ team.declare() }}
{{ team.declare_reduction("team_total", "State", "combine") }}
{% endif %}

{% for name in vectors if is_first %}
{{ segment.declare_run(name) }}
{% else %}
fn partial_state(index: u32) -> State {
    let at = {{ "index" if whole else "min(index, params.length - 1u)" }};
    {% set width = operands.partials.width %}
    {% for word in range(0, words, width) %}
    let part{{ word }} = partials_load(at, {{ word }}u);
    {% endfor %}
    let state = State({% for word in range(words) %}part{{ word - word % width }}[{{ word % width }}], {% endfor %});
    return {{ "moved(state, at * params.span)" if indexed else "state" }};
}
{% endfor %}

{# Sets `totals[e]` to the caller's expression, for each element of a row's run in `step`. #}
{% macro take_run(totals, step) %}
    {
        let start = {{ segment.start("row", step) }};
    {% for name in vectors if is_first %}
        let {{ name }} = {{ name }}_run(start);
    {% endfor %}
    {% for e in range(4) %}
        {# A partial result is a whole access, so neighbouring rows take neighbouring ones. #}
        {% set index = "start + %du"|format(e) if is_first else "row + %du"|format((4 * step + e) * rows) %}
        {% set total = "%s[%d]"|format(totals, e) %}
        {% set elements %}{% for name in vectors %}{{ name }}[{{ e }}], {% endfor %}{% endset %}
        let next{{ e }} = {{ caller(total, index, elements) }};
        if {{ "true" if whole else index ~ " < params.length" }} { {{ total }} = next{{ e }}; }
    {% endfor %}
    }
{% endmacro %}

fn row_total(row: u32) -> State {
    var totals = array(empty(), empty(), empty(), empty());
{% if glances and is_first %}
    var seen = array<Glance, 4>();
    {% for step in range(steps) %}
{% call(total, index, elements) take_run("seen", step) %}glance({{ total }}, {{ elements }}){% endcall %}
    {% endfor %}
    var settled = empty();
    if settles(seen, &settled) { return settled; }
    for (var step = 0u; step < {{ steps }}u; step++) {
{% call(total, index, elements) take_run("totals", "step") %}absorb({{ total }}, {{ index }}, {{ elements }}){% endcall %}
    }
{% else %}
    {% for step in range(steps) %}
{% call(total, index, elements) take_run("totals", step) %}
{{ "absorb(%s, %s, %s)"|format(total, index, elements) if is_first else "combine(%s, partial_state(%s))"|format(total, index) }}
{% endcall %}
    {% endfor %}
{% endif %}
    return combine(combine(totals[0], totals[2]), combine(totals[1], totals[3]));
}

{% if plan.grouped %}
var<workgroup> lane_totals: array<State, {{ rows }}>;

{% macro pairwise(first, count, apart) -%}
{{ "lane_totals[lane + %du]"|format(first) if count == 1
    else "combine(%s, %s)"|format(pairwise(first, count // 2, 2 * apart), pairwise(first + apart, count // 2, 2 * apart)) }}
{%- endmacro %}
{% endif %}

{% call entry.main() %}
{% if plan.grouped %}
    lane_totals[lane] = row_total(lane);
    {% for count, apart in [[rows // 16, 16], [16, 1]] %}
    workgroupBarrier();
    if lane < {{ apart }}u { lane_totals[lane] = {{ pairwise(0, count, apart) }}; }
    {% endfor %}
{% else %}
    var totals: array<State, {{ plan.lane_rows }}>;
    {% for slot in range(plan.lane_rows) %}
    totals[{{ slot }}] = row_total({{ team.row(slot) }});
    {% endfor %}
    let total = team_total(totals);
{% endif %}
    if lane == 0u {
        {{ "let total = lane_totals[0];" if plan.grouped else "" }}
{% for word in range(words) if not is_last %}
        partial_set({{ word }}u, total{{ "[%d]"|format(word) if words > 1 else "" }});
{% else %}
        finish(total);
{% endfor %}
    }
{% endcall %}
