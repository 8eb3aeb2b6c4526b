{# The entry point. `{% call entry.main() %}` wraps the statements that one lane runs for its team's problem. #}

{% macro copy_stage(o, direction) %}
{% set threads = plan.teams * plan.lanes %}
{% set items = [plan.teams, o.turn or plan.teams]|min * o.stage.lines * o.stage.runs %}
{# Unrolled copies are all in flight at once, up to a length that still compiles quickly. #}
{% if items <= 64 * threads %}
{% for start in range(0, items, threads) %}
    {{ o.name }}_stage_{{ direction }}({{ start }}u + thread);
{% endfor %}
{% else %}
    for (var item = thread; item < {{ items }}u; item += {{ threads }}u) { {{ o.name }}_stage_{{ direction }}(item); }
{% endif %}
{% endmacro %}

{# Wraps all stores to an operand that is written in turns. Every lane must reach it. #}
{% macro in_turns(o) %}
{% if o.stage and o.turn and o.turn < plan.teams %}
    loop {
        if live && team - {{ o.name }}_turn < {{ o.turn }}u {
{{ caller() }}
        }
        if {{ o.name }}_turn + {{ o.turn }}u >= min(params.count - first_problem, {{ plan.teams }}u) { break; }
        workgroupBarrier();
{{ copy_stage(o, "out") }}
        workgroupBarrier();
        {{ o.name }}_turn += {{ o.turn }}u;
    }
{% else %}
    {{ "if live" if o.parts == 1 else "" }} {
{{ caller() }}
    }
{% endif %}
{% endmacro %}

{# Empties the stage of an operand that is written in parts. Every lane must reach it. #}
{% macro next_part(o) %}
{% if o.stage %}
    workgroupBarrier();
{{ copy_stage(o, "out") }}
    workgroupBarrier();
    {{ o.name }}_part++;
{% endif %}
{% endmacro %}

{# The statements `early` come before the staging, so that their loads are in flight along with its own. #}
{% macro main(early="") %}
{% set staged = operands|items|map("last")|selectattr("stage")|list %}
{% set masked = "active" in operands %}
@compute @workgroup_size({{ plan.teams * plan.lanes }})
fn main(
    @builtin(workgroup_id) workgroup: vec3<u32>,
    @builtin(num_workgroups) grid: vec3<u32>,
{% if plan.tier == "subgroup" or plan.subgroup %}
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) subgroup_size: u32,
    @builtin(subgroup_invocation_id) in_subgroup: u32,
) {
    // WGSL does not tie local indices to subgroups.
    thread = subgroup * subgroup_size + in_subgroup;
    {% if plan.tier == "subgroup" %}
    first_in_subgroup = in_subgroup & ~{{ plan.lanes - 1 }}u;
    {% endif %}
{% else %}
    @builtin(local_invocation_index) local: u32,
) {
    thread = local;
{% endif %}
    let index = workgroup.y * grid.x + workgroup.x;
{% if plan.grouped %}
    first_problem = index / params.groups;
    group = index % params.groups;
{% else %}
    first_problem = index * {{ plan.teams }}u;
{% endif %}
    if first_problem >= params.count { return; }
    team = {{ "0u" if plan.teams == 1 else "thread / %du"|format(plan.lanes) }};
    lane = thread % {{ plan.lanes }}u;
    problem = min(first_problem + team, params.count - 1u);
    live = first_problem + team < params.count {{ "&& active_get() != 0u" if masked else "" }};

{{ early }}
{% for o in staged if o.reads or masked %}
{{ copy_stage(o, "in") }}
    {{ "workgroupBarrier();" if loop.last else "" }}
{% endfor %}
    {
{{ caller() }}
    }
{% for o in staged if o.writes %}
    {{ "workgroupBarrier();" if loop.first else "" }}
{{ copy_stage(o, "out") }}
{% endfor %}
}
{% endmacro %}
