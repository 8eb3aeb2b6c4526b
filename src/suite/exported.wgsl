{#
A user's kernel around an exported function, by the rules of docs/shaders.md. Each problem is `length` numbers, which
hold its `values` from their `start` on, by rows.
#}
{% macro type(v) -%}
{% if team and v.is_shared %}array<{{ "array<%s, %d>"|format(v.scalar, v.shape[1]) if v.has_columns else v.scalar }}, {{ (v.shape[0] - 1) // lanes + 1 }}>
{%- elif team %}{{ "array<%s, %d>"|format(v.scalar, v.shape[0]) if v.shape else v.scalar }}
{%- elif v.is_matrix %}mat{{ v.shape[1] }}x{{ v.shape[0] }}<{{ real }}>
{%- elif v.shape|length == 1 and v.shape[0] in [2, 3, 4] %}vec{{ v.shape[0] }}<{{ real }}>
{%- else %}{{ "array<" * v.shape|length }}{{ real }}{% for len in v.shape|reverse %}, {{ len }}>{% endfor %}{% endif %}
{%- endmacro %}
{% macro element(v, indices) %}{% for index in (indices|reverse if v.is_matrix else indices) %}[{{ index }}]{% endfor %}{% endmacro %}
{# The loops over a lane's entries. The body gets an entry's subscripts and its place in the buffer. #}
{% macro each_entry(v) %}
    {% set step = lanes if v.is_shared else 1 %}
    {% set columns = v.shape[1] if v.has_columns else 1 %}
    for (var i = index % {{ step }}u; i < {{ v.shape[0] if v.shape else 1 }}u; i += {{ step }}u) {
        let slot = i / {{ step }}u;
        for (var j = 0u; j < {{ columns }}u; j++) {
            {{ caller("[slot][j]" if v.has_columns else "[slot]" if v.shape else "", "data[first + %du + i * %du + j]"|format(v.start, columns)) }}
        }
    }
{% endmacro %}

@group(0) @binding(0) var<storage, read_write> data: array<{{ real }}>;

@compute @workgroup_size({{ threads }})
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
{% if tier == "subgroup" %}
    @builtin(subgroup_id) subgroup: u32,
    @builtin(subgroup_size) size: u32,
    @builtin(subgroup_invocation_id) index: u32,
) {
    let thread = subgroup * size + index;
{% else %}
    @builtin(local_invocation_index) index: u32,
) {
    let thread = index;
{% endif %}
    let problem = (group.x * {{ threads }}u + thread) / {{ lanes }}u;
    let first = problem * {{ length }}u;
{% if team %}
    // A caller may leave anything past the last row, so every other problem has NaN there.
    let stray = select(7.0, bitcast<f32>(0x7fc00000u | problem), problem % 2u == 1u);
    {% set operands = values|rejectattr("name", "eq", "info")|list %}
    {% for v in operands %}
    var {{ v.name }}_in: {{ type(v) }};
        {% if v.is_argument and v.is_shared %}
            {% for j in range(v.shape[1] if v.has_columns else 1) %}
    {{ v.name }}_in[{{ (v.shape[0] - 1) // lanes }}]{{ "[%d]"|format(j) if v.has_columns else "" }} = {{ v.scalar }}({{ "stray" if v.scalar == real else 7 }});
            {% endfor %}
        {% endif %}
        {% if v.is_argument %}
    {% call(entry, stored) each_entry(v) %}{{ v.name }}_in{{ entry }} = {{ v.scalar }}({{ stored }});{% endcall %}
        {% endif %}
    {% endfor %}
    {% set infos = values|selectattr("name", "eq", "info")|list %}
    {{ "let info = " if infos else "" }}{{ function }}({% for v in operands %}&{{ v.name }}_in, {% endfor %}{{ "" if tier == "thread" else "index" }});
    {% for v in infos %}
    if index % {{ lanes }}u == 0u { data[first + {{ v.start }}u] = {{ real }}(info); }
    {% endfor %}
    {% for v in operands if v.output %}
    {# What every lane gets is taken from the last. #}
    if {{ "info == 0" if infos and v.is_argument else "true" if v.is_shared else "index %% %du == %du"|format(lanes, lanes - 1) }} {
    {% call(entry, stored) each_entry(v) %}{{ stored }} = {{ real }}({{ v.name }}_in{{ entry }});{% endcall %}
    }
    {% endfor %}
{% else %}
    {% for v in values if v.is_argument %}
    var {{ v.name }}_in: {{ type(v) }};
        {% for indices in v.indices %}
    {{ v.name }}_in{{ element(v, indices) }} = data[first + {{ v.start + loop.index0 }}u];
        {% endfor %}
    {% endfor %}
    let returned = {{ function }}({% for argument in arguments %}{{ argument ~ "_in" if argument is string else argument|lower }}, {% endfor %});
    {% for v in values if v.output %}
        {% set result = "returned" if loop.length == 1 else "returned[%d]"|format(loop.index0) if elementwise else "returned." ~ v.output %}
        {% for indices in v.indices %}
    data[first + {{ v.start + loop.index0 }}u] = {{ real }}({{ result }}{{ element(v, indices) }});
        {% endfor %}
    {% endfor %}
{% endif %}
}
