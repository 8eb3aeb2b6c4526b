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
