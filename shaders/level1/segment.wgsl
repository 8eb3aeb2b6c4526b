{# How a team walks one segment: in each of its `steps`, every row takes a run of four elements. #}

{% macro start(row, step) %}(4u * ({{ row }} + {{ step * plan.rows }}u)){% endmacro %}

{# Declares `fn NAME_run(start)`. Past the end it gives other elements, which the caller must not use. #}
{% macro declare_run(name) %}
{% set o = operands[name] %}
fn {{ name }}_run(start: u32) -> vec4<{{ o.scalar }}> {
{% for at in range(0, 4, o.width) %}
    let part{{ at }} = {{ name }}_load(min(start + {{ at }}u, params.length - {{ o.width }}u));
{% endfor %}
    return vec4({% for e in range(4) %}part{{ e - e % o.width }}[{{ e % o.width }}], {% endfor %});
}
{% endmacro %}
