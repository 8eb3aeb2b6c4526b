{% import "common/pivoting.wgsl" as pivoting %}
{% import "export/team.wgsl" as exported %}
{% import "factor/lu_solve.wgsl" as lu %}
{{ exported.declare() }}
{{ pivoting.declare() }}
{% set job = "factor" %}
{% set pivots = true %}
{% set span = 1 if n <= 32 else 8 %}
{% include "factor/pivot.wgsl" %}
{% include "factor/lu.wgsl" %}
{{ lu.declare() }}
{% set slots = range(plan.lane_rows)|list %}

// Elimination leaves each row where it was. This moves a column's entries to the places that their rows were given.
fn in_place(column: Column, state: Elimination) -> Column {
    return Column(
{% for slot in slots %}
        team_gather(column, state.chosen[{{ slot }}] & ROW_MASK),
{% endfor %}
    );
}

fn hand_over(rows: Rows, state: Elimination, a: ptr<function, Rows>, piv: ptr<function, Keys>) {
{% for j in range(n) %}
    {
        let column = in_place(Column({% for slot in slots %}rows[{{ slot }}][{{ j }}], {% endfor %}), state);
       {% for slot in slots %} (*a)[{{ slot }}][{{ j }}] = column[{{ slot }}];{% endfor %}

    }
{% endfor %}
{% for slot in slots %}
    (*piv)[{{ slot }}] = u32(place_in(state.chosen[{{ slot }}]));
{% endfor %}
}

// Replaces `a` by L and U, and gives in `piv` the row, from 0, with which each row was exchanged in turn.
// Returns 0, or k if the k-th pivot is zero or not finite.
fn getrf(a: ptr<function, Rows>, piv: ptr<function, Keys>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    let state = eliminate(a, {{ n }}u);
    hand_over(*a, state, a, piv);
    return i32(failure(state));
}

// Replaces `lu`, which holds A, by L and U, and `b` by the solution. `piv` gets the row, from 0, with which each row was
// exchanged in turn. Returns 0; k if the k-th pivot is zero or not finite, and `b` then has no meaning; or {{ n + 1 }} if the
// solution is not finite.
fn gesv(lu: ptr<function, Rows>, piv: ptr<function, Keys>, b: ptr<function, Column>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    var a = *lu;
    let state = eliminate(&a, {{ n }}u);
    let by = pivots_of(state);
    var x = *b;
    var finite = true;
{{ lu.solve() }}
    *b = in_place(x, state);
    hand_over(a, state, lu, piv);
    return select(i32(failure(state)), {{ n + 1 }}, failure(state) == 0u && !finite);
}
