{#
Reduces one segment of the `vectors`, or of an earlier pass's `partials`. Each of the team's rows takes `steps` runs of
four entries into four running totals, so the order depends on the segment's length alone. The shader `fold` declares:

    alias State                                          real, vec4<real> or vec4<u32>
    fn empty() -> State
    fn absorb(total: State, index: u32, …) -> State      with an element of each vector, at `index` in the segment
    fn combine(a: State, b: State) -> State
    fn moved(state: State, by: u32) -> State             if `indexed`: with `by` added to its index
    fn finish(total: State)                              if `is_last`: sets the outputs

Every pass has the scalars, as NAME_get().
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level1/segment.wgsl" as segment %}
{% set is_first = "partials" not in operands %}
{% set is_last = "partial" not in operands %}
{{ team.declare() }}
{% include fold %}
{{ team.declare_reduction("team_total", "State", "combine") }}

{% for name in vectors if is_first %}
{{ segment.declare_run(name) }}
{% else %}
fn partial_state(index: u32) -> State {
    let at = min(index, params.length - 1u);
    let state = State({% for word in range(words) %}partials_get(at, {{ word }}u), {% endfor %});
    return {{ "moved(state, at * params.span)" if indexed else "state" }};
}
{% endfor %}

fn row_total(row: u32) -> State {
    var totals = array(empty(), empty(), empty(), empty());
{% for step in range(steps) %}
    {
        let start = {{ segment.start("row", step) }};
    {% for name in vectors if is_first %}
        let {{ name }} = {{ name }}_run(start);
    {% endfor %}
    {% for e in range(4) %}
        {% if is_first %}
        let next{{ e }} = absorb(totals[{{ e }}], start + {{ e }}u, {% for name in vectors %}{{ name }}[{{ e }}], {% endfor %});
        {% else %}
        let next{{ e }} = combine(totals[{{ e }}], partial_state(start + {{ e }}u));
        {% endif %}
        totals[{{ e }}] = select(totals[{{ e }}], next{{ e }}, start + {{ e }}u < params.length);
    {% endfor %}
    }
{% endfor %}
    return combine(combine(totals[0], totals[2]), combine(totals[1], totals[3]));
}

{% call entry.main() %}
    var totals: array<State, {{ plan.lane_rows }}>;
{% for slot in range(plan.lane_rows) %}
    totals[{{ slot }}] = row_total({{ team.row(slot) }});
{% endfor %}
    let total = team_total(totals);
    if lane == 0u {
{% for word in range(words) if not is_last %}
        partial_set({{ word }}u, total{{ "[%d]"|format(word) if words > 1 else "" }});
{% else %}
        finish(total);
{% endfor %}
    }
{% endcall %}
