{#
A small n×n triangular matrix against many columns. A lane holds whole columns of B in registers, so lanes share
nothing but A and its pivots. B comes transposed.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level3/triangular.wgsl" as triangular %}
{{ team.declare() }}
{{ triangular.declare() }}
{% set blocks = (n + 3) // 4 %}
{% set forwards = solves != upper %}
{% set divides = solves and not unit %}
{# Two columns at a time halve the reads of A. #}
{% set width = [plan.lane_rows, 2]|min %}
{% set b = operands.b %}

var<workgroup> pivots: array<array<Pivot, {{ n }}>, {{ plan.teams }}>;

fn sweep(first: u32) {
    var x: array<array<array<real, {{ width }}>, 4>, {{ blocks }}>;
{% for c in range(width) %}
    let column{{ c }} = first + {{ c * plan.lanes }}u;
    {% for i in range(0, n, b.width) %}
    {
        let run = b_load(min(column{{ c }}, params.columns - 1u), {{ i }}u);
        {% for e in range(b.width) %}x[{{ i // 4 }}][{{ i % 4 + e }}][{{ c }}] = entered(run[{{ e }}]); {% endfor %}
    }
    {% endfor %}
{% endfor %}

    var a: Block;
{% for step in (range(blocks) if forwards else range(blocks)|reverse) %}
    {% set depth = [n - 4 * step, 4]|min %}
    {% set others = (range(step) if upper else range(step + 1, blocks))|list %}
    {# A solve passes on the new entries, and a product the old ones. #}
    {% for row in ([step] + others if solves else others + [step]) %}
        {% set height = [n - 4 * row, 4]|min %}
{{ block.load(operands.a, "a", ["%du"|format(4 * row), "%du"|format(4 * step)], [height, depth], [none, none]) }}
        {% for j in (range(depth) if forwards else range(depth)|reverse) %}
            {% if row == step %}
{{ triangular.apply_diagonal("x[%d]"|format(step), j, height, width, "pivots[team][%d]"|format(4 * step + j)) }}
            {% else %}
{{ triangular.apply("x[%d]"|format(row), range(height), "x[%d]"|format(step), j, width) }}
            {% endif %}
        {% endfor %}
    {% endfor %}
{% endfor %}

{% for c in range(width) %}
    if column{{ c }} < params.columns {
    {% for i in range(0, n, b.width) %}
        b_store(column{{ c }}, {{ i }}u, {% for e in range(b.width) %}finished(x[{{ i // 4 }}][{{ i % 4 + e }}][{{ c }}], true), {% endfor %});
    {% endfor %}
    }
{% endfor %}
}

{% call entry.main() %}
{{ triangular.begin_report() }}
{% if divides %}
    for (var row = lane; row < {{ n }}u; row += {{ plan.lanes }}u) { pivots[team][row] = pivot_of(row); }
{% endif %}
{% if solves %}
    workgroupBarrier();
{% endif %}
{% if plan.lane_rows <= 2 %}
    sweep(group * {{ plan.lanes }}u + lane);
{% else %}
    for (var first = lane; first < params.columns; first += {{ 2 * plan.lanes }}u) { sweep(first); }
{% endif %}
{{ triangular.report() }}
{% endcall %}
