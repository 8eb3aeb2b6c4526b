{#
What syev and svd share: a matrix reduced to a diagonal and the band above it, of order n. Every lane holds both in
full and runs the same QR sweeps on them, rotating its own rows of the vectors. So the iteration has no barrier, and
takes as many sweeps as its own problem needs.
#}
{% import "common/team.wgsl" as team %}

{% macro declare() %}
{{ team.declare() }}
{% include "eigen/scalar.wgsl" %}

// LAPACK's cap. About two sweeps for each value are usual.
const MOST_SWEEPS = {{ 30 * n }}u;

// H = I − tau·hhᵀ, which turns (leading, rest) into (beta, 0) with h = (head, rest).
struct Reflector {
    head: real,
    tau: real,
    beta: real,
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

// The lowest 2×2 block on the diagonal that has not split. `last` is its second row, or 0 once all have split.
struct Corner {
    last: u32,
    upper: real,
    band: real,
    lower: real,
}

// Sweeps offer every block as they pass, since looking one up afterwards would index registers by a variable.
fn offer(corner: ptr<function, Corner>, block: Corner, tolerance: real) {
    if abs(block.band) > tolerance { *corner = block; }
}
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

{% macro identity(matrix, size) %}
{% call(j) fill(matrix, size, size) %}select(real(0.0), real(1.0), i == {{ j }}){% endcall %}
{% endmacro %}

{# Declares the Scale `scale` of `matrix`, which has all the team's rows and n columns, and applies it. #}
{% macro normalize(matrix) %}
    var exponents: Column;
{% for slot in range(plan.lane_rows) %}
    {
        var exponent = 0u;
    {% for j in range(n) %}
        exponent = max(exponent, high_bits({{ matrix }}[{{ slot }}][{{ j }}]) & EXPONENT_BITS);
    {% endfor %}
        exponents[{{ slot }}] = real(exponent);
    }
{% endfor %}
{{ team.publish("exponents") }}
    var largest_exponent = real(0.0);
{% for i in range(plan.rows) %}
    largest_exponent = max(largest_exponent, {{ team.entry("exponents", i) }});
{% endfor %}
    let scale = scale_for(u32(largest_exponent));
{% for slot in range(plan.lane_rows) %}
    {% for j in range(n) %}
    {{ matrix }}[{{ slot }}][{{ j }}] = scaled({{ matrix }}[{{ slot }}][{{ j }}], scale);
    {% endfor %}
{% endfor %}
{% endmacro %}

{# Declares the array `whole` with the first `count` rows of `column`, and `WHOLE_largest`, their largest magnitude. #}
{% macro gather(whole, column, count) %}
    var {{ whole }}: array<real, {{ n }}>;
    var {{ whole }}_largest = real(0.0);
{{ team.publish(column) }}
{% for i in range(count) %}
    {{ whole }}[{{ i }}] = {{ team.entry(column, i) }};
    {{ whole }}_largest = max({{ whole }}_largest, abs({{ whole }}[{{ i }}]));
{% endfor %}
{% endmacro %}

{# Rotates columns i and i + 1 of a matrix with `rows` rows. #}
{% macro rotate(matrix, rows, i, by) %}
{% for slot in range((rows - 1) // plan.lanes + 1) %}
    {
        let pair = rotated({{ matrix }}[{{ slot }}][{{ i }}], {{ matrix }}[{{ slot }}][{{ i + 1 }}], {{ by }});
        {{ matrix }}[{{ slot }}][{{ i }}] = pair.x;
        {{ matrix }}[{{ slot }}][{{ i + 1 }}] = pair.y;
    }
{% endfor %}
{% endmacro %}

{# Declares `info`, from the diagonal `d` that the sweeps left. #}
{% macro conclude() %}
    d_largest = 0.0;
{% for i in range(n) %}
    d_largest = max(d_largest, abs(d[{{ i }}]));
{% endfor %}
    let info = outcome(scale, corner.last == 0u, d_largest);
{% endmacro %}

{#
Stores `d` to the operand `values`, sorted by the WGSL operator `before`. Each lane counts what precedes its own rows'
values. That leaves the place of value J on every lane in `place_J`.
#}
{% macro store_sorted(values, before) %}
    var places: Column;
{% for slot in range((n - 1) // plan.lanes + 1) %}
    {
        let i = {{ team.row(slot) }};
        var own = real(0.0);
    {% for j in range(slot * plan.lanes, [(slot + 1) * plan.lanes, n]|min) %}
        own = select(own, d[{{ j }}], i == {{ j }}u);
    {% endfor %}
        var place = 0u;
    {% for j in range(n) %}
        place += u32(select(d[{{ j }}] {{ before }} own, d[{{ j }}] {{ before }}= own, {{ j }}u < i));
    {% endfor %}
        if i < {{ n }}u { {{ values }}_set(place, reported(own * scale.up, info)); }
        places[{{ slot }}] = real(place);
    }
{% endfor %}
{{ team.publish("places") }}
{% for j in range(n) %}
    let place_{{ j }} = u32({{ team.entry("places", j) }});
{% endfor %}
{% endmacro %}

{# Stores the first n columns of `matrix` to the operand of that name, in the order of the values. #}
{% macro store_vectors(matrix, rows) %}
{% for slot in range((rows - 1) // plan.lanes + 1) %}
    if {{ team.row(slot) }} < {{ rows }}u {
    {% for j in range(n) %}
        {{ matrix }}_set({{ team.row(slot) }}, place_{{ j }}, reported({{ matrix }}[{{ slot }}][{{ j }}], info));
    {% endfor %}
    }
{% endfor %}
{% endmacro %}
