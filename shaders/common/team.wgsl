{#
The team primitives: the only code that knows the tier. Row i of a problem lives on lane `i % plan.lanes`, in that
lane's slot `i // plan.lanes`. Every lane of the workgroup must reach each primitive.
#}

{# Put this once at module scope. #}
{% macro declare() %}
// One value for each of a lane's rows.
alias Column = array<real, {{ plan.lane_rows }}>;
{% if plan.tier == "subgroup" %}
var<private> first_in_subgroup: u32;
{% elif plan.tier == "workgroup" %}
// Exchanges take turns between two areas, so one barrier each is enough: no lane can be two exchanges ahead.
var<workgroup> exchange: array<array<array<real, {{ plan.exchange }}>, {{ plan.teams }}>, 2>;
var<private> turn: u32;
{% endif %}

// The `value` of lane `owner`, on every lane of the team.
fn team_broadcast(value: real, owner: u32) -> real {
{% if plan.tier == "thread" %}
    return value;
{% elif plan.tier == "subgroup" or plan.lanes <= plan.subgroup %}
    return {{ shuffle("value", "owner") }};
{% else %}
    turn ^= 1u;
    if lane == owner { exchange[turn][team][0] = value; }
    workgroupBarrier();
    return exchange[turn][team][0];
{% endif %}
}
{% endmacro %}

{# The `value` of the team's lane `source`, which lies in this lane's subgroup. #}
{% macro shuffle(value, source) %}
subgroupShuffle({{ value }}, {{ "first_in_subgroup + %s"|format(source) if plan.tier == "subgroup" else "(thread - lane + %s) %% %du"|format(source, plan.subgroup) }})
{%- endmacro %}

{# The row in this lane's `slot`. It may be past the last row. #}
{% macro row(slot) %}(lane + {{ slot * plan.lanes }}u){% endmacro %}

{# Offers the rows of a Column, from row `start` on, to `entry`. The offer stands until the next primitive. #}
{% macro publish(column, start=0) %}
{% if plan.tier == "workgroup" %}
    turn ^= 1u;
    {% for slot in range(start // plan.lanes, plan.lane_rows) %}
    if {{ row(slot) }} < {{ plan.rows }}u { exchange[turn][team][{{ row(slot) }}] = {{ column }}[{{ slot }}]; }
    {% endfor %}
    workgroupBarrier();
{% endif %}
{% endmacro %}

{# Row `i` of the published column, on every lane. #}
{% macro entry(column, i) %}
{%- if plan.tier == "workgroup" -%}
exchange[turn][team][{{ i }}]
{%- elif plan.tier == "subgroup" -%}
subgroupShuffle({{ column }}[{{ i // plan.lanes }}], first_in_subgroup + {{ i % plan.lanes }}u)
{%- else -%}
{{ column }}[{{ i }}]
{%- endif -%}
{% endmacro %}

{# The published row whose number differs from that in `slot` by the bit `half`. The number of rows is a power of two. #}
{% macro partner(column, slot, half) %}
{%- if plan.tier == "workgroup" -%}
exchange[turn][team][({{ row(slot) }} ^ {{ half }}u) % {{ plan.rows }}u]
{%- elif half < plan.lanes -%}
subgroupShuffleXor({{ column }}[{{ slot }}], {{ half }}u)
{%- else -%}
{{ column }}[{{ slot }} ^ {{ half // plan.lanes }}]
{%- endif -%}
{% endmacro %}

{#
Declares `fn NAME(values: array<TYPE, plan.lane_rows>) -> TYPE`, which gives every lane the rows' values folded by the
WGSL function `combine`. The number of rows is a power of two. Row i meets row i + half for each smaller power in turn,
so the tree depends on the number of rows alone.
#}
{% macro declare_reduction(name, type, combine) %}
{% set in_memory = plan.tier == "workgroup" %}
{% set lanes = 1 if in_memory else plan.lanes %}
{% if in_memory %}
var<workgroup> {{ name }}_rows: array<array<{{ type }}, {{ plan.rows }}>, {{ plan.teams }}>;
{% endif %}
fn {{ name }}(values: array<{{ type }}, {{ plan.lane_rows }}>) -> {{ type }} {
{% if in_memory %}
    {% for slot in range(plan.lane_rows) %}
    if {{ row(slot) }} < {{ plan.rows }}u { {{ name }}_rows[team][{{ row(slot) }}] = values[{{ slot }}]; }
    {% endfor %}
    workgroupBarrier();
    var partial = {{ name }}_rows[team];
    workgroupBarrier();
{% else %}
    var partial = values;
{% endif %}
{% for half in [256, 128, 64, 32, 16, 8, 4, 2, 1] if half < plan.rows %}
    {% for slot in range([half // lanes, 1]|max) %}
    {
        let other = {{ "partial[%d]"|format(slot + half // lanes) if half >= lanes else "subgroupShuffleXor(partial[0], %du)"|format(half) }};
        partial[{{ slot }}] = {{ combine }}(partial[{{ slot }}], other);
    }
    {% endfor %}
{% endfor %}
    return {{ "subgroupShuffle(partial[0], first_in_subgroup)" if plan.tier == "subgroup" else "partial[0]" }};
}
{% endmacro %}
