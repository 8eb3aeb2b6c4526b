{#
Householder reflections of matrices in a team's registers, where `matrix[slot][j]` is entry j of a lane's row.
Every sum runs along a row or a published column in the order of its indices, so no plan changes it.
#}
{% import "common/team.wgsl" as team %}

{#
Runs the caller's statements for each k below `count`, in at most four loops. Within one, k is from `start` to before `end`,
so registers before `start` are left out and only a few must be picked among. Full unrolling would compile too slowly.
#}
{% macro each_step(count) %}
{% set length = [(count + 3) // 4, 1]|max %}
{% for start in range(0, count, length) %}
    {% set end = [start + length, count]|min %}
    {% if end == start + 1 %}
    {
        let k = {{ start }}u;
    {% else %}
    for (var k = {{ start }}u; k < {{ end }}u; k++) {
    {% endif %}
{{ caller(start, end) }}
    }
{% endfor %}
{% endmacro %}

{# Declares the Column `column`, with column k of `matrix` in the `slots`. #}
{% macro take_column(matrix, slots, start, end) %}
    var column: Column;
{% for slot in slots %}
    column[{{ slot }}] = {{ matrix }}[{{ slot }}][{{ start }}];
    {% for j in range(start + 1, end) %}
    column[{{ slot }}] = select(column[{{ slot }}], {{ matrix }}[{{ slot }}][{{ j }}], k == {{ j }}u);
    {% endfor %}
{% endfor %}
{% endmacro %}

{#
Declares the Reflector `h` that clears `column` below row `head`, which is from `first` to before `end`. Its vector is
left in `column`, and on every lane in `h_J` for J from `first` to before `rows`.
#}
{% macro find(slots, head, first, end, rows) %}
    var leading = column[{{ first // plan.lanes }}];
{% for slot in slots %}
    leading = select(leading, column[{{ slot }}], {{ team.row(slot) }} == {{ head }});
    column[{{ slot }}] = select(real(0.0), column[{{ slot }}], {{ team.row(slot) }} > {{ head }});
{% endfor %}
    leading = team_broadcast(leading, ({{ head }}) % {{ plan.lanes }}u);
{{ team.publish("column", first) }}
    var tail = real(0.0);
    var h_{{ first }} = real(0.0);
{% for j in range(first + 1, rows) %}
    var h_{{ j }} = {{ team.entry("column", j) }};
    tail = fma(h_{{ j }}, h_{{ j }}, tail);
{% endfor %}
    let h = reflector(leading, tail);
{% for j in range(first, end) %}
    h_{{ j }} = select(h_{{ j }}, h.head, {{ head }} == {{ j }}u);
{% endfor %}
{% for slot in slots %}
    column[{{ slot }}] = select(column[{{ slot }}], h.head, {{ team.row(slot) }} == {{ head }});
{% endfor %}
{% endmacro %}

{# Sets `weight[slot]` to the multiple of the vector that the reflection takes from a row. #}
{% macro weigh(matrix, slot, columns) %}
    weight[{{ slot }}] = 0.0;
{% for j in columns %}
    weight[{{ slot }}] = fma({{ matrix }}[{{ slot }}][{{ j }}], h_{{ j }}, weight[{{ slot }}]);
{% endfor %}
    weight[{{ slot }}] *= h.tau;
{% endmacro %}

{% macro subtract(matrix, slot, columns) %}
{% for j in columns %}
    {{ matrix }}[{{ slot }}][{{ j }}] = fma(-weight[{{ slot }}], h_{{ j }}, {{ matrix }}[{{ slot }}][{{ j }}]);
{% endfor %}
{% endmacro %}

{# matrix ← matrix·H, which needs no other lane. #}
{% macro from_right(matrix, slots, columns) %}
{% for slot in slots %}
{{ weigh(matrix, slot, columns) }}
{{ subtract(matrix, slot, columns) }}
{% endfor %}
{% endmacro %}

{# matrix ← H·matrix, given the weights of its transpose's rows. They are left on every lane in `weight_J`. #}
{% macro from_left(matrix, slots, columns) %}
{{ team.publish("weight", columns|first) }}
{% for j in columns %}
    let weight_{{ j }} = {{ team.entry("weight", j) }};
    {% for slot in slots %}
    {{ matrix }}[{{ slot }}][{{ j }}] = fma(-weight_{{ j }}, column[{{ slot }}], {{ matrix }}[{{ slot }}][{{ j }}]);
    {% endfor %}
{% endfor %}
{% endmacro %}
