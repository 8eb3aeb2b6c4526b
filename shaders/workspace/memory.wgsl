{#
A team's working matrices, as src/kernels/workspace.rs lays them out. Each has `NAME(i, j)` and `set_NAME(i, j, value)`,
and a vector takes one index. Lanes share out the entries of one step, and `team_sync` separates the steps.
#}
{% for m in workspace %}
{% set declared = "i: u32" if m.is_vector else "i: u32, j: u32" %}
{% set rows = [m.rows, 1]|max %}
{% if m.is_dropped %}
fn {{ m.name }}({{ declared }}) -> real { return {{ m.name }}_source(i, j); }
fn set_{{ m.name }}({{ declared }}, value: real) {}
{% elif m.offset is none %}
    {% set row = "real" if m.is_vector else "array<real, %d>"|format(m.pitch) %}
    {% set place = "%s_memory[team][i]%s"|format(m.name, "" if m.is_vector else "[j]") %}
var<workgroup> {{ m.name }}_memory: array<array<{{ row }}, {{ rows }}>, {{ plan.teams }}>;
fn {{ m.name }}({{ declared }}) -> real { return {{ place }}; }
fn set_{{ m.name }}({{ declared }}, value: real) { {{ place }} = value; }
{% else %}
    {# By columns, since neighbouring lanes mostly have neighbouring rows. #}
    {% set place = "%du + i%s"|format(m.offset, "" if m.is_vector else " + j * %du"|format(rows)) %}
fn {{ m.name }}({{ declared }}) -> real { return scratch_get({{ place }}); }
fn set_{{ m.name }}({{ declared }}, value: real) { scratch_set({{ place }}, value); }
{% endif %}
{% endfor %}

// Every lane of the workgroup must reach this, and the other `team_` functions.
fn team_sync() {
{% if plan.lanes > 1 %}
    {{ "storageBarrier();" if "scratch" in operands else "" }}
    workgroupBarrier();
{% endif %}
}

var<workgroup> busy_teams: array<u32, {{ plan.teams }}>;

// As `team_sync`, and tells whether any team that shares this one's barriers is busy.
fn team_any(busy: bool) -> bool {
{% if plan.lanes == 1 %}
    return busy;
{% else %}
    if lane == 0u { busy_teams[team] = u32(busy); }
    {{ "storageBarrier();" if "scratch" in operands else "" }}
    let teams = workgroupUniformLoad(&busy_teams);
    return (0u {% for other in range(plan.teams) %}| teams[{{ other }}] {% endfor %}) != 0u;
{% endif %}
}

const NO_FAULT = 0xffffffffu;
var<workgroup> faults: array<atomic<u32>, {{ plan.teams }}>;

fn team_clear_faults() {
    if lane == 0u { atomicStore(&faults[team], NO_FAULT); }
    team_sync();
}

fn require_or(fine: bool, code: u32) {
    if !fine { atomicMin(&faults[team], code); }
}

// The lowest code from any lane, or 0. Lanes agree on it in a step in which none adds one.
fn fault() -> u32 {
    let code = atomicLoad(&faults[team]);
    return select(code, 0u, code == NO_FAULT);
}
