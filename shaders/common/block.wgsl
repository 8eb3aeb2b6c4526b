{#
Moves a block between a matrix operand and one lane's registers, by runs along whichever axis is contiguous.
`block[r][c]` is the entry at `corner + (r, c)`; both are multiples of the operand's width. `size` is the block's, and
`bounds` holds a WGSL expression for each of the matrix's lengths, or none where the block cannot pass it. A block
whose rows and columns are spread out has their distances from the corner as two further items of `size`.
#}

{% macro each_run(o, size) %}
{% set step = [o.width if o.unit == 0 else 1, o.width if o.unit == 1 else 1] %}
{% for r in range(0, size[0], step[0]) %}
{% for c in range(0, size[1], step[1]) %}
{% set entries = namespace(list=[]) %}
{% for e in range(o.width) %}
{% set entries.list = entries.list + ["[%d][%d]"|format(r + e % step[0], c + e % step[1])] %}
{% endfor %}
{{ caller([size[2][r], size[3][c]] if size|length > 2 else [r, c], step, entries.list) }}
{% endfor %}
{% endfor %}
{% endmacro %}

{# Entries past the bounds repeat the last ones within them. #}
{% macro load(o, block, corner, size, bounds) %}
{% call(at, step, entries) each_run(o, size) %}
    {
        let run = {{ o.name }}_load(
        {%- for axis in [0, 1] %}
            {%- set index = "%s + %du"|format(corner[axis], at[axis]) %}
            {{- index if bounds[axis] is none else "min(%s, %s - %du)"|format(index, bounds[axis], step[axis]) }},
        {%- endfor %});
        {% for entry in entries %}{{ block }}{{ entry }} = run[{{ loop.index0 }}]; {% endfor %}
    }
{% endcall %}
{% endmacro %}

{% macro store(o, block, corner, size, bounds) %}
{% call(at, step, entries) each_run(o, size) %}
    if true {% for axis in [0, 1] if bounds[axis] is not none %} && {{ corner[axis] }} + {{ at[axis] }}u < {{ bounds[axis] }}{% endfor %} {
        {{ o.name }}_store({{ corner[0] }} + {{ at[0] }}u, {{ corner[1] }} + {{ at[1] }}u,
            {% for entry in entries %}{{ block }}{{ entry }}, {% endfor %});
    }
{% endcall %}
{% endmacro %}
