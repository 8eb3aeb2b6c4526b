{# How a team walks one segment: in each of its `steps`, every row takes a run of four elements. A `whole` segment fills them all. #}

{% macro start(row, step) %}(4u * ({{ row }} + {{ step }} * {{ rows }}u)){% endmacro %}

{# Declares `fn NAME_run(start)`. Past the end it gives other elements, which the caller must not use. #}
{% macro declare_run(name) %}
{% set o = operands[name] %}
fn {{ name }}_run(start: u32) -> vec4<{{ o.scalar }}> {
{% for at in range(0, 4, o.width) %}
    let part{{ at }} = {{ name }}_load({{ "start + %du"|format(at) if whole else "min(start + %du, params.length - %du)"|format(at, o.width) }});
{% endfor %}
    return vec4({% for e in range(4) %}part{{ e - e % o.width }}[{{ e % o.width }}], {% endfor %});
}
{% endmacro %}
