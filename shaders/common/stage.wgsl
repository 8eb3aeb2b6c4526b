{# Operand `o` in workgroup memory. All threads copy it together, `item` by `item`, in the order of its addresses. #}
{% set per_problem = o.stage.lines * o.stage.runs %}
{% set held = [plan.teams, o.turn or plan.teams]|min %}
{% set first = "(first_problem + %s_turn)"|format(name) if held < plan.teams else "first_problem" %}
{% if held < plan.teams %}
// The first team whose problem the stage holds.
var<private> {{ name }}_turn: u32;
{% endif %}
var<workgroup> {{ name }}_stage: array<{{ entry }}, {{ held * o.stage.pitch }}>;
{% if o.parts > 1 %}
var<private> {{ name }}_part: u32;
{% endif %}

fn {{ name }}_staged_at(team: u32, line: u32, run: u32) -> u32 {
    return team {{ "%% %du"|format(held) if o.turn else "" }} * {{ o.stage.pitch }}u + line * {{ o.stage.line_pitch }}u + run {{ "%% %du"|format(o.stage.runs) if o.parts > 1 else "" }};
}

// Where an item lies in the buffer and in the stage. One that is not needed names a needed place in the buffer.
fn {{ name }}_item(item: u32) -> vec2<u32> {
    let problems = min(params.count - first_problem, {{ plan.teams }}u);
    let within = min(item, {{ "min(problems - %s_turn, %du)"|format(name, held) if held < plan.teams else "problems" }} * {{ per_problem }}u - 1u);
    let owner = within / {{ per_problem }}u;
    let line = within % {{ per_problem }}u / {{ o.stage.runs }}u;
    var run = within % {{ o.stage.runs }}u;
{# Short lines share their cache sectors, so skipping a part of them saves nothing. #}
{% set skips = o.lower and o.stage.runs * o.width > 12 %}
{% if skips %}
    run = {{ "min" if o.stage.along == 1 else "max" }}(run, line / {{ o.width }}u);
{% endif %}
{% if o.stage.packed and not skips %}
    let in_buffer = params.{{ name }}_offset + {{ first }} * {{ per_problem }}u + within;
{% elif o.parts > 1 %}
    let in_buffer = {{ name }}_at({{ first }} + owner, ({{ name }}_part * {{ o.stage.runs }}u + run) * {{ o.width }}u);
{% elif o.rank == 1 %}
    let in_buffer = {{ name }}_at({{ first }} + owner, run * {{ o.width }}u);
{% elif o.stage.along == 1 %}
    let in_buffer = {{ name }}_at({{ first }} + owner, line, run * {{ o.width }}u);
{% else %}
    let in_buffer = {{ name }}_at({{ first }} + owner, run * {{ o.width }}u, line);
{% endif %}
{% if o.stage.pitch == per_problem and not skips %}
    return vec2(in_buffer, within);
{% else %}
    return vec2(in_buffer, {{ name }}_staged_at(owner, line, run));
{% endif %}
}

fn {{ name }}_stage_in(item: u32) {
    let at = {{ name }}_item(item);
    {{ name }}_stage[at.y] = buffer{{ o.binding }}[at.x];
}
{% if o.writes %}

fn {{ name }}_stage_out(item: u32) {
    let at = {{ name }}_item(item);
    buffer{{ o.binding }}[at.x] = {{ name }}_stage[at.y];
}
{% endif %}
