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
