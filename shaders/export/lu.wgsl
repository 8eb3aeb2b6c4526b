{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "export/team.wgsl" as exported %}
{% import "factor/lu_solve.wgsl" as lu %}
{{ exported.declare() }}
{{ pivoting.declare() }}
{% set job = {"inv": "invert", "det": "determinant", "slogdet": "determinant"}[op]|default("factor") %}
{% set pivots = true %}
{% set span = 1 if n <= 32 else 8 %}
{% include "factor/pivot.wgsl" %}
{% include "factor/pivot_product.wgsl" %}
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
    (*piv)[{{ slot }}] = place_in(state.chosen[{{ slot }}]);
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

// Gives in `result` the inverse of `a`, which it keeps. Returns 0; k if the k-th pivot is zero or not finite; or {{ n + 1 }} if
// the inverse is not finite. `result` is then NaN.
fn inv(a: ptr<function, Rows>, result: ptr<function, Rows>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    var rows = *a;
    let state = eliminate(&rows, {{ n }}u);
    let by = pivots_of(state);
    var largest = 0u;
{% for slot in slots %}{% for j in range(n) %}
    rows[{{ slot }}][{{ j }}] = over(rows[{{ slot }}][{{ j }}], by[{{ slot }}]);
    largest = max(largest, select(0u, size_bits(rows[{{ slot }}][{{ j }}]), {{ team.row(slot) }} < {{ n }}u));
{% endfor %}{% endfor %}
    let finite = is_finite(with_high_bits(0.0, team_max(largest)));
    let info = select(i32(failure(state)), {{ n + 1 }}, failure(state) == 0u && !finite);
    // The exchanges of rows come back as exchanges of columns.
    var inverse: Rows;
{% for j in range(n) %}
    {
        let column = in_place(Column({% for slot in slots %}rows[{{ slot }}][{{ j }}], {% endfor %}), state);
        let j = {{ lu.owner(j) }};
       {% for slot in slots %} inverse[{{ slot }}][j] = select(not_a_number(), column[{{ slot }}], info == 0);{% endfor %}

    }
{% endfor %}
    *result = inverse;
    return info;
}

// Gives in every lane's `result` the determinant of `a`, which it keeps. Returns 0; k if the k-th pivot is zero or not
// finite, and `result` is then 0 or NaN; or {{ n + 1 }} if it overflows.
fn det(a: ptr<function, Rows>, result: ptr<function, real>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    var rows = *a;
    let state = eliminate(&rows, {{ n }}u);
    *result = value_of(state.determinant);
    return select(i32(failure(state)), {{ n + 1 }}, failure(state) == 0u && overflows(state.determinant));
}

// Gives every lane the `sign` of the determinant of `a`, which it keeps, and in `result` the logarithm of its magnitude.
// Returns 0, or k if the k-th pivot is zero or not finite. They are then 0 and −∞, or NaN.
fn slogdet(a: ptr<function, Rows>, sign: ptr<function, real>, result: ptr<function, real>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    var rows = *a;
    let state = eliminate(&rows, {{ n }}u);
    *sign = sign_of(state.determinant);
    *result = logarithm_of(state.determinant);
    return i32(failure(state));
}
