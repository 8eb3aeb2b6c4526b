{#
QR sweeps on a reduced matrix, and their rotations of the `matrices` of vectors: pairs of a name and a number of rows.
A sweep is one chain of dependent steps. The kernel gives its arithmetic, in these functions:

    tolerance_for(largest)      below what size an entry counts as zero
    first_bulge(chase, top)     the state of a sweep, a Bulge, from the first entry of the diagonal
    advance(&bulge, next)       the Step that takes in the next row's entry
    last_entry(bulge)           the entry of the row that was taken in last
#}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/sweeps_by_one.wgsl" as by_one %}
{% import "eigen/sweeps_by_all.wgsl" as by_all %}

{# Declares `team_iterate()`, which makes the reduced matrix diagonal and tells whether it converged. #}
{% macro declare(matrices) %}
// LAPACK's cap. About two sweeps for each value are usual.
const MOST_SWEEPS = {{ 30 * n }}u;

// A row's new entry, and the cosines and sines that turn its vectors with the next row's.
struct Step {
    entry: vec2<real>,
    u: vec2<real>,
    v: vec2<real>,
}

// What a sweep must know of the matrix.
struct Chase {
    tolerance: real,
    // The second row of the lowest 2×2 block that has not split, or 0 once all have.
    last: u32,
    // That block: its upper diagonal entry, its band, and its lower diagonal entry.
    corner: vec3<real>,
    // Whether a block that has not split has a zero on its diagonal.
    singular: bool,
    // The diagonal entry of the row that was noted last.
    upper: real,
}

fn blank_chase(tolerance: real) -> Chase {
    return Chase(tolerance, 0u, vec3<real>(), false, 0.0);
}

// Takes the rows in order.
fn note(chase: ptr<function, Chase>, row: u32, entry: vec2<real>) {
    let old = *chase;
    let whole = abs(entry.x) > old.tolerance;
    (*chase).last = select(old.last, row, whole);
    (*chase).corner = select(old.corner, vec3(old.upper, entry), whole);
    (*chase).singular |= whole & ((abs(old.upper) <= old.tolerance) | (abs(entry.y) <= old.tolerance));
    (*chase).upper = entry.y;
}

fn first_chase(owner: u32) -> Chase {
    var chase = blank_chase(tolerance_for(largest_entries(owner)));
    chase.upper = reduced[owner][0].y;
{% call reduced.each_index(1, n) %}note(&chase, j, reduced[owner][j]);{% endcall %}
    return chase;
}

fn turned(x: real, y: real, by: vec2<real>) -> vec2<real> {
    return rotated(x, y, Givens(by.x, by.y, 0.0));
}

{% for name, rows in matrices %}{% for i in range(n - 1) %}
fn turn_{{ name }}_{{ i }}(by: vec2<real>) {
    {% for slot in range((rows - 1) // plan.lanes + 1) %}
        {% set row = "%s[%d]"|format(name, slot) %}
    { let pair = turned({{ row }}[{{ i }}], {{ row }}[{{ i + 1 }}], by); {{ row }}[{{ i }}] = pair.x; {{ row }}[{{ i + 1 }}] = pair.y; }
    {% endfor %}
}
{% endfor %}{% endfor %}

{% set names = matrices|map("first")|list %}
{{ by_all.declare(names) if holds_band else by_one.declare(names) }}
{% endmacro %}
