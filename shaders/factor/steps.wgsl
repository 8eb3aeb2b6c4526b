{#
Runs its body for each k from `start` up to `count`. Every `span` steps share one copy of the text, in a loop, which trades a few
selects for a shorter compilation. The body gets the range of k in its copy, and must index registers by constants.
#}
{% macro each(count, span, descending=false, start=0) %}
{% for first in (range(start, count, span)|reverse if descending else range(start, count, span)) %}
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
A body may rotate its window's columns instead: each step moves them down one register and puts its own column last.
Column k is then always first, and all are back in order at the end. This tells whether register j holds a column after k.
#}
{% macro is_ahead(j, window) %}k <= {{ window[-1] - (j - window[0]) }}u{% endmacro %}
