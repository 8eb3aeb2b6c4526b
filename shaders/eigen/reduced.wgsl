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
{{ coalesce.declare(operands.a, n) }}
{% include "eigen/scalar.wgsl" %}
{% include "eigen/memory.wgsl" %}
{% include "common/reflector.wgsl" %}

// A lane's part of a reflector and then its weight, which wait until the matrix has left the registers. They are in
// pairs, since NVIDIA's compiler would keep single f32s in registers, and index those by comparisons.
alias Kept = array<vec2<real>, {{ plan.lane_rows // 2 + 1 }}>;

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

{# Loads the lane's rows of `a`. If the operand is a lower triangle, what is right of the diagonal comes from its columns. #}
{% macro load() %}
{% set o = operands.a %}
{% for slot in range(plan.lane_rows) %}
    {% set diagonal_end = ((slot + 1) * plan.lanes + o.width - 1) // o.width * o.width %}
{{ coalesce.load(o, "a", slot, [diagonal_end, n]|min if o.lower else n, "%du"|format(m - 1)) }}
    {% for j in range(slot * plan.lanes + 1, n) if o.lower %}
    a[{{ slot }}][{{ j }}] = mirrored(a[{{ slot }}][{{ j }}], {{ team.row(slot) }}, {{ j }}u);
    {% endfor %}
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
Declares `team_store_MATRIX(info)`, which stores the first n columns of `matrix` to the operand of that name, in the order of
the values. If it is `signed`, they take the signs of the diagonal.
#}
{% macro declare_store(matrix, rows, signed=false) %}
{% set o = operands[matrix] %}
{% set slots = range((rows - 1) // plan.lanes + 1) %}
fn {{ matrix }}_signed(value: real, j: u32) -> real { return {{ "select(value, -value, diagonal(j) < 0.0)" if signed else "value" }}; }

{% if o.width > 1 or (o.unit == 1 and plan.lanes > 1) %}
// Stores the shared vector as row i.
fn store_{{ matrix }}_row(i: u32, info: i32) {
    {% for start in range(0, n, plan.lanes * o.width) %}
    {
        let j = {{ start }}u + lane * {{ o.width }}u;
        if j < {{ n }}u { {{ matrix }}_store(i, j{% for e in range(o.width) %}, reported(vector[own()][j + {{ e }}u], info){% endfor %}); }
    }
    {% endfor %}
}

// Lanes that each stored their own row would scatter the accesses, so the team stores one row at a time.
fn team_store_{{ matrix }}(info: i32) {
    {% for j in range(n) %}
    let place{{ j }} = marks[own()][{{ j }}];
    {% endfor %}
    {% for slot in slots %}
        {% for j in range(n) if signed %}
    {{ matrix }}[{{ slot }}][{{ j }}] = {{ matrix }}_signed({{ matrix }}[{{ slot }}][{{ j }}], {{ j }}u);
        {% endfor %}
    for (var owner = 0u; owner < {{ [plan.lanes, rows - slot * plan.lanes]|min }}u; owner++) {
        if lane == owner {
        {% for j in range(n) %}
            vector[own()][place{{ j }}] = {{ matrix }}[{{ slot }}][{{ j }}];
        {% endfor %}
        }
        team_sync();
        store_{{ matrix }}_row({{ slot * plan.lanes }}u + owner, info);
        team_sync();
    }
    {% endfor %}
}
{% else %}
fn team_store_{{ matrix }}(info: i32) {
    // One branch here spares each store its own.
    if live {
{% call(slot) each_row(rows) %}
    {% for j in range(n) %}
        {{ matrix }}_set(i, marks[own()][{{ j }}], reported({{ matrix }}_signed({{ matrix }}[{{ slot }}][{{ j }}], {{ j }}u), info));
    {% endfor %}
{% endcall %}
    }
}
{% endif %}
{% endmacro %}
