{# The kernel of every fixed-size op: loads one problem, calls `function` and stores. src/ops/fixed.rs gives the variables. #}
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

{% set ballast = lab // 1000 * 256 %}
{% if ballast %}
var<workgroup> ballast: array<u32, {{ ballast }}>;
{% endif %}
{% set turns = 2 if lab % 10 == 4 else 4 if lab % 10 == 6 else 1 if lab % 10 == 8 else 0 %}
{% if turns %}
{% set runs = (values|selectattr("output")|first).order|length * together // operands.result.width %}
var<workgroup> turn_stage: array<{{ "real" if operands.result.width == 1 else "vec%d<real>"|format(operands.result.width) }}, {{ plan.teams // turns * (runs // 2 * 2 + 1) }}>;
{% endif %}
{% call entry.main() %}
{% if ballast %}
    if params.count == 0xfffffff0u { ballast[thread * params.inner_count] = thread; workgroupBarrier(); live = ballast[thread] == 5u; }
{% endif %}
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
    {% if lab // 100 % 10 == 1 %}
    let idle{{ p }} = 0.0{% for v in values if v.is_loaded %}{% for at in v.order %} + {{ v.name }}_in{{ p }}{{ subscripts(v.shape, at, v.is_matrix) }}{% endfor %}{% endfor %};
    {% endif %}
{% endfor %}
{% set results = values|selectattr("output")|list %}
{% for v in results if v.name in operands %}
    {% set field = "." ~ v.output if results|length > 1 else "" %}
    {% set width = operands[v.name].width %}
    {% set count = v.order|length %}
    {% if turns %}
    {% set pitch = runs // 2 * 2 + 1 %}
    {% set some = plan.teams // turns %}
    {% for turn in range(turns) %}
    if thread / {{ some }}u == {{ turn }}u {
        {% for at in range(0, count * together, width) %}
        turn_stage[thread % {{ some }}u * {{ pitch }}u + {{ at // width }}u] = {{ "vec%d"|format(width) if width > 1 else "real" }}({% for e in range(at, at + width) %}returned{{ e // count }}{{ field }}{{ subscripts(v.shape, v.order[e % count], v.is_matrix) }}, {% endfor %});
        {% endfor %}
    }
    workgroupBarrier();
        {% for start in range(0, some * runs, plan.teams) %}
    if thread + {{ start }}u < {{ some * runs }}u {
        let item = thread + {{ start }}u;
        buffer{{ operands.result.binding }}[params.result_offset + (first_problem + {{ turn * some }}u) * {{ runs }}u + item] = turn_stage[item{{ " + item / %du"|format(runs) if pitch > runs else "" }}];
    }
        {% endfor %}
    {{ "" if loop.last else "workgroupBarrier();" }}
    {% endfor %}
    {% endif %}
    {% for at in range(0, count * together, width) if not turns %}
    {% if at > 0 and at % (count * together // operands[v.name].parts) == 0 %}
{{ entry.next_part(operands[v.name]) }}
    {% endif %}
    {{ v.name }}_store({{ indices(v.stored, at) }}{% for e in range(at, at + width) %}{% if lab // 100 % 10 == 1 %}{{ v.scalar }}(idle{{ e // count }}){% else %}returned{{ e // count }}{{ field }}{{ subscripts(v.shape, v.order[e % count], v.is_matrix) }}{% endif %}, {% endfor %});
    {% endfor %}
{% endfor %}
{% endcall %}
