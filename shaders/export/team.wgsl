{# What the entry point of an op's kernel does for its team, for a function that another kernel calls. #}
{% import "common/team.wgsl" as team %}

{% macro declare() %}
{% if plan.tier == "thread" %}
const lane = 0u;
{% else %}
var<private> lane: u32; // within the team
var<private> team: u32; // within the workgroup
{% endif %}
{{ team.declare() }}
{% endmacro %}

{# The function's last parameter. #}
{% macro index() %}{{ "" if plan.tier == "thread" else ", index: u32" }}{% endmacro %}

{# The function's first statements. #}
{% macro join() %}
{% if plan.tier == "subgroup" %}
    lane = index % {{ plan.lanes }}u;
    first_in_subgroup = index - lane;
{% elif plan.tier == "workgroup" %}
    lane = index % {{ plan.lanes }}u;
    team = index / {{ plan.lanes }}u;
{% endif %}
{% endmacro %}

{# The type of a lane's rows of a vector or a matrix. #}
{% macro share(rows, columns=none) %}array<{{ "real" if columns is none else "array<real, %d>"|format(columns) }}, {{ (rows - 1) // plan.lanes + 1 }}>{% endmacro %}

{# Put this at module scope for each `length` of row that the macros below fill. #}
{% macro declare_transposition(length) %}
// On the lane that holds row j, the entries from `start` up to `end` of its `row` become those of `column`.
fn from_column_{{ length }}(row: array<real, {{ length }}>, column: Column, j: u32, start: u32, end: u32) -> array<real, {{ length }}> {
    var filled = row;
{{ team.publish("column") }}
    {% for i in range(length) %}
    if start <= {{ i }}u && {{ i }}u < end { filled[{{ i }}] = select(row[{{ i }}], {{ team.entry("column", i) }}, lane == j % {{ plan.lanes }}u); }
    {% endfor %}
    return filled;
}
{% endmacro %}

{# Gives row j of the matrix `to` the entries from `start` up to `end` of a column. The caller gives the entry in a slot. #}
{% macro column_to_row(to, length, j, start, end) %}
    {% set row = "%s[%d]"|format(to, j // plan.lanes) %}
    {{ row }} = from_column_{{ length }}({{ row }}, Column({% for slot in range(plan.lane_rows) %}
        {{- caller(slot) if slot * plan.lanes < end else "0.0" }}, {% endfor %}), {{ j }}u, {{ start }}u, {{ end }}u);
{% endmacro %}

{# Copies the transpose of `source`, which has that many `rows` and `columns`, to `to`. #}
{% macro transpose(source, rows, columns, to) %}
{% for j in range(columns) %}
{% call(slot) column_to_row(to, rows, j, 0, rows) %}{{ source }}[{{ slot }}][{{ j }}]{% endcall %}
{%- endfor %}
{% endmacro %}

{# Fills the upper triangle of an n×n matrix from the lower. #}
{% macro mirror(a) %}
{% for j in range(n - 1) %}
{% call(slot) column_to_row(a, n, j, j + 1, n) %}{{ a }}[{{ slot }}][{{ j }}]{% endcall %}
{%- endfor %}
{% endmacro %}
