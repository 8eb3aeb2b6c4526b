{#
The comment above an export. Beside the variables of function.wgsl it sees the op's `description`, `convention`,
`options` and `outputs`, and the function's `signature` and `workgroup_bytes`.
#}
// {{ op }} in {{ real }}, from glass {{ version }} (MIT licence).
{% for line in description|lines %}
//{{ " " ~ line if line else "" }}
{% endfor %}
//
{% for line in signature|lines %}
//     {{ line }}
{% endfor %}
//
{% for option in options %}
// {{ option.name }}: {{ option.doc }}
    {% if option.words and "true" not in option.words %}
//     {% for word in option.words %}{{ loop.index0 }}u is {{ word }}{{ "." if loop.last else ", " }}{% endfor %}

    {% endif %}
{% endfor %}
{% if convention != "team" %}
    {% if outputs|length > 1 %}
// The result's {{ "components" if convention == "elementwise" else "fields" }} are {{ outputs|join(", ") }}.
    {% endif %}
    {% if convention == "fixed" %}
// Matrix types are indexed [column][row], and nested arrays [row][column]. A quaternion is (x, y, z, w).
    {% endif %}
{% elif plan.tier == "thread" %}
// One invocation holds the whole problem, with a[i][j] as row i and column j.
{% else %}
    {% set lanes = plan.lanes %}
// `index` is the built-in {{ "subgroup_invocation_id" if plan.tier == "subgroup" else "local_invocation_index" }}. {{ lanes }} consecutive invocations share one problem.
// Row i of each operand is on the lane where index % {{ lanes }} == i % {{ lanes }}, as its element [i / {{ lanes }}]. Further rows are ignored.
    {% if plan.tier == "subgroup" %}
// Subgroups must be full and have {{ lanes }} lanes or more, and all of a subgroup must make the call together.
// It needs the device feature SUBGROUP.
    {% else %}
// The workgroup's size must be a multiple of {{ lanes }}, up to {{ plan.teams * lanes }}. All of it must make the call together.
    {% endif %}
{% endif %}
{% if convention == "team" and "info" in outputs %}
// It returns info, as the comment above the function says.
{% endif %}
// It takes {{ "%d bytes of"|format(workgroup_bytes) if workgroup_bytes else "no" }} workgroup memory.
{% if real == "f64" %}
// The module must start with `enable wgpu_f64;`, and needs the device features SHADER_F64 and SHADER_INT64.
{% endif %}
