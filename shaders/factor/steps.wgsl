{#
Runs its body for each k below `count`. Every `span` steps share one copy of the text, in a loop, which trades a few
selects for a shorter compilation. The body gets the range of k in its copy, and must index registers by constants.
#}
{% macro each(count, span, descending=false) %}
{% for first in (range(0, count, span)|reverse if descending else range(0, count, span)) %}
{% set end = [first + span, count]|min %}
{% if end == first + 1 %}
    {
        let k = {{ first }}u;
{% else %}
    for (var done = 0u; done < {{ end - first }}u; done++) {
        let k = {{ "%du - done"|format(end - 1) if descending else "%du + done"|format(first) }};
{% endif %}
{{ caller(range(first, end)|list) }}
    }
{% endfor %}
{% endmacro %}

{# The expression `pattern` for the one index in `window` that k equals. #}
{% macro at_k(pattern, window) %}
{%- for index in window[1:] %}select({% endfor -%}
{{ pattern|format(window[0]) }}
{%- for index in window[1:] %}, {{ pattern|format(index) }}, k == {{ index }}u){% endfor -%}
{% endmacro %}

{#
Declares `fn NAME_j(a: ptr<function, Rows>, …)` for each j from `start` to `end`, which runs the body for the columns from j up
to `end`. Each calls the next, so a triangle of updates takes the text of one row. Drivers inline the calls.
#}
{% macro declare_tails(name, parameters, start, end) %}
{% for j in range(start, end + 1) %}
fn {{ name }}_{{ j }}(a: ptr<function, Rows>{% for name, type in parameters %}, {{ name }}: {{ type }}{% endfor %}) {
    {% if j < end %}
{{ caller(j) }}
    {{ name }}_{{ j + 1 }}(a, {{ parameters|map("first")|join(", ") }});
    {% endif %}
}
{% endfor %}
{% endmacro %}
