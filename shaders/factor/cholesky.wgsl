{# Cholesky factorization and substitution for an n×n matrix in a team's registers. #}
{% import "common/team.wgsl" as team %}
{% set lanes = plan.lanes %}
alias Rows = array<array<real, {{ [n, 1]|max }}>, {{ plan.lane_rows }}>;

// Turns the lower triangle into L. Returns 0, or the number of the first pivot that is not positive and finite.
{% if solves %}
// The upper triangle becomes Lᵀ, so that substitution in both directions finds its entries in the lane's own rows.
{% endif %}
fn cholesky_factor(a: ptr<function, Rows>) -> i32 {
    var info = 0;
    var column: Column;
{% for k in range(n) %}
    {% set top = k // lanes %}
    {
        let pivot = team_broadcast((*a)[{{ top }}][{{ k }}], {{ k % lanes }}u);
        info = select(info, {{ k + 1 }}, info == 0 && !is_positive_normal(pivot));
        let root = square_root(pivot);
    {% for slot in range(top, plan.lane_rows) %}
        column[{{ slot }}] = divide((*a)[{{ slot }}][{{ k }}], root);
        {% if slot > top %}
        (*a)[{{ slot }}][{{ k }}] = column[{{ slot }}];
        {% endif %}
    {% endfor %}
        let on_pivot = lane == {{ k % lanes }}u;
        let below = lane > {{ k % lanes }}u;
        (*a)[{{ top }}][{{ k }}] = select(select((*a)[{{ top }}][{{ k }}], root.value, on_pivot), column[{{ top }}], below);
        column[{{ top }}] = select(real(0.0), column[{{ top }}], below);
    {% if k + 1 < n %}
{{ team.publish("column", k + 1) }}
    {% endif %}
    {% for j in range(k + 1, n) %}
        let l{{ j }} = {{ team.entry("column", j) }};
        {% for slot in range(j // lanes, plan.lane_rows) %}
        (*a)[{{ slot }}][{{ j }}] = fma(-column[{{ slot }}], l{{ j }}, (*a)[{{ slot }}][{{ j }}]);
        {% endfor %}
        {% if solves %}
        (*a)[{{ top }}][{{ j }}] = select((*a)[{{ top }}][{{ j }}], l{{ j }}, on_pivot);
        {% endif %}
    {% endfor %}
    }
{% endfor %}
    return info;
}

{% if solves %}
{# One step of substitution: row k's entry becomes final, and leaves the rows that come `later`. #}
{% macro eliminate(k, later, slots) %}
    {% set top = k // lanes %}
    {
        let known = team_broadcast(divide((*x)[{{ top }}], diagonal[{{ top }}]), {{ k % lanes }}u);
        let reduced = fma(-(*a)[{{ top }}][{{ k }}], known, (*x)[{{ top }}]);
        (*x)[{{ top }}] = select(select((*x)[{{ top }}], known, lane == {{ k % lanes }}u), reduced, lane {{ later }} {{ k % lanes }}u);
    {% for slot in slots %}
        (*x)[{{ slot }}] = fma(-(*a)[{{ slot }}][{{ k }}], known, (*x)[{{ slot }}]);
    {% endfor %}
    {% if later == "<" %}
        finite &= is_finite(known);
    {% endif %}
    }
{% endmacro %}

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
{{ eliminate(k, ">", range(k // lanes + 1, plan.lane_rows)) }}
{% endfor %}
{% for k in range(n)|reverse %}
{{ eliminate(k, "<", range(k // lanes)) }}
{% endfor %}
    return finite;
}
{% endif %}
