{#
The thin SVD of an m×n matrix with m ≥ n: Householder reduction to bidiagonal form, and Golub–Kahan sweeps. U and V are
products of reflections and rotations, so they are orthonormal whatever the rank.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "eigen/householder.wgsl" as householder %}
{% import "eigen/reduced.wgsl" as reduced %}
{{ reduced.declare() }}

fn flushed(x: real, tolerance: real) -> real {
    return select(real(0.0), x, abs(x) > tolerance);
}

// The smaller singular value of the block, as a correction to its diagonal: clusters need the last digit.
fn smaller_value(block: Corner) -> real {
    let upper = abs(block.upper);
    let lower = abs(block.lower);
    let nearer = fma(-0.5, hypotenuse_excess(upper - lower, block.band), min(upper, lower));
    return fma(0.5, hypotenuse_excess(upper + lower, block.band), nearer);
}

// Whether the block has not split and has a zero on its diagonal, where a shifted sweep would die out.
fn is_singular(block: Corner, tolerance: real) -> bool {
    return abs(block.band) > tolerance && min(abs(block.upper), abs(block.lower)) <= tolerance;
}

{#
Clears column k of `matrix`, which has `rows` rows and `columns` columns, below row k + `offset`, and keeps what is left
in the Column `kept`. The team holds the `transpose` too, since that gives the column sums with no exchange.
#}
{% macro clear_column(matrix, transpose, vectors, kept, rows, columns, offset, start, end) %}
{% set slots = range(start // plan.lanes, (rows - 1) // plan.lanes + 1) %}
{% set reflected = range(start + offset, rows) %}
    {
{{ householder.take_column(matrix, slots, start, end) }}
{{ householder.find(slots, "k + %du"|format(offset), start + offset, [end + offset, rows]|min, rows) }}
{% for slot in slots %}
    {{ kept }}[{{ slot }}] = select({{ kept }}[{{ slot }}], h.beta, {{ team.row(slot) }} == k);
{% endfor %}
{% if start + 1 < columns %}
{{ householder.from_right(transpose, range(start // plan.lanes, (columns - 1) // plan.lanes + 1), reflected) }}
{{ householder.from_left(matrix, slots, range(start + 1, columns)) }}
{% endif %}
{% if vectors in operands %}
{{ householder.from_right(vectors, range((rows - 1) // plan.lanes + 1), reflected) }}
{% endif %}
    }
{% endmacro %}

{% macro offer_block(block) %}
    offer(&corner, {{ block }}, tolerance);
    singular |= is_singular({{ block }}, tolerance);
{% endmacro %}

{#
Chases a bulge from row 0 to `corner.last`, and starts it anew below each split. A singular matrix gets Demmel and
Kahan's unshifted sweep instead, which moves the zero to the end of its block and splits it off.
#}
{% macro sweep() %}
    let shift = smaller_value(corner);
    let unshifted = singular;
    let last = corner.last;
    corner.last = 0u;
    singular = false;
    d[0] = flushed(d[0], tolerance);
    var left = Givens(1.0, 0.0, 0.0);
    // The diagonal entry as it was before the rotation from the left.
    var unrotated = d[0];
    var block = Corner(last, 0.0, 0.0, 0.0);
{% for i in range(n - 1) %}
    if {{ i }}u < last {
        let next = flushed(e[{{ i }}], tolerance);
        let below = flushed(d[{{ i + 1 }}], tolerance);
        let beside = left.c * next;
        let above = vec2({{ "e[%d]"|format(i - 1) if i > 0 else "real(0.0)" }}, left.s * next);
        let fresh = vec2((d[{{ i }}] - shift) * (d[{{ i }}] + shift), d[{{ i }}] * beside);
        let chased = select(above, fresh, max(abs(above.x), abs(above.y)) <= tolerance);
        let toward = select(chased, vec2(unrotated, next), unshifted);
        let right = givens(toward.x, toward.y);
        let row = rotated(d[{{ i }}], beside, right);
        unrotated = right.c * below;
        left = givens(row.x, right.s * below);
        let pair = rotated(select(row.y, real(0.0), unshifted), unrotated, left);
        d[{{ i }}] = fma(left.c, row.x, left.s * (right.s * below));
        e[{{ i }}] = pair.x;
        d[{{ i + 1 }}] = pair.y;
        block = Corner(last, d[{{ i }}], e[{{ i }}], d[{{ i + 1 }}]);
    {% if i > 0 %}
        e[{{ i - 1 }}] = rotated(above.x, above.y, right).x;
{{ offer_block("Corner(%du, d[%d], e[%d], d[%d])"|format(i, i - 1, i - 1, i)) }}
    {% endif %}
    {% if "u" in operands %}
{{ reduced.rotate("u", m, i, "left") }}
    {% endif %}
    {% if "v" in operands %}
{{ reduced.rotate("v", n, i, "right") }}
    {% endif %}
    }
{% endfor %}
{{ offer_block("block") }}
{% endmacro %}

{% call entry.main() %}
{% call(j) reduced.fill("a", m, n) %}a_get(i, {{ j }}){% endcall %}
{{ reduced.normalize("a") }}
{% call(j) reduced.fill("transpose", n, m) %}scaled(a_get({{ j }}, i), scale){% endcall %}
{% if "u" in operands %}
{{ reduced.identity("u", m) }}
{% endif %}
{% if "v" in operands %}
{{ reduced.identity("v", n) }}
{% endif %}
    var diagonal: Column;
    var band: Column;
    var weight: Column;
{% call(start, end) householder.each_step(n) %}
{{ clear_column("a", "transpose", "u", "diagonal", m, n, 0, start, end) }}
    {% if start + 1 < n %}
{{ clear_column("transpose", "a", "v", "band", n, m, 1, start, end) }}
    {% endif %}
{% endcall %}

{{ reduced.gather("d", "diagonal", n) }}
{{ reduced.gather("e", "band", n - 1) }}
    // Above the rounding errors that a sweep through a cluster leaves in the band.
    let tolerance = 2.0 * EPSILON * (d_largest + e_largest);
    var corner: Corner;
    var singular = false;
{% for i in range(n - 1) %}
{{ offer_block("Corner(%du, d[%d], e[%d], d[%d])"|format(i + 1, i, i, i + 1)) }}
{% endfor %}
    for (var sweeps = 0u; corner.last > 0u && sweeps < MOST_SWEEPS; sweeps++) {
{{ sweep() }}
    }
{{ reduced.conclude() }}

{% for j in range(n) %}
    {% for slot in range((n - 1) // plan.lanes + 1) if "v" in operands %}
    v[{{ slot }}][{{ j }}] = select(v[{{ slot }}][{{ j }}], -v[{{ slot }}][{{ j }}], d[{{ j }}] < 0.0);
    {% endfor %}
    d[{{ j }}] = abs(d[{{ j }}]);
{% endfor %}
{{ reduced.store_sorted("s", ">") }}
{% for vectors, rows in [("u", m), ("v", n)] if vectors in operands %}
{{ reduced.store_vectors(vectors, rows) }}
{% endfor %}
    if lane == 0u { info_set(info); }
{% endcall %}
