{#
Householder reflections of matrices in a team's registers, where `matrix[slot][j]` is entry j of a lane's row. Each step
moves the columns that remain one place to the left, so loops need not index registers by a variable. Every sum runs
along a row or a shared vector in the order of its indices, so no plan changes it.
#}
{% import "common/team.wgsl" as team %}

{#
Declares `team_NAME()`, which runs the caller's statements for each k below `count`, once for each of the `parts`. Beyond
the smallest sizes it has a few loops, each as wide as its first k, `start`, needs.
Each body is a function, since long ones compile slowly.
#}
{% macro declare_steps(name, count, parts=1) %}
{% set length = 1 if n <= 8 else (count + 3) // 4 or 1 %}
{% for start in range(0, count, length) %}{% for part in range(parts) %}
fn team_{{ name }}_{{ start }}_{{ part }}(k: u32) {
{{ caller(start, part) }}
}
{% endfor %}{% endfor %}

fn team_{{ name }}() {
{% for start in range(0, count, length) %}
    {% set end = [start + length, count]|min %}
    {% if end == start + 1 %}
    {
        let k = {{ start }}u;
    {% else %}
    for (var k = {{ start }}u; k < {{ end }}u; k++) {
    {% endif %}
        {% for part in range(parts) %}team_{{ name }}_{{ start }}_{{ part }}(k); {% endfor %}
    }
{% endfor %}
}
{% endmacro %}

{#
Puts the Column `column` in the shared vector `shared`, from row `head` on, and then zeros in place of the rows from
`first` to before `head`. Those become zero in `column` too.
#}
{% macro share(shared, column, head, first, rows) %}
{% for slot in range(first // plan.lanes, (rows - 1) // plan.lanes + 1) %}
    {
        let i = {{ team.row(slot) }};
        {{ column }}[{{ slot }}] = select({{ column }}[{{ slot }}], real(0.0), i < {{ head }});
        if i - {{ first }}u < {{ rows - first }}u {
            {{ shared }}[own()][i + select(0u, {{ rows - first }}u, i < {{ head }}) - ({{ head }})] = {{ column }}[{{ slot }}];
        }
    }
{% endfor %}
    team_sync();
{% endmacro %}

{# Entry j of the vector of the Reflector `h`. #}
{% macro entry(j) %}{{ "h.head" if j == 0 else "vector[own()][%d]"|format(j) }}{% endmacro %}

{# A barrier that makes the compiler read a long shared vector again, where it would spill registers to hold it. #}
{% macro forget(length) %}
    {{ "team_sync();" if length > (16 if real == "f32" else 8) else "" }}
{% endmacro %}

{#
Declares the Reflector `h` that clears the first column of `matrix`, which has `rows` rows, below row k + `offset`.
Its vector goes to the Column `column`, and to `KEPT[k]` with its weight. The rows of `transpose`, from their entry `skip` on,
are the `columns` columns of `matrix`. What H takes from those after k goes to the Column `weight` and to `weights`.
#}
{% macro find(matrix, transpose, skip, kept, rows, columns, offset, start) %}
{% set slots = range(start // plan.lanes, (rows - 1) // plan.lanes + 1) %}
{% set weighed = range((start + 1) // plan.lanes, (columns - 1) // plan.lanes + 1) if start + 1 < columns else [] %}
    var column: Column;
    var weight: Column;
{% for slot in slots %}
    column[{{ slot }}] = {{ matrix }}[{{ slot }}][0];
{% endfor %}
{{ share("vector", "column", "k + %du"|format(offset), start + offset, rows) }}
    var tail = real(0.0);
{% for j in range(1, rows - start - offset) %}
    tail = fma({{ entry(j) }}, {{ entry(j) }}, tail);
    {% for slot in weighed %}
    weight[{{ slot }}] = fma({{ transpose }}[{{ slot }}][{{ skip + j }}], {{ entry(j) }}, weight[{{ slot }}]);
    {% endfor %}
{% endfor %}
    let h = reflector(vector[own()][0], tail, tail < NEGLIGIBLE_SQUARE);
{% for slot in slots %}
    column[{{ slot }}] = select(column[{{ slot }}], h.head, {{ team.row(slot) }} == k + {{ offset }}u);
{% endfor %}
{% if kept %}
    {{ kept }}[k] = Kept({% for at in range(plan.lane_rows // 2 * 2 + 2) %}{{ "vec2<real>(" if at is even else "" }}
        {%- if at in slots %}select(column[{{ at }}], real(0.0), {{ team.row(at) }} < k + {{ offset }}u)
        {%- else %}{{ "h.weight" if at == plan.lane_rows else "0.0" }}{% endif %}{{ ", " if at is even else "), " }}{% endfor %});
{% endif %}
    if lane == 0u && k + {{ offset }}u < {{ n }}u { set_{{ "band" if offset else "diagonal" }}(k + {{ offset }}u, h.beta); }
{% for slot in weighed %}
    weight[{{ slot }}] = h.weight * fma({{ transpose }}[{{ slot }}][{{ skip }}], h.head, weight[{{ slot }}]);
{% endfor %}
{% if weighed %}
{{ share("weights", "weight", "k + 1u", start + 1, columns) }}
{% endif %}
{% endmacro %}

{# Takes `weight` times the vector of `h` from the rows of `matrix` after `start`. #}
{% macro from_right(matrix, rows, length, start) %}
{% for j in range(length) %}
    {% for slot in range((start + 1) // plan.lanes, (rows - 1) // plan.lanes + 1) %}
    {{ matrix }}[{{ slot }}][{{ j }}] = fma(-weight[{{ slot }}], {{ entry(j) }}, {{ matrix }}[{{ slot }}][{{ j }}]);
    {% endfor %}
{% endfor %}
{% endmacro %}

{# Takes `column` times `weights` from the rows of `matrix` from `first` on, and drops its first column. #}
{% macro from_left(matrix, rows, length, first) %}
{% for j in range(length) %}
    {% for slot in range(first // plan.lanes, (rows - 1) // plan.lanes + 1) %}
    {{ matrix }}[{{ slot }}][{{ j }}] = fma(-weights[own()][{{ j }}], column[{{ slot }}], {{ matrix }}[{{ slot }}][{{ j + 1 }}]);
    {% endfor %}
{% endfor %}
{% endmacro %}

{# Multiplies the `count` rows of `matrix` by the reflection `kept`, of `rows` rows, which is zero before row `first`. #}
{% macro reflect_rows(matrix, count, kept, rows, first) %}
{% set slots = range((count - 1) // plan.lanes + 1) %}
    let kept = {{ kept }};
{% for slot in range(first // plan.lanes, (rows - 1) // plan.lanes + 1) %}
    if {{ team.row(slot) }} < {{ rows }}u { vector[own()][{{ team.row(slot) }}] = kept[{{ slot // 2 }}][{{ slot % 2 }}]; }
{% endfor %}
    let factor = -kept[{{ plan.lane_rows // 2 }}][{{ plan.lane_rows % 2 }}];
    team_sync();
    var weight: Column;
{% for j in range(first, rows) %}{% for slot in slots %}
    weight[{{ slot }}] = fma({{ matrix }}[{{ slot }}][{{ j }}], vector[own()][{{ j }}], weight[{{ slot }}]);
{% endfor %}{% endfor %}
{{ forget(rows - first) }}
    {% for slot in slots %}let share{{ slot }} = factor * weight[{{ slot }}]; {% endfor %}

{% for j in range(first, rows) %}{% for slot in slots %}
    {{ matrix }}[{{ slot }}][{{ j }}] = fma(share{{ slot }}, vector[own()][{{ j }}], {{ matrix }}[{{ slot }}][{{ j }}]);
{% endfor %}{% endfor %}
    team_sync();
{% endmacro %}

{# Gives the zero `matrix` the first `count` rows of the identity. #}
{% macro identity(matrix, count) %}
{% for j in range(count) %}
    {{ matrix }}[{{ j // plan.lanes }}][{{ j }}] = real(lane == {{ j % plan.lanes }}u);
{% endfor %}
{% endmacro %}

{#
Declares `matrix`, `MATRIX_kept`, and `team_form_MATRIX()`, which makes the first the product of the `count` reflections
in the second. The k-th of them starts at row k + `offset`.
#}
{% macro declare_product(matrix, rows, count, offset) %}
var<private> {{ matrix }}: array<array<real, {{ rows }}>, {{ (rows - 1) // plan.lanes + 1 }}>;
var<private> {{ matrix }}_kept: array<Kept, {{ n }}>;

{% call(start, part) declare_steps("reflect_" ~ matrix, count) %}
{{ reflect_rows(matrix, rows, matrix ~ "_kept[k]", rows, start + offset) }}
{% endcall %}

fn team_form_{{ matrix }}() {
{{ identity(matrix, rows) }}
    team_reflect_{{ matrix }}();
}
{% endmacro %}

{# As `declare_product`, for only the first n of m columns. Lanes work them out as rows, and then pass them round. #}
{% macro declare_thin_product(matrix) %}
{% set slots = range((n - 1) // plan.lanes + 1) %}
var<private> {{ matrix }}: array<array<real, {{ n }}>, {{ plan.lane_rows }}>;
var<private> {{ matrix }}_kept: array<Kept, {{ n }}>;
var<private> {{ matrix }}_columns: array<array<real, {{ m }}>, {{ slots|length }}>;

fn team_reflect_{{ matrix }}(k: u32) {
{{ reflect_rows(matrix ~ "_columns", n, matrix ~ "_kept[k]", m, 0) }}
}

{% for held in slots %}
{% set owners = range([plan.lanes, n - held * plan.lanes]|min) %}
fn team_pass_{{ matrix }}_{{ held }}() {
    for (var owner = 0u; owner < {{ owners|length }}u; owner++) {
        if lane == owner {
    {% for i in range(m) %}
            vector[own()][{{ i }}] = {{ matrix }}_columns[{{ held }}][{{ i }}];
    {% endfor %}
        }
        team_sync();
    {% for slot in range(plan.lane_rows) %}
        {
            let entry = vector[own()][min({{ team.row(slot) }}, {{ m - 1 }}u)];
        {% for owner in owners %}
            if owner == {{ owner }}u { {{ matrix }}[{{ slot }}][{{ held * plan.lanes + owner }}] = entry; }
        {% endfor %}
        }
    {% endfor %}
        team_sync();
    }
}
{% endfor %}

fn team_form_{{ matrix }}() {
{{ identity(matrix ~ "_columns", n) }}
    for (var k = {{ n }}u; k > 0u; k--) { team_reflect_{{ matrix }}(k - 1u); }
    {% for held in slots %}team_pass_{{ matrix }}_{{ held }}(); {% endfor %}

}
{% endmacro %}
