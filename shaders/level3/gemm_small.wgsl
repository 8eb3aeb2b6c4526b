{#
gemm for an m×n×k problem that one team holds. The team's rows are the blocks of C, of up to 4×4 entries each.
Like the tiled kernel it adds the products in the order of k, so the two give the same bytes.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level3/product.wgsl" as product %}
{{ team.declare() }}
{{ product.declare() }}

{% set height, width = [m, 4]|min, [n, 4]|min %}
{% set row_bound = "%du"|format(m) if m % height else none %}
{% set column_bound = "%du"|format(n) if n % width else none %}
alias Sums = array<array<real, {{ width }}>, {{ height }}>;

{% for depth in [4, k % 4] if 0 < depth <= k %}
fn accumulate{{ depth }}(sums: ptr<function, Sums>, i: u32, j: u32, l: u32) {
    var a: array<array<real, {{ depth }}>, {{ height }}>;
    var b: array<array<real, {{ width }}>, {{ depth }}>;
{% if structure == "symmetric" %}
    var stored: array<array<real, {{ height }}>, {{ height }}>;
{{ block.load(operands.a, "stored", ["max(i, l)", "min(i, l)"], [height, height], [row_bound, row_bound]) }}
    {% for r in range(height) %}{% for c in range(depth) %}
    a[{{ r }}][{{ c }}] = {{ product.symmetric_entry("stored", r, c, "i", "l") }};
    {% endfor %}{% endfor %}
{% else %}
{{ block.load(operands.a, "a", ["i", "l"], [height, depth], [row_bound, none]) }}
{% endif %}
{{ block.load(operands.b, "b", ["l", "j"], [depth, width], [none, column_bound]) }}
{% for l in range(depth) %}{% for i in range(height) %}{% for j in range(width) %}
    (*sums)[{{ i }}][{{ j }}] = fma(a[{{ i }}][{{ l }}], b[{{ l }}][{{ j }}], (*sums)[{{ i }}][{{ j }}]);
{% endfor %}{% endfor %}{% endfor %}
}
{% endfor %}

fn block_sums(i: u32, j: u32) -> Sums {
    var sums = Sums();
{% for l in range(0, k, 4) %}
    accumulate{{ [k - l, 4]|min }}(&sums, i, j, {{ l }}u);
{% endfor %}
    return sums;
}

fn multiply_block(index: u32) {
    let corner = 4u * {{ "vec2(index / %du, index %% %du)"|format((n + 3) // 4, (n + 3) // 4) if written == "all" else "lower_pair(index)" }};
    let i = corner.x;
    let j = corner.y;
    var sums = block_sums(i, j);
{% if plus_transpose %}
    let opposite = block_sums(j, i);
    {% for r in range(height) %}{% for c in range(width) %}
    sums[{{ r }}][{{ c }}] += opposite[{{ c }}][{{ r }}];
    {% endfor %}{% endfor %}
{% endif %}
{{ product.finish("sums", ["i", "j"], [height, width], [row_bound, column_bound]) }}
}

{% call entry.main() %}
{% if plan.lane_rows == 1 %}
    if lane < {{ plan.rows }}u { multiply_block(lane); }
{% else %}
    for (var index = lane; index < {{ plan.rows }}u; index += {{ plan.lanes }}u) { multiply_block(index); }
{% endif %}
{% endcall %}
