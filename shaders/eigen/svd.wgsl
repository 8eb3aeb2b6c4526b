{#
The thin SVD of an m×n matrix with m ≥ n: Householder reduction to bidiagonal form, and Golub–Kahan sweeps. U and V are
products of reflections and rotations, so they are orthonormal whatever the rank.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "eigen/householder.wgsl" as householder %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/sweeps.wgsl" as sweeps %}
{% set matrices = ([("u", m)] if "u" in operands else []) + ([("v", n)] if "v" in operands else []) %}
{% set names = matrices|map("first")|list %}
{{ reduced.declare() }}
{{ sweeps.declare(names) }}

fn flushed(x: real, tolerance: real) -> real {
    return select(real(0.0), x, abs(x) > tolerance);
}

// The smaller singular value of a 2×2 block, as a correction to its diagonal: clusters need the last digit.
fn smaller_value(upper: real, band: real, lower: real) -> real {
    let nearer = fma(-0.5, hypotenuse_excess(upper - lower, band), min(upper, lower));
    return fma(0.5, hypotenuse_excess(upper + lower, band), nearer);
}

// Notes the block that ends in `entry`, if it has not split. A zero on its diagonal would make a shifted sweep die out.
fn offer(chase: ptr<function, Chase>, row: u32, upper: real, entry: vec2<real>) {
    let whole = abs(entry.x) > (*chase).tolerance;
    (*chase).last = select((*chase).last, row, whole);
    (*chase).singular |= whole & ((abs(upper) <= (*chase).tolerance) | (abs(entry.y) <= (*chase).tolerance));
}

fn first_chase(owner: u32) -> Chase {
    let largest = largest_entries(owner);
    // Above the rounding errors that a sweep through a cluster leaves in the band.
    var chase = Chase(owner, 0u, 2.0 * EPSILON * (largest.x + largest.y), 0u, false);
{% for i in range(1, n) %}
    offer(&chase, {{ i }}u, reduced[owner][{{ i - 1 }}].y, reduced[owner][{{ i }}]);
{% endfor %}
    return chase;
}

// Chases a bulge from row 0 to `last`, and starts it anew below each split. A singular matrix gets Demmel and Kahan's
// unshifted sweep instead, which moves the zero to the end of its block and splits it off.
fn sweep(chase: Chase) -> Chase {
    let last = chase.last;
    let tolerance = chase.tolerance;
    let corner = reduced_at(chase.owner, last);
    let shift = smaller_value(abs(reduced_at(chase.owner, last - 1u).y), corner.x, abs(corner.y));
    var after = Chase(chase.owner, chase.record, tolerance, 0u, false);
    var entry = vec2(0.0, flushed(reduced[chase.owner][0].y, tolerance));
    var left = Givens(1.0, 0.0, 0.0);
    // The diagonal entry as it was before the rotation from the left.
    var unrotated = entry.y;
    var upper = real(0.0);
{% call sweeps.each_row(names, "entry") %}
        let band = flushed(next.x, tolerance);
        let below = flushed(next.y, tolerance);
        let beside = left.c * band;
        let above = vec2(entry.x, left.s * band);
        let fresh = vec2((entry.y - shift) * (entry.y + shift), entry.y * beside);
        let chased = select(above, fresh, (abs(above.x) <= tolerance) & (abs(above.y) <= tolerance));
        let toward = select(chased, vec2(unrotated, band), chase.singular);
        let right = givens(toward.x, toward.y);
        let row = rotated(entry.y, beside, right);
        unrotated = right.c * below;
        left = givens(row.x, right.s * below);
        let done = vec2(rotated(above.x, above.y, right).x, rotated(row.x, right.s * below, left).x);
        reduced[chase.owner][i] = done;
        offer(&after, i, upper, done);
        upper = done.y;
        entry = rotated(select(row.y, real(0.0), chase.singular), unrotated, left);
    {% for name in names %}
        {% set by = "left" if name == "u" else "right" %}
        {{ name }}_turns[chase.record][i] = vec2({{ by }}.c, {{ by }}.s);
    {% endfor %}
{% endcall %}
    offer(&after, last, upper, entry);
    return after;
}

{#
Clears the first column of `matrix`, which has `rows` rows and had `columns` columns, below row k + `offset`. The team
holds the `transpose` too, since that gives the column sums with no exchange.
#}
{% macro clear_column(matrix, transpose, vectors, rows, columns, offset, start) %}
{{ householder.find(matrix, transpose, 0, vectors ~ "_kept" if vectors in names else none, rows, columns, offset, start) }}
{% if start + 1 < columns %}
{{ householder.from_right(transpose, columns, rows - start - offset, start) }}
{{ householder.from_left(matrix, rows, columns - start - 1, start + offset) }}
{% endif %}
    team_sync();
{% endmacro %}

var<private> flipped: array<array<real, {{ m }}>, {{ plan.lane_rows }}>;

fn team_load() -> Scale {
{% call(j) reduced.fill("a", m, n) %}a_get(i, {{ j }}){% endcall %}
    let scale = scale_for(team_normalize());
{% call(j) reduced.fill("flipped", n, m) %}scaled(a_get({{ j }}, i), scale){% endcall %}
    return scale;
}

{% call(start, part) householder.declare_steps("reduce", n - 1 if not lab // 128 % 2 else 1, 2) %}
{{ clear_column("flipped", "a", "v", n, m, 1, start) if part else clear_column("a", "flipped", "u", m, n, 0, start) }}
{% endcall %}
{{ householder.declare_product("u", m, [n, m - 1]|min, 0) if "u" in names else "" }}
{{ householder.declare_product("v", n, [n - 2, 0]|max, 1) if "v" in names else "" }}
{{ sweeps.declare_iteration(matrices) }}
{{ reduced.declare_sorted("s", "abs", ">") }}
{% for name, rows in matrices %}
{{ reduced.declare_store(name, rows, name == "v") }}
{% endfor %}

{% call entry.main() %}
    let scale = team_load();
    team_reduce();
{% if m > n %}
    let k = {{ n - 1 }}u;
{{ clear_column("a", "flipped", "u", m, n, 0, n - 1) }}
{% else %}
    if lane == {{ (n - 1) % plan.lanes }}u { set_diagonal({{ n - 1 }}u, a[{{ (n - 1) // plan.lanes }}][0]); }
    team_sync();
{% endif %}
    {% for name in names %}team_form_{{ name }}(); {% endfor %}

    let info = team_store_values(scale, team_iterate());
    {% for name in names %}store_{{ name }}(info); {% endfor %}

{% endcall %}
