{# Every kernel includes this first. src/kernels/compile.rs lists the variables that templates see. #}
{% if real == "f64" %}
enable wgpu_f64;
{% endif %}
alias real = {{ real }};

struct Params {
{% for name, suffix, type in uniforms %}
    {{ name }}{{ suffix }}: {{ type }},
{% endfor %}
}
@group(0) @binding(0) var<uniform> params: Params;

{% for binding in bindings %}
@group(0) @binding({{ loop.index }}) var<storage, {{ "read_write" if binding.writable else "read" }}> buffer{{ loop.index0 }}:
    array<{{ binding.scalar if binding.width == 1 else "vec%d<%s>"|format(binding.width, binding.scalar) }}>;
{% endfor %}

// The entry point sets these.
var<private> thread: u32; // within the workgroup
var<private> team: u32; // within the workgroup
var<private> lane: u32; // within the team
var<private> first_problem: u32; // the workgroup's
var<private> problem: u32; // the team's
var<private> group: u32; // among the workgroups of one problem
// Teams past the end of the batch, or masked out, still reach every barrier. They only lose their stores.
var<private> live: bool;

{% include "common/real.wgsl" %}
{% include "common/operands.wgsl" %}
