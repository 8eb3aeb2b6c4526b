{#
The thin SVD of an m×n matrix with m ≥ n: Householder reduction to bidiagonal form, and Golub–Kahan sweeps. U and V are
products of reflections and rotations, so they are orthonormal whatever the rank.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "eigen/householder.wgsl" as householder %}
{% import "eigen/reduced.wgsl" as reduced %}
{% import "eigen/sweeps.wgsl" as sweeps %}
{% set matrices = ([("u", m)] if "u" in operands else []) + ([("v", n)] if "v" in operands else []) %}
{% set names = matrices|map("first")|list %}
{{ reduced.declare() }}

fn flushed(x: real, tolerance: real) -> real {
    return select(real(0.0), x, abs(x) > tolerance);
}

// The smaller singular value of a 2×2 block, as a correction to its diagonal: clusters need the last digit.
fn smaller_value(upper: real, band: real, lower: real) -> real {
    let nearer = fma(-0.5, hypotenuse_excess(upper - lower, band), min(upper, lower));
    return fma(0.5, hypotenuse_excess(upper + lower, band), nearer);
}

// Above the rounding errors that a sweep through a cluster leaves in the band.
fn tolerance_for(largest: vec2<real>) -> real {
    return 2.0 * EPSILON * (largest.x + largest.y);
}

// A sweep starts its bulge anew below each split. A zero on the diagonal would make it die out, so a singular matrix
// gets Demmel and Kahan's unshifted sweep instead, which moves the zero to the end of its block and splits it off.
struct Bulge {
    shift: real,
    tolerance: real,
    singular: bool,
    entry: vec2<real>,
    left: Givens,
    // The diagonal entry as it was before the rotation from the left.
    unrotated: real,
}

fn first_bulge(chase: Chase, top: real) -> Bulge {
    let shift = smaller_value(abs(chase.corner.x), chase.corner.y, abs(chase.corner.z));
    let first = flushed(top, chase.tolerance);
    return Bulge(shift, chase.tolerance, chase.singular, vec2(0.0, first), Givens(1.0, 0.0, 0.0), first);
}

fn advance(bulge: ptr<function, Bulge>, next: vec2<real>) -> Step {
    let old = *bulge;
    let band = flushed(next.x, old.tolerance);
    let below = flushed(next.y, old.tolerance);
    let beside = old.left.c * band;
    let above = vec2(old.entry.x, old.left.s * band);
    let fresh = vec2((old.entry.y - old.shift) * (old.entry.y + old.shift), old.entry.y * beside);
    let chased = select(above, fresh, (abs(above.x) <= old.tolerance) & (abs(above.y) <= old.tolerance));
    let toward = select(chased, vec2(old.unrotated, band), old.singular);
    let right = givens(toward.x, toward.y);
    let row = rotated(old.entry.y, beside, right);
    let unrotated = right.c * below;
    let left = givens(row.x, right.s * below);
    let entry = rotated(select(row.y, real(0.0), old.singular), unrotated, left);
    *bulge = Bulge(old.shift, old.tolerance, old.singular, entry, left, unrotated);
    let done = vec2(rotated(above.x, above.y, right).x, rotated(row.x, right.s * below, left).x);
    return Step(done, vec2(left.c, left.s), vec2(right.c, right.s));
}

fn last_entry(bulge: Bulge) -> vec2<real> {
    return bulge.entry;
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
{{ reduced.load() }}
    let scale = scale_for(team_normalize());
{% for slot in range((n - 1) // plan.lanes + 1) %}
    let column{{ slot }} = min({{ team.row(slot) }}, {{ n - 1 }}u);
    {% for j in range(m) %}
    flipped[{{ slot }}][{{ j }}] = scaled(a_get({{ j }}u, column{{ slot }}), scale);
    {% endfor %}
{% endfor %}
    return scale;
}

{% call(start, part) householder.declare_steps("reduce", n - 1, 2) %}
{{ clear_column("flipped", "a", "v", n, m, 1, start) if part else clear_column("a", "flipped", "u", m, n, 0, start) }}
{% endcall %}
{% if "u" in names %}
{{ householder.declare_thin_product("u") if is_tall else householder.declare_product("u", m, [n, m - 1]|min, 0) }}
{% endif %}
{{ householder.declare_product("v", n, [n - 2, 0]|max, 1) if "v" in names else "" }}
{{ sweeps.declare(matrices) }}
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
    {% for name in names %}team_store_{{ name }}(info); {% endfor %}

{% endcall %}
