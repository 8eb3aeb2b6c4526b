{#
A small n×n triangular matrix against many columns. A lane holds whole columns of B in registers, so lanes share
nothing but A and its pivots. B comes transposed.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level3/triangle.wgsl" as triangle %}
{% import "level3/triangular.wgsl" as triangular %}
{{ team.declare() }}
{{ triangular.declare() }}
{{ triangle.declare() }}
{% set blocks = (n + 3) // 4 %}
{% set forwards = solves != upper %}
{# Two columns at a time halve the reads of A. #}
{% set width = [plan.lane_rows, 2]|min %}
{% set b = operands.b %}
{# In one loop, the whole blocks' steps make a text that grows with n, and not with its square. #}
{% set looped = n // 4 if (n > 32) != (lab == 1) else 0 %}
alias Entries = array<array<real, {{ width }}>, 4>;
alias Columns = array<Entries, {{ blocks }}>;

var<workgroup> pivots: array<array<Pivot, {{ n }}>, {{ plan.teams }}>;

fn load_columns(first: u32) -> Columns {
    var x: Columns;
{% for c in range(width) %}
    {% for i in range(0, n, b.width) %}
    {
        let run = b_load(min(first + {{ c * plan.lanes }}u, params.columns - 1u), {{ i }}u);
        {% for e in range(b.width) %}x[{{ i // 4 }}][{{ i % 4 + e }}][{{ c }}] = entered(run[{{ e }}]); {% endfor %}
    }
    {% endfor %}
{% endfor %}
    return x;
}

fn store_columns(first: u32, x: Columns) {
{% for c in range(width) %}
    if live && first + {{ c * plan.lanes }}u < params.columns {
    {% for i in range(0, n, b.width) %}
        b_store(first + {{ c * plan.lanes }}u, {{ i }}u, {% for e in range(b.width) %}finished(x[{{ i // 4 }}][{{ i % 4 + e }}][{{ c }}], true), {% endfor %});
    {% endfor %}
    }
{% endfor %}
}

{# Applies a block of the diagonal. A solve passes on the new entries as `known`, and a product the old ones. #}
{% macro meet_diagonal(step) %}
{% set depth = [n - 4 * step, 4]|min %}
    a = block_at({{ step }}u, {{ step }}u);
    {{ "" if solves else "known = x[%d];"|format(step) }}
{% for j in (range(depth) if forwards else range(depth)|reverse) %}
{{ triangular.apply_diagonal("x[%d]"|format(step), j, depth, width, "pivots[team][%d]"|format(4 * step + j)) }}
{% endfor %}
    {{ "known = x[%d];"|format(step) if solves else "" }}
{% endmacro %}

{% macro receive(row, step, depth) %}
    a = block_at({{ row }}u, {{ step }});
{% for j in (range(depth) if forwards else range(depth)|reverse) %}
{{ triangular.apply("x[%d]"|format(row), range([n - 4 * row, 4]|min), "known", j, width) }}
{% endfor %}
{% endmacro %}

fn sweep(given: Columns) -> Columns {
    var x = given;
    var a: Block;
    var known: Entries;
{% for step in (range(blocks) if forwards else range(blocks)|reverse) %}
    {% if step >= looped %}
{{ meet_diagonal(step) }}
        {% for row in (range(step) if upper else range(step + 1, blocks)) %}
{{ receive(row, "%du"|format(step), [n - 4 * step, 4]|min) }}
        {% endfor %}
    {% elif step == 0 %}
    for (var done = 0u; done < {{ looped }}u; done++) {
        let step = {{ "done" if forwards else "%du - done"|format(looped - 1) }};
        switch step {
        {% for case in range(looped) %}
            {{ "case %du"|format(case) if case else "default" }} {
{{ meet_diagonal(case) }}
            }
        {% endfor %}
        }
        {% for row in (range(looped - 1) if upper else range(1, blocks)) %}
        if step {{ ">" if upper else "<" }} {{ row }}u {
{{ receive(row, "step", 4) }}
        }
        {% endfor %}
    }
    {% endif %}
{% endfor %}
    return x;
}

{% call entry.main(early=triangle.fetch()) %}
    var first = group * {{ plan.lanes }}u + lane;
    var x = load_columns(first);
{{ triangle.deposit() }}
{{ triangular.begin_report() }}
{% if solves and not unit %}
    for (var row = lane; row < {{ n }}u; row += {{ plan.lanes }}u) { pivots[team][row] = pivot_of(row); }
{% endif %}
    workgroupBarrier();
{% if plan.lane_rows <= 2 %}
    store_columns(first, sweep(x));
{% else %}
    loop {
        store_columns(first, sweep(x));
        first += {{ 2 * plan.lanes }}u;
        if first >= params.columns { break; }
        x = load_columns(first);
    }
{% endif %}
{{ triangular.report() }}
{% endcall %}
