{# What syev and svd share: a matrix on its way to a diagonal and the band above it, of order n, and the results. #}
{% import "common/team.wgsl" as team %}

{% macro declare() %}
{{ team.declare() }}
{% include "eigen/scalar.wgsl" %}
{% include "eigen/memory.wgsl" %}

// H = I − tau·hhᵀ, which turns (leading, rest) into (beta, 0) with h = (head, rest).
struct Reflector {
    head: real,
    tau: real,
    beta: real,
}

// A lane's part of a reflector, which waits until the matrix has left the registers.
struct Kept {
    vector: Column,
    tau: real,
}

// `tail` is the sum of the squares of the rest.
fn reflector(leading: real, tail: real) -> Reflector {
    let norm = square_root(fma(leading, leading, tail)).value;
    let beta = select(-norm, norm, leading < 0.0);
    let head = leading - beta;
    let tau = divide(-1.0, Divisor(beta * head, 1.0 / (beta * head)));
    let clear = tail < NEGLIGIBLE_SQUARE;
    return Reflector(select(head, real(0.0), clear), select(tau, real(0.0), clear), select(beta, leading, clear));
}

// One lane sets both parts of an entry, since writing one may write the other back.
fn set_band(i: u32, value: real) { reduced[own()][i].x = value; }
fn set_diagonal(i: u32, value: real) { reduced[own()][i].y = value; }
fn diagonal(i: u32) -> real { return reduced[own()][i].y; }

// The largest magnitudes in the band and on the diagonal.
fn largest_entries(owner: u32) -> vec2<real> {
    var largest = vec2(0.0, abs(reduced[owner][0].y));
{% for i in range(1, n) %}
    largest = max(largest, abs(reduced[owner][{{ i }}]));
{% endfor %}
    return largest;
}

// The largest of the rows' `marks`, once every lane has set its own.
fn team_largest_mark() -> u32 {
    team_sync();
    var largest = 0u;
{% for i in range(plan.rows) %}
    largest = max(largest, marks[own()][{{ i }}]);
{% endfor %}
    return largest;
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

{# Declares `matrix`, with the lane's rows of a `rows` × `columns` matrix. The caller gives entry (i, j). #}
{% macro fill(matrix, rows, columns) %}
    var {{ matrix }}: array<array<real, {{ columns }}>, {{ plan.lane_rows }}>;
{% for slot in range((rows - 1) // plan.lanes + 1) %}
    {
        let i = min({{ team.row(slot) }}, {{ rows - 1 }}u);
    {% for j in range(columns) %}
        {{ matrix }}[{{ slot }}][{{ j }}] = {{ caller("%du"|format(j)) }};
    {% endfor %}
    }
{% endfor %}
{% endmacro %}

{# Declares `largest_bits` and the Scale `scale` of `matrix`, which has all the team's rows and n columns, and applies it. #}
{% macro normalize(matrix) %}
{% call(slot) each_row(m) %}
        var largest = 0u;
    {% for j in range(n) %}
        largest = max(largest, size_bits({{ matrix }}[{{ slot }}][{{ j }}]));
    {% endfor %}
        marks[own()][i] = largest;
{% endcall %}
    let largest_bits = team_largest_mark();
    let scale = scale_for(largest_bits);
{% for slot in range(plan.lane_rows) %}
    {% for j in range(n) %}
    {{ matrix }}[{{ slot }}][{{ j }}] = scaled({{ matrix }}[{{ slot }}][{{ j }}], scale);
    {% endfor %}
{% endfor %}
{% endmacro %}

{#
Declares `info`, and stores the WGSL function `key` of the diagonal to the operand `values`, sorted by the operator
`before`. Each lane counts what precedes its own rows' values, and leaves their places in `marks`.
#}
{% macro store_sorted(values, key, before) %}
    let info = outcome(scale, converged, largest_entries(own()).y);
{% call(slot) each_row(n) %}
        let value = {{ key }}(diagonal(i));
        var place = 0u;
    {% for j in range(n) %}
        { let other = {{ key }}(diagonal({{ j }}u)); place += u32(select(other {{ before }} value, other {{ before }}= value, {{ j }}u < i)); }
    {% endfor %}
        {{ values }}_set(place, reported(value * scale.up, info));
        marks[own()][i] = place;
{% endcall %}
    if lane == 0u { info_set(info); }
    team_sync();
{% endmacro %}

{# Stores the first n columns of `matrix` to the operand of that name, in the order of the values. #}
{% macro store_vectors(matrix, rows) %}
{% call(slot) each_row(rows) %}
    {% for j in range(n) %}
        {{ matrix }}_set(i, marks[own()][{{ j }}], reported({{ matrix }}[{{ slot }}][{{ j }}], info));
    {% endfor %}
{% endcall %}
{% endmacro %}
