{#
QR sweeps on the reduced matrices. A sweep is one chain of dependent steps, so one thread makes it for each problem,
and notes its rotations. Those threads are neighbours, and share their instructions. Each team then rotates its rows.
#}

{# The teams apply rotations in runs of this many, with one branch for each run. #}
{% macro run() %}{{ 1 if n <= 4 else 2 if n <= 8 else 4 }}{% endmacro %}

{# Declares what sweeps leave for the matrices of vectors with these `names`. #}
{% macro declare(names) %}
{% set space, copies = ("private", 1) if plan.lanes == 1 else ("workgroup", plan.teams) %}
{% set length = n + run()|int - 2 if n > 1 else 1 %}
// LAPACK's cap. About two sweeps for each value are usual.
const MOST_SWEEPS = {{ 30 * n if not lab // 16 % 2 else 0 }}u;

// Sweeps take turns between two records, so that one may be written while the other is read.
{% for name in names %}
var<{{ space }}> {{ name }}_turns: array<array<vec2<real>, {{ length + 1 - length % 2 }}>, {{ copies if plan.lanes == 1 else 2 * copies }}>;
{% endfor %}
var<{{ space }}> turn_counts: array<u32, {{ 2 * copies }}>;
var<workgroup> sweeps_made: atomic<u32>;

// One problem's iteration.
struct Chase {
    // Its places in `reduced`, and among the records.
    owner: u32,
    record: u32,
    tolerance: real,
    // The second row of the lowest 2×2 block that has not split, or 0 once all have.
    last: u32,
    singular: bool,
}

// Entry i of a reduced matrix.
fn reduced_at(owner: u32, i: u32) -> vec2<real> {
{% if plan.lanes == 1 and n <= 8 %}
    // Registers have no variable index.
    var entry = reduced[0][0];
    {% for i in range(1, n) %}
    entry = select(entry, reduced[0][{{ i }}], i == {{ i }}u);
    {% endfor %}
    return entry;
{% else %}
    return reduced[owner][i];
{% endif %}
}
{% endmacro %}

{#
Runs the caller's statements for each row `i` before `last`, with the entry after it in `next`. They store entry i.
The WGSL expression `final` is then stored as entry `last`.
#}
{% macro each_row(names, final) %}
{% set body = caller() %}
{% if plan.lanes == 1 and n <= 8 %}
    {% for i in range(n - 1) %}
    if {{ i }}u < last {
        let i = {{ i }}u;
        let next = reduced[0][{{ i + 1 }}];
{{ body }}
        reduced[0][{{ i + 1 }}] = {{ final }};
    } else {
        {% for name in names %}{{ name }}_turns[0][{{ i }}] = vec2(1.0, 0.0); {% endfor %}
    }
    {% endfor %}
{% else %}
    // A step's entry is on its way during the step before.
    var ahead = reduced[chase.owner][{{ [1, n - 1]|min }}];
    {% if lab // 4 % 2 %}
    var i = 0u;
    for (; i + 1u < last; i++) {
        {% for half in range(2) %}
        {
        let next = ahead;
        ahead = reduced[chase.owner][min(i + 2u, {{ n - 1 }}u)];
{{ body }}
        }
        {{ "i++;" if loop.first else "" }}
        {% endfor %}
    }
    if i < last {
        let next = ahead;
{{ body }}
    }
    {% else %}
    for (var i = 0u; i < last; i++) {
        let next = ahead;
        ahead = reduced[chase.owner][min(i + 2u, {{ n - 1 }}u)];
{{ body }}
    }
    {% endif %}
    reduced[chase.owner][last] = {{ final }};
    {% for name in names %}{% for i in range(run()|int - 1) %}
    {{ name }}_turns[chase.record][last + {{ i }}u] = vec2(1.0, 0.0);
    {% endfor %}{% endfor %}
{% endif %}
{% endmacro %}

{#
Declares `team_iterate()`, which tells whether it converged. It works with the WGSL functions `first_chase(owner)` and
`sweep(chase)`, on the `matrices`, which are pairs of a name and a number of rows.
#}
{% macro declare_iteration(matrices) %}
{% set alone = plan.lanes == 1 %}
{% set together = matrices and not alone %}
{% for name, rows in matrices %}
{% for start in range(0, n - 1, run()|int) %}
fn rotate_{{ name }}_{{ start }}(record: u32) {
    {% for i in range(start, [start + run()|int, n - 1]|min) %}
    let by{{ i }} = {{ name }}_turns[record][{{ i }}];
        {% for slot in range((rows - 1) // plan.lanes + 1) %}
            {% set row = "%s[%d]"|format(name, slot) %}
    { let pair = turned({{ row }}[{{ i }}], {{ row }}[{{ i + 1 }}], by{{ i }}); {{ row }}[{{ i }}] = pair.x; {{ row }}[{{ i + 1 }}] = pair.y; }
        {% endfor %}
    {% endfor %}
}
{% endfor %}
{% endfor %}

fn turned(x: real, y: real, by: vec2<real>) -> vec2<real> {
    return rotated(x, y, Givens(by.x, by.y, 0.0));
}

fn team_iterate() -> bool {
{% if lab // 8 % 2 and not alone %}
    let chaser = (thread + ((first_problem * 0x9e3779b9u) >> 24u) * 32u) % {{ plan.teams * plan.lanes }}u;
{% else %}
    let chaser = {{ "0u" if alone else "thread" }};
{% endif %}
    let chases = chaser < {{ plan.teams }}u;
    var chase: Chase;
    if chases { chase = first_chase(chaser); }
{% if together %}
    if thread == 0u { atomicStore(&sweeps_made, 0u); }
    team_sync();
{% endif %}
    for (var sweeps = 0u; sweeps < MOST_SWEEPS; sweeps++) {
{% if together %}
        let records = sweeps % 2u * {{ plan.teams }}u;
        chase.record = records + chaser;
        if chases { turn_counts[chase.record] = chase.last; }
        if chase.last > 0u {
            atomicStore(&sweeps_made, sweeps + 1u);
            chase = sweep(chase);
        }
        if workgroupUniformLoad(&sweeps_made) == sweeps { break; }
        let record = records + team;
        let count = turn_counts[record];
{% else %}
        let record = 0u;
        let count = chase.last;
        if count == 0u { break; }
        chase = sweep(chase);
{% endif %}
{% for start in range(0, n - 1, run()|int) if matrices %}
        if {{ start }}u < count {{ "&& count > 1000u" if lab // 32 % 2 else "" }} {
            {% for name, rows in matrices %}rotate_{{ name }}_{{ start }}(record); {% endfor %}

        }
{% endfor %}
    }
    team_sync();
    if chases { turn_counts[chaser] = chase.last; }
    team_sync();
    return turn_counts[own()] == 0u;
}
{% endmacro %}
