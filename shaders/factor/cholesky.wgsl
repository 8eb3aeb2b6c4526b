{# Cholesky factorization and substitution for an n×n matrix in a team's registers. #}
{% import "common/team.wgsl" as team %}
{% import "factor/steps.wgsl" as steps %}
{% set lanes = plan.lanes %}
alias Rows = array<array<real, {{ [n, 1]|max }}>, {{ plan.lane_rows }}>;

// Turns the lower triangle into L. Returns 0, or the number of the first pivot that is not positive and finite.
{% if solves %}
// The upper triangle becomes Lᵀ, so that substitution in both directions finds its entries in the lane's own rows.
{% endif %}
fn cholesky_factor(a: ptr<function, Rows>) -> i32 {
    var before_failure = ~0u;
    var column: Column;
{% for top in range(plan.lane_rows) %}
{% call(window) steps.each([(top + 1) * lanes, n if (lab|default(0)) // 100 % 10 != 2 else 0]|min, span|default(1), start=top * lanes) %}
    {% set slots = range(top, plan.lane_rows) %}
        let owner = k - {{ top * lanes }}u;
        let own = (*a)[{{ top }}][{{ window[0] }}];
        let pivot = team_broadcast(own, owner);
        before_failure = select(min(before_failure, k), before_failure, is_positive_normal(pivot));
        let root = square_root(pivot);
    {% for slot in slots %}
        column[{{ slot }}] = divide((*a)[{{ slot }}][{{ window[0] }}], root);
    {% endfor %}
        let on_pivot = lane == owner;
        let kept = select(select(own, root.value, on_pivot), column[{{ top }}], lane > owner);
    {% if solves %}
        column[{{ top }}] = select(real(0.0), column[{{ top }}], lane > owner);
    {% endif %}
    {% if window[0] + 1 < n %}
{{ team.publish("column", window[0] + 1) }}
    {% endif %}
    {% for j in window[1:] %}
        let ahead{{ j }} = {{ steps.is_ahead(j, window) }};
        let l{{ j }} = {{ team.entry_of("column", top, "min(owner + %du, %du)"|format(j - window[0], window[-1] % lanes)) }};
        {% for slot in slots %}
        {% set entry = "(*a)[%d][%d]"|format(slot, j) %}
        {% set updated = "fma(-column[%d], l%d, %s)"|format(slot, j, entry) %}
        {% set updated = "select(%s, l%d, on_pivot)"|format(updated, j) if solves and slot == top else updated %}
        (*a)[{{ slot }}][{{ j - 1 }}] = select({{ entry }}, {{ updated }}, ahead{{ j }});
        {% endfor %}
    {% endfor %}
    {% for slot in slots %}
        (*a)[{{ slot }}][{{ window[-1] }}] = {{ "kept" if slot == top else "column[%d]"|format(slot) }};
    {% endfor %}
    {% for j in range(window[-1] + 1, n) %}
        let l{{ j }} = {{ team.entry("column", j) }};
        {% for slot in range(j // lanes, plan.lane_rows) %}
        (*a)[{{ slot }}][{{ j }}] = fma(-column[{{ slot }}], l{{ j }}, (*a)[{{ slot }}][{{ j }}]);
        {% endfor %}
        {% if solves %}
        (*a)[{{ top }}][{{ j }}] = select((*a)[{{ top }}][{{ j }}], l{{ j }}, on_pivot);
        {% endif %}
    {% endfor %}
{% endcall %}
{% endfor %}
    return i32(before_failure + 1u);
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
