{# Applies `function` to a run of `length` elements. `inputs` names its arguments, and `outputs` its results. #}
{% include "common/kernel.wgsl" %}
{% for file in library or ["common/elementary.wgsl" if function is startingwith "precise_" else "level1/elementwise.wgsl"] %}
{% include file %}
{% endfor %}
{% import "common/entry.wgsl" as entry %}

{% call entry.main() %}
{% for name in inputs %}
    {% set o = operands[name] %}
    var {{ name }}_in: array<{{ o.scalar }}, {{ length }}>;
    {% for at in range(0, length, o.width) %}
    { let run = {{ name }}_load({{ "%du"|format(at) if o.rank else "" }});{% for e in range(o.width) %} {{ name }}_in[{{ at + e }}] = run[{{ e }}];{% endfor %} }
    {% endfor %}
{% endfor %}
{% for at in range(length) %}
    let result{{ at }} = {{ function }}({% for name in inputs %}{{ name }}_in[{{ at }}]{{ "" if loop.last else ", " }}{% endfor %});
{% endfor %}
{% for name in outputs %}
    {% set o = operands[name] %}
    {% set part = "[%d]"|format(loop.index0) if loop.length > 1 else "" %}
    {% for at in range(0, length, o.width) %}
    {{ name }}_store({{ at }}u, {% for e in range(o.width) %}result{{ at + e }}{{ part }}, {% endfor %});
    {% endfor %}
{% endfor %}
{% endcall %}
