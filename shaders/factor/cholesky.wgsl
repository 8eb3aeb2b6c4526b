{# Cholesky factorization and substitution for an n×n matrix in a team's registers. #}
{% import "common/team.wgsl" as team %}
{% import "factor/steps.wgsl" as steps %}
{% set lanes = plan.lanes %}
alias Rows = array<array<real, {{ [n, 1]|max }}>, {{ plan.lane_rows }}>;

{% for top in range(plan.lane_rows) if top * lanes < n %}
{% set slots = range(top, plan.lane_rows) %}
// Turns `column` into that of L, whose diagonal entry is in slot {{ top }} of lane `owner`. Returns the part below that entry.
fn take_root_{{ top }}(column: ptr<function, Column>, owner: u32, before_failure: ptr<function, u32>) -> Column {
    let pivot = team_broadcast((*column)[{{ top }}], owner);
    *before_failure = select(min(*before_failure, {{ top * lanes }}u + owner), *before_failure, is_positive_normal(pivot));
    let root = square_root(pivot);
    var below: Column;
    {% for slot in slots %}
    below[{{ slot }}] = divide((*column)[{{ slot }}], root);
    {% endfor %}
    let kept = select({{ "select((*column)[%d], below[%d], lane > owner)"|format(top, top) if solves else "below[%d]"|format(top) }}, root.value, lane == owner);
    *column = below;
    (*column)[{{ top }}] = kept;
    {% if solves %}
    below[{{ top }}] = select(real(0.0), below[{{ top }}], lane > owner);
    {% endif %}
{{ team.publish("below", top * lanes) }}
    return below;
}

{% call(j) steps.declare_tails("reduce_%d_from"|format(top), [["below", "Column"], ["owner", "u32"]], top * lanes + 1, n) %}
    let l = {{ team.entry("below", j) }};
    {% for slot in range(j // lanes, plan.lane_rows) %}
    (*a)[{{ slot }}][{{ j }}] = fma(-below[{{ slot }}], l, (*a)[{{ slot }}][{{ j }}]);
    {% endfor %}
    {% if solves %}
    (*a)[{{ top }}][{{ j }}] = select((*a)[{{ top }}][{{ j }}], l, lane == owner);
    {% endif %}
{% endcall %}
{% endfor %}

// Turns the lower triangle into L. Returns 0, or the number of the first pivot that is not positive and finite.
{% if solves %}
// The upper triangle becomes Lᵀ, so that substitution in both directions finds its entries in the lane's own rows.
{% endif %}
fn cholesky_factor(a: ptr<function, Rows>) -> i32 {
    var before_failure = ~0u;
    var column: Column;
{% for k in range(n) %}
    {% set slots = range(k // lanes, plan.lane_rows) %}
   {% for slot in slots %} column[{{ slot }}] = (*a)[{{ slot }}][{{ k }}];{% endfor %}

    reduce_{{ k // lanes }}_from_{{ k + 1 }}(a, take_root_{{ k // lanes }}(&column, {{ k % lanes }}u, &before_failure), {{ k % lanes }}u);
   {% for slot in slots %} (*a)[{{ slot }}][{{ k }}] = column[{{ slot }}];{% endfor %}

{% endfor %}
    return i32(before_failure + 1u);
}

{% if solves %}
{% for top in range(plan.lane_rows) %}
{% for name, later, slots in [["forward", ">", range(top + 1, plan.lane_rows)], ["backward", "<", range(top)]] %}
// The entry in slot {{ top }} of lane `owner` becomes final, and leaves the rows that come later. Returns whether it is finite.
fn {{ name }}_{{ top }}(x: ptr<function, Column>, column: Column, diagonal: Divisor, owner: u32) -> bool {
    let known = team_broadcast(divide((*x)[{{ top }}], diagonal), owner);
    let reduced = fma(-column[{{ top }}], known, (*x)[{{ top }}]);
    (*x)[{{ top }}] = select(select((*x)[{{ top }}], known, lane == owner), reduced, lane {{ later }} owner);
    {% for slot in slots %}
    (*x)[{{ slot }}] = fma(-column[{{ slot }}], known, (*x)[{{ slot }}]);
    {% endfor %}
    return is_finite(known);
}
{% endfor %}
{% endfor %}

{% macro substitute(name, k) %}
{{ name }}_{{ k // lanes }}(x, Column({% for slot in range(plan.lane_rows) %}(*a)[{{ slot }}][{{ k }}], {% endfor %}), diagonal[{{ k // lanes }}], {{ k % lanes }}u)
{%- endmacro %}

// Replaces x by (LLᵀ)⁻¹x, given L and Lᵀ in the two triangles. Returns whether the result is finite.
fn cholesky_solve(a: ptr<function, Rows>, x: ptr<function, Column>) -> bool {
    var diagonal: array<Divisor, {{ plan.lane_rows }}>;
{% for slot in range(plan.lane_rows) %}
    {
        var entry = real(1.0);
    {% for j in range(slot * lanes, [(slot + 1) * lanes, n]|min) %}
        entry = select(entry, (*a)[{{ slot }}][{{ j }}], lane == {{ j % lanes }}u);
    {% endfor %}
        diagonal[{{ slot }}] = Divisor(entry, 1.0 / entry);
    }
{% endfor %}
    var finite = true;
{% for k in range(n) %}
    {{ substitute("forward", k) }};
{% endfor %}
{% for k in range(n)|reverse %}
    finite &= {{ substitute("backward", k) }};
{% endfor %}
    return finite;
}
{% endif %}
