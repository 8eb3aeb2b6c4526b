{#
The `n`×`n` triangle `a`, `upper` or lower, as 4×4 blocks that every lane of a team reads together. The team keeps them
in workgroup memory if they fit, so that these reads are wide whatever the order and the layout.
#}
{% import "common/block.wgsl" as block %}
{% set blocks = (n + 3) // 4 %}
{% set lines = 2 * blocks * (blocks + 1) %}
{% set share = (lines + plan.lanes - 1) // plan.lanes %}
{# A single block is not worth the trip. #}
{% set kept = plan.teams <= triangles_that_fit and share <= 40 and n > 4 %}
{% set by_columns = operands.a.unit == 0 %}
{# Blocks that are neighbours here lie side by side in the buffer too, which may mean counting from the last corner. #}
{% set from_the_end = upper != by_columns %}

{% macro declare() %}
{% if kept %}
{% include "common/lower_pair.wgsl" %}
// The gap puts neighbouring teams in different banks.
struct Triangle {
    blocks: array<array<vec4<real>, 4>, {{ lines // 4 }}>,
    gap: vec4<real>,
}
var<workgroup> triangles: array<Triangle, {{ plan.teams }}>;

fn fetch_line(index: u32) -> vec4<real> {
    let pair = 4u * {{ "(%du - lower_pair(index / 4u))"|format(blocks - 1) if from_the_end else "lower_pair(index / 4u)" }};
    let across = {{ "min(pair.x + index %% 4u, %du)"|format(n - 1) if n % 4 else "pair.x + index % 4u" }};
    var line: array<array<real, {{ 1 if by_columns else 4 }}>, {{ 4 if by_columns else 1 }}>;
{% set bound = "%du"|format(n) if n % 4 else none %}
{% if by_columns %}
{{ block.load(operands.a, "line", ["pair.y", "across"], [4, 1], [bound, none]) }}
    return vec4(line[0][0], line[1][0], line[2][0], line[3][0]);
{% else %}
{{ block.load(operands.a, "line", ["across", "pair.y"], [1, 4], [none, bound]) }}
    return vec4(line[0][0], line[0][1], line[0][2], line[0][3]);
{% endif %}
}
{% endif %}

// The block that is `row` blocks down and `column` across. Entries past the order repeat others.
fn block_at(row: u32, column: u32) -> Block {
    var a: Block;
{% if kept %}
    let pair = {{ "%du - "|format(blocks - 1) if from_the_end else "" }}vec2({{ "column, row" if by_columns else "row, column" }});
    let lines = triangles[team].blocks[pair.x * (pair.x + 1u) / 2u + pair.y];
    {% for r in range(4) %}{% for c in range(4) %}
    a[{{ r }}][{{ c }}] = lines[{{ c if by_columns else r }}][{{ r if by_columns else c }}];
    {% endfor %}{% endfor %}
{% else %}
{{ block.load(operands.a, "a", ["4u * row", "4u * column"], [4, 4], ["%du"|format(n) if n % 4 else none] * 2) }}
{% endif %}
    return a;
}
{% endmacro %}

{% macro own_line(item) %}
{{- ("min(lane + %du, %du)"|format(item * plan.lanes, lines - 1)) if (item + 1) * plan.lanes > lines else "(lane + %du)"|format(item * plan.lanes) -}}
{% endmacro %}

{# Starts the loads of this lane's share. #}
{% macro fetch() %}
{% for item in range(share) if kept %}
    let line{{ item }} = fetch_line({{ own_line(item) }});
{% endfor %}
{% endmacro %}

{# Follows `fetch`. A barrier must come between this and `block_at`. #}
{% macro deposit() %}
{% for item in range(share) if kept %}
    triangles[team].blocks[{{ own_line(item) }} / 4u][{{ own_line(item) }} % 4u] = line{{ item }};
{% endfor %}
{% endmacro %}
