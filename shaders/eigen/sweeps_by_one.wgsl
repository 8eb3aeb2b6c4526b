{#
Sweeps of a long band, which stays in workgroup memory. One thread makes them for each problem, and records the
rotations. Those threads are neighbours, and share their instructions. Each team then rotates its rows.
#}
{% macro declare(names) %}
{% set alone = plan.lanes == 1 %}
{% set together = names and not alone %}
{% set space, copies = ("private", 1) if alone else ("workgroup", 2 * plan.teams) %}
{# The teams apply rotations in runs of this many, with one branch for each run. #}
{% set run = 4 %}
{% set length = n + run - 2 %}
// Sweeps take turns between two records, so that one may be written while the other is read.
{% for name in names %}
var<{{ space }}> {{ name }}_turns: array<array<vec2<real>, {{ length + 1 - length % 2 }}>, {{ copies }}>;
{% endfor %}
var<{{ space }}> turn_counts: array<u32, {{ copies }}>;
var<workgroup> sweeps_made: atomic<u32>;

fn sweep(chase: Chase, owner: u32, record: u32) -> Chase {
    var bulge = first_bulge(chase, reduced[owner][0].y);
    var after = blank_chase(chase.tolerance);
    // A step's entry is on its way during the step before.
    var ahead = reduced[owner][1];
{% macro one_row() %}
    {
        let next = ahead;
        ahead = reduced[owner][min(i + 2u, {{ n - 1 }}u)];
        let step = advance(&bulge, next);
        reduced[owner][i] = step.entry;
        note(&after, i, step.entry);
        {% for name in names %}{{ name }}_turns[record][i] = step.{{ name }}; {% endfor %}

        i++;
    }
{% endmacro %}
    var i = 0u;
    while i + 1u < chase.last { {{ one_row() }} {{ one_row() }} }
    if i < chase.last {{ one_row() }}
    reduced[owner][chase.last] = last_entry(bulge);
    note(&after, chase.last, last_entry(bulge));
{% for name in names %}{% for i in range(run - 1) %}
    {{ name }}_turns[record][chase.last + {{ i }}u] = vec2(1.0, 0.0);
{% endfor %}{% endfor %}
    return after;
}

fn turn_rows(record: u32, count: u32) {
{% for start in range(0, n - 1, run) if names %}
    if {{ start }}u < count {
    {% for i in range(start, [start + run, n - 1]|min) %}{% for name in names %}
        turn_{{ name }}_{{ i }}({{ name }}_turns[record][{{ i }}]);
    {% endfor %}{% endfor %}
    }
{% endfor %}
}

fn team_iterate() -> bool {
    let chaser = {{ "0u" if alone else "thread" }};
    let chases = chaser < {{ plan.teams }}u;
    var chase: Chase;
    if chases { chase = first_chase(chaser); }
{% if together %}
    if thread == 0u { atomicStore(&sweeps_made, 0u); }
    team_sync();
    for (var sweeps = 0u; sweeps < MOST_SWEEPS; sweeps++) {
        let records = sweeps % 2u * {{ plan.teams }}u;
        if chases { turn_counts[records + chaser] = chase.last; }
        if chase.last > 0u {
            atomicStore(&sweeps_made, sweeps + 1u);
            chase = sweep(chase, chaser, records + chaser);
        }
        let made = workgroupUniformLoad(&sweeps_made);
        if made == sweeps { break; }
        turn_rows(records + team, turn_counts[records + team]);
    }
{% else %}
    for (var sweeps = 0u; sweeps < MOST_SWEEPS && chase.last > 0u; sweeps++) {
        let count = chase.last;
        chase = sweep(chase, chaser, 0u);
        turn_rows(0u, count);
    }
{% endif %}
    team_sync();
    if chases { turn_counts[chaser] = chase.last; }
    team_sync();
    return turn_counts[own()] == 0u;
}
{% endmacro %}
