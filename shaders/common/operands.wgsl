{#
Accessors for the current problem's part of each operand NAME, with one index per axis:

    NAME_get(i, j)           NAME_set(i, j, value)    one element; `set` needs a width of 1
    NAME_load(i, j)          NAME_store(i, j, …)      `width` elements along the `unit` axis, from a multiple of `width`

They hide offsets, strides and bindings, and whether the operand is staged in workgroup memory or is a plain value.
#}
{% for name, o in operands|items %}
{% set indices = ["i", "j", "k", "l"][:o.rank] %}
{% set declared %}{% for index in indices %}{{ index }}: u32, {% endfor %}{% endset %}
{% set passed = indices|join(", ") %}
{% set run = "array<%s, %d>"|format(o.scalar, o.width) %}
{% set entry = o.scalar if o.width == 1 else "vec%d<%s>"|format(o.width, o.scalar) %}
{% set values %}{% for e in range(o.width) %}value{{ e }}: {{ o.scalar }}, {% endfor %}{% endset %}
{% if o.binding is none %}
fn {{ name }}_load({{ declared }}) -> {{ run }} { return {{ run }}(params.{{ name }}_value); }
fn {{ name }}_store({{ declared }}{{ values }}) {}
{% else %}
fn {{ name }}_at(problem: u32, {{ declared }}) -> u32 {
    return params.{{ name }}_offset
    {% if two_batch_axes %}
        + problem / params.inner_count * params.{{ name }}_outer + problem % params.inner_count * params.{{ name }}_inner
    {% else %}
        + problem * params.{{ name }}_inner
    {% endif %}
    {% for index in indices %}
        + {{ index }} {{ "/ %du"|format(o.width) if loop.index0 == o.unit else "* params.%s_stride%d"|format(name, loop.index0) }}
    {% endfor %};
}
{% if o.stage %}
{% include "common/stage.wgsl" %}
{% set line = indices[1 - o.stage.along] if o.rank == 2 else "0u" %}
{% set place = "%s_stage[%s_staged_at(team, %s, %s / %du)]"|format(name, name, line, indices[o.stage.along], o.width) %}
{% else %}
{% set place = "buffer%d[%s_at(problem, %s)]"|format(o.binding, name, passed) %}
{% endif %}

fn {{ name }}_load({{ declared }}) -> {{ run }} {
    let entry = {{ place }};
    return {{ run }}({% for e in range(o.width) %}entry{{ "[%d]"|format(e) if o.width > 1 else "" }}, {% endfor %});
}
{% if o.writes %}
fn {{ name }}_store({{ declared }}{{ values }}) {
    if live { {{ place }} = {{ entry }}({% for e in range(o.width) %}value{{ e }}, {% endfor %}); }
}
{% endif %}
{% endif %}

fn {{ name }}_get({{ declared }}) -> {{ o.scalar }} {
{% if o.width == 1 %}
    return {{ name }}_load({{ passed }})[0];
{% else %}
    return {{ place }}[{{ indices[o.unit] }} % {{ o.width }}u];
{% endif %}
}
{% if o.writes and o.width == 1 %}
fn {{ name }}_set({{ declared }} value: {{ o.scalar }}) {
    {{ name }}_store({% for index in indices %}{{ index }}, {% endfor %}value);
}
{% endif %}

{% endfor %}
