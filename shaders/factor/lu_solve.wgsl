{# Substitution with the rows `a` and the `state` that `eliminate` leaves, where `by` holds each row's pivot. #}
{% import "common/team.wgsl" as team %}

{# The row that was the pivot of step k. #}
{% macro owner(k) %}row_in(team_broadcast(as_carrier(state.chosen[{{ k // plan.lanes }}]), {{ k % plan.lanes }}u)){% endmacro %}

{# Put this once at module scope. #}
{% macro declare() %}
{% set slots = range(plan.lane_rows) %}
alias Pivots = array<Pivot, {{ plan.lane_rows }}>;

fn pivots_of(state: Elimination) -> Pivots {
    return Pivots({% for slot in slots %}as_pivot(state.pivot[{{ slot }}]), {% endfor %});
}

fn over_pivots(x: Column, by: Pivots) -> Column {
    return Column({% for slot in slots %}over(x[{{ slot }}], by[{{ slot }}]), {% endfor %});
}

// A key's row inside a real, which the team's primitives carry unharmed.
fn as_carrier(key: u32) -> real { return with_high_bits(0.0, high_bits(1.0) | (key & ROW_MASK)); }
fn row_in(carrier: real) -> u32 { return high_bits(carrier) & ROW_MASK; }

{% for name, later in [["forward", ">"], ["backward", "<"]] %}
// The `known` entry in place k leaves the places that come later.
fn {{ name }}(x: Column, column: Column, known: real, place: Indices, k: i32) -> Column {
    return Column({% for slot in slots %}select(x[{{ slot }}], fma(-column[{{ slot }}], known, x[{{ slot }}]), place[{{ slot }}] {{ later }} k), {% endfor %});
}
{% endfor %}

fn all_finite(x: Column, place: Indices) -> bool {
    return team_max(0u{% for slot in slots %} | u32(!is_finite(x[{{ slot }}]) & (place[{{ slot }}] >= 0)){% endfor %}) == 0u;
}
{% endmacro %}

{% macro column(k) %}Column({% for slot in range(plan.lane_rows) %}a[{{ slot }}][{{ k }}], {% endfor %}){% endmacro %}

{# Leaves in each row's `x` the solution's entry for its place, and clears `finite` if one is not. Elimination may have `carried` x. #}
{% macro solve(carried=false) %}
    {% for k in range(0 if carried else [n - 1, 0]|max) %}
        x = forward(x, {{ column(k) }}, team_entry(x, {{ owner(k) }}), state.place, {{ k }});
    {% endfor %}
    {% for k in range(1, [n, 1]|max)|reverse %}
        x = backward(x, {{ column(k) }}, team_entry(over_pivots(x, by), {{ owner(k) }}), state.place, {{ k }});
    {% endfor %}
        x = over_pivots(x, by);
        finite &= all_finite(x, state.place);
{% endmacro %}
