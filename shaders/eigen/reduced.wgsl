{# What syev and svd share: a matrix on its way to a diagonal and the band above it, of order n, and the results. #}
{% import "common/team.wgsl" as team %}
{% import "common/coalesce.wgsl" as coalesce %}

{# Runs the caller's statements for each `j` from `start` to before `end`. Unrolled, a long scan would fill the registers. #}
{% macro each_index(start, end) %}
{% set body = caller() %}
{% set looped = (end - start) // 4 * 4 if end > 16 else 0 %}
{% if looped %}
    for (var four = {{ start }}u; four < {{ start + looped }}u; four += 4u) {
    {% for j in range(4) %}
        { let j = four + {{ j }}u; {{ body }} }
    {% endfor %}
    }
{% endif %}
{% for j in range(start + looped, end) %}
    { let j = {{ j }}u; {{ body }} }
{% endfor %}
{% endmacro %}

{% macro declare() %}
{{ team.declare() }}
{% include "eigen/scalar.wgsl" %}
{% include "eigen/memory.wgsl" %}
{% include "common/reflector.wgsl" %}

// A lane's part of a reflector, which waits until the matrix has left the registers.
struct Kept {
    vector: Column,
    weight: real,
}

// One lane sets both parts of an entry, since writing one may write the other back.
fn set_band(i: u32, value: real) { reduced[own()][i].x = value; }
fn set_diagonal(i: u32, value: real) { reduced[own()][i].y = value; }
fn diagonal(i: u32) -> real { return reduced[own()][i].y; }

// The largest magnitudes in the band and on the diagonal.
fn largest_entries(owner: u32) -> vec2<real> {
    var largest = vec2(0.0, abs(reduced[owner][0].y));
{% call each_index(1, n) %}largest = max(largest, abs(reduced[owner][j]));{% endcall %}
    return largest;
}

// The largest of the rows' `marks`, once every lane has set its own.
fn team_largest_mark() -> u32 {
    team_sync();
    var largest = 0u;
{% call each_index(0, plan.rows) %}largest = max(largest, marks[own()][j]);{% endcall %}
    return largest;
}

var<private> a: array<array<real, {{ n }}>, {{ plan.lane_rows }}>;

// Brings `a` to unit size, and returns the `size_bits` of what was its largest entry.
fn team_normalize() -> u32 {
{% call(slot) each_row(m) %}
        var largest = 0u;
    {% for j in range(n) %}
        largest = max(largest, size_bits(a[{{ slot }}][{{ j }}]));
    {% endfor %}
        marks[own()][i] = largest;
{% endcall %}
    let largest_bits = team_largest_mark();
    let scale = scale_for(largest_bits);
{% for slot in range(plan.lane_rows) %}
    {% for j in range(n) %}
    a[{{ slot }}][{{ j }}] = scaled(a[{{ slot }}][{{ j }}], scale);
    {% endfor %}
{% endfor %}
    return largest_bits;
}
{% endmacro %}

{# Runs the caller's statements, given the slot, for each of the lane's rows `i` below `rows`. #}
{% macro each_row(rows) %}
{% for slot in range((rows - 1) // plan.lanes + 1) %}
    if {{ "true" if (slot + 1) * plan.lanes <= rows else "%s < %du"|format(team.row(slot), rows) }} {
        let i = {{ team.row(slot) }};
{{ caller(slot) }}
    }
{% endfor %}
{% endmacro %}

{# Gives `matrix` the lane's rows of a `rows` × `columns` matrix. The caller gives entry (i, j). #}
{% macro fill(matrix, rows, columns) %}
{% for slot in range((rows - 1) // plan.lanes + 1) %}
    {
        let i = min({{ team.row(slot) }}, {{ rows - 1 }}u);
    {% for j in range(columns) %}
        {{ matrix }}[{{ slot }}][{{ j }}] = {{ caller("%du"|format(j)) }};
    {% endfor %}
    }
{% endfor %}
{% endmacro %}

{#
Declares `team_store_values(scale, converged)`, which stores `info` and returns it, and stores the WGSL function `key`
of the diagonal to the operand `values`, sorted by the operator `before`. Each lane counts what precedes its own rows'
values, and leaves their places in `marks`.
#}
{% macro declare_sorted(values, key, before) %}
fn place_of(i: u32) -> u32 {
    let value = {{ key }}(diagonal(i));
    var place = 0u;
{% call each_index(0, n) %}
    let other = {{ key }}(diagonal(j));
    place += u32(select(other {{ before }} value, other {{ before }}= value, j < i));
{% endcall %}
    return place;
}

fn team_store_values(scale: Scale, converged: bool) -> i32 {
    let info = outcome(scale, converged, largest_entries(own()).y);
{% call(slot) each_row(n) %}
        let place = place_of(i);
        {{ values }}_set(place, reported({{ key }}(diagonal(i)) * scale.up, info));
        marks[own()][i] = place;
{% endcall %}
    if lane == 0u { info_set(info); }
    team_sync();
    return info;
}
{% endmacro %}

{#
Declares `store_MATRIX(info)`, which stores the first n columns of `matrix` to the operand of that name, in the order of
the values. If it is `signed`, they take the signs of the diagonal.
#}
{% macro declare_store(matrix, rows, signed=false) %}
{% if lab // 256 % 4 %}
{% set o = operands[matrix] %}
{{ coalesce.declare(o, n) if lab // 512 % 2 else "" }}
fn store_{{ matrix }}(info: i32) {
    var sorted: array<real, {{ n }}>;
{% for slot in range((rows - 1) // plan.lanes + 1) %}
    {% for j in range(n) %}
    { let value = {{ matrix }}[{{ slot }}][{{ j }}]; sorted[marks[own()][{{ j }}]] = reported({{ "select(value, -value, diagonal(%du) < 0.0)"|format(j) if signed else "value" }}, info); }
    {% endfor %}
    {% if lab // 512 % 2 %}
{% call(j) coalesce.store(o, n, team.row(slot), "%du"|format(rows)) %}sorted[{{ j }}]{% endcall %}
    {% else %}
    if live && {{ team.row(slot) }} < {{ rows }}u {
    {% for j in range(0, n, o.width) %}
        {{ matrix }}_store({{ team.row(slot) }}, {{ j }}u{% for e in range(o.width) %}, sorted[{{ j + e }}]{% endfor %});
    {% endfor %}
    }
    {% endif %}
{% endfor %}
}
{% else %}
fn store_{{ matrix }}_entry(i: u32, j: u32, value: real, info: i32) {
    {{ matrix }}_set(i, marks[own()][j], reported({{ "select(value, -value, diagonal(j) < 0.0)" if signed else "value" }}, info));
}

fn store_{{ matrix }}(info: i32) {
    // One branch here spares each store its own.
    if !live { return; }
{% call(slot) each_row(rows) %}
    {% for j in range(n) %}
        store_{{ matrix }}_entry(i, {{ j }}u, {{ matrix }}[{{ slot }}][{{ j }}], info);
    {% endfor %}
{% endcall %}
}
{% endif %}
{% endmacro %}
