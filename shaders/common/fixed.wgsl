{# The kernel of every fixed-size op: loads the problems that a lane takes `together`, calls `function` and stores.
   src/ops/fixed.rs gives the variables. #}
{% include "common/kernel.wgsl" %}
{% for file in library %}
{% include file %}
{% endfor %}
{% import "common/entry.wgsl" as entry %}

{# The indices of element `at`, counted by rows, of an array of `shape`. #}
{% macro indices(shape, at) -%}
{% if shape|length > 1 %}{{ indices(shape[:-1], at // shape[-1]) }}{% endif %}{% if shape %}{{ at % shape[-1] }}u, {% endif %}
{%- endmacro %}

{# Element `at` of a WGSL value. Its matrix types are indexed by column first. #}
{% macro subscripts(shape, at, is_matrix=false) -%}
{% if is_matrix %}[{{ at % shape[1] }}][{{ at // shape[1] }}]
{%- elif shape %}{{ subscripts(shape[:-1], at // shape[-1]) }}[{{ at % shape[-1] }}]{% endif %}
{%- endmacro %}

{% macro type(shape, scalar) -%}
{% if not shape %}{{ scalar }}
{%- else %}array<{{ type(shape[1:], scalar) }}, {{ shape[0] }}>{% endif %}
{%- endmacro %}

{% call entry.main() %}
{% for v in values if v.is_argument %}
    {% for p in range(together) %}
    {% if v.is_matrix %}
    var {{ v.name }}_in{{ p }}: mat{{ v.shape[1] }}x{{ v.shape[0] }}<real>;
    {% elif v.shape|length == 1 and v.shape[0] in [2, 3, 4] %}
    var {{ v.name }}_in{{ p }}: vec{{ v.shape[0] }}<{{ v.scalar }}>;
    {% else %}
    {# naga tells an array of `real` from one of the type that `real` stands for. #}
    var {{ v.name }}_in{{ p }}: {{ type(v.shape, "real" if v.scalar == real else v.scalar) }};
    {% endif %}
    {% endfor %}
    {% if v.is_loaded %}
    {% set width = operands[v.name].width %}
    {% set count = v.order|length %}
    {{ "if %s_get() != 0.0"|format(v.unread_if_zero) if v.unread_if_zero else "" }} {
        {% for at in range(0, count * together, width) %}
        {
            let run = {{ v.name }}_load({{ indices(v.stored, at) }});
            {% for e in range(at, at + width) %}{{ v.name }}_in{{ e // count }}{{ subscripts(v.shape, v.order[e % count], v.is_matrix) }} = run[{{ e - at }}]; {% endfor %}
        }
        {% endfor %}
    }
    {% endif %}
{% endfor %}
{% for p in range(together) %}
    let returned{{ p }} = {{ function }}(
    {% for argument in arguments %}
        {{ argument.constant|lower if "constant" in argument else "params." ~ argument.size if "size" in argument else argument.value ~ "_in" ~ p }},
    {% endfor %}
    );
{% endfor %}
{% set results = values|selectattr("output")|list %}
{% for v in results if v.name in operands %}
    {% set field = "." ~ v.output if results|length > 1 else "" %}
    {% set o = operands[v.name] %}
    {% set count = v.order|length %}
    {% call entry.in_turns(o) %}
    {% for at in range(0, count * together, o.width) %}
    {% if o.parts > 1 and at > 0 and at % (count // o.parts) == 0 %}
{{ entry.next_part(o) }}
    {% endif %}
    {{ v.name }}_store({{ indices(v.stored, at) }}{% for e in range(at, at + o.width) %}returned{{ e // count }}{{ field }}{{ subscripts(v.shape, v.order[e % count], v.is_matrix) }}, {% endfor %});
    {% endfor %}
    {% endcall %}
{% endfor %}
{% endcall %}
