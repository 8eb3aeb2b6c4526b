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

{# Gives row j of the matrix `to` the entries `rows` of a column. The caller gives the column's entry in a slot. #}
{% macro column_to_row(rows, to, j) %}
    {
        var column = Column();
    {% for slot in range(rows[0] // plan.lanes, rows[-1] // plan.lanes + 1) %}
        column[{{ slot }}] = {{ caller(slot) }};
    {% endfor %}
{{ team.publish("column", rows[0]) }}
    {% for i in rows %}
        {% set entry = "%s[%d][%d]"|format(to, j // plan.lanes, i) %}
        {{ entry }} = select({{ entry }}, {{ team.entry("column", i) }}, lane == {{ j % plan.lanes }}u);
    {% endfor %}
    }
{% endmacro %}

{# Copies the transpose of `source`, which has that many `rows` and `columns`, to `to`. #}
{% macro transpose(source, rows, columns, to) %}
{% for j in range(columns) %}
{% call(slot) column_to_row(range(rows)|list, to, j) %}{{ source }}[{{ slot }}][{{ j }}]{% endcall %}
{% endfor %}
{% endmacro %}

{# Fills the upper triangle of an n×n matrix from the lower. #}
{% macro mirror(a) %}
{% for j in range(n - 1) %}
{% call(slot) column_to_row(range(j + 1, n)|list, a, j) %}{{ a }}[{{ slot }}][{{ j }}]{% endcall %}
{% endfor %}
{% endmacro %}
