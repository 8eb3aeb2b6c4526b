{#
A product with one term per entry at most: A is diagonal and given as a column, or k ≤ 1. Each lane takes 4×4 blocks
of C, and neighbouring lanes follow C's contiguous axis.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level3/product.wgsl" as product %}
{{ team.declare() }}
{{ product.declare() }}
{% set bounds = ["params.m", "params.n"] %}

fn corner_of(index: u32) -> vec2<u32> {
    let blocks = (vec2(params.m, params.n) + 3u) / 4u;
{% if written == "all" %}
    return 4u * {{ "vec2(index % blocks.x, index / blocks.x)" if operands.c.unit == 0 else "vec2(index / blocks.y, index % blocks.y)" }};
{% else %}
    return 4u * {{ "(blocks - 1u - lower_pair(index).yx)" if operands.c.unit == 0 else "lower_pair(index)" }};
{% endif %}
}

fn multiply_block(index: u32) {
    let corner = corner_of(index);
    var sums = Block();
{% for transposed in [false, true][:terms] %}
    {% set i, j = ["corner.y", "corner.x"] if transposed else ["corner.x", "corner.y"] %}
    {% set height = 4 if structure == "diagonal" else 1 %}
    {
        var a: array<array<real, 1>, 4>;
        var b: array<array<real, 4>, {{ height }}>;
{{ block.load(operands.a, "a", [i, "0u"], [4, 1], [bounds[0], none]) }}
{{ block.load(operands.b, "b", [i if height == 4 else "0u", j], [height, 4], [bounds[0] if height == 4 else none, bounds[1]]) }}
    {% for r in range(4) %}{% for c in range(4) %}
        {% set sum = "sums[%d][%d]"|format(c if transposed else r, r if transposed else c) %}
        {{ sum }} = fma(a[{{ r }}][0], b[{{ r % height }}][{{ c }}], {{ sum }});
    {% endfor %}{% endfor %}
    }
{% endfor %}
{{ product.finish("sums", ["corner.x", "corner.y"], [4, 4], bounds) }}
}

{% call entry.main() %}
{% if plan.grouped or plan.lane_rows == 1 %}
    let block = group * {{ plan.lanes }}u + lane;
    if block < params.blocks { multiply_block(block); }
{% else %}
    for (var block = lane; block < params.blocks; block += {{ plan.lanes }}u) { multiply_block(block); }
{% endif %}
{% endcall %}
