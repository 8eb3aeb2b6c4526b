{#
A small n×n triangular matrix against many columns. The team's rows are the columns of B, so lanes share nothing but A
and its pivots.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level3/triangle.wgsl" as triangle %}
{% import "level3/triangular.wgsl" as triangular %}
{{ team.declare() }}
{{ triangular.declare() }}
{{ triangle.declare() }}
{% set blocks = (n + 3) // 4 %}
{% set forwards = solves != upper %}
{% set divides = solves and not unit %}
{# In one loop, the whole blocks' steps make a text that grows with n, and not with its square. #}
{% set looped = n // 4 if n > 32 else 0 %}
alias Entries = array<array<real, 1>, 4>;
alias WholeColumn = array<Entries, {{ blocks }}>;

// An odd length puts neighbouring teams in different banks.
var<workgroup> pivots: array<array<vec3<real>, {{ n // 2 * 2 + 1 }}>, {{ plan.teams }}>;

fn pivot_at(row: u32) -> Pivot {
    let kept = pivots[team][row];
    return Pivot(Divisor(kept.x, kept.y), kept.z);
}

fn load_column(column: u32) -> WholeColumn {
    let j = min(column, params.columns - 1u);
    var x: WholeColumn;
{% for step in range(blocks) %}
{{ block.load(operands.b, "x[%d]"|format(step), ["%du"|format(4 * step), "j"], [[n - 4 * step, 4]|min, 1], [none, none]) }}
{% endfor %}
{% for i in range(n) if scales %}
    x[{{ i // 4 }}][{{ i % 4 }}][0] = entered(x[{{ i // 4 }}][{{ i % 4 }}][0]);
{% endfor %}
    return x;
}

// The addresses differ in form from those of the loads, or a driver would keep them all in registers meanwhile.
fn store_column(column: u32, result: WholeColumn) {
    if !live || column >= params.columns { return; }
    var x: WholeColumn;
{% for i in range(n) %}
    x[{{ i // 4 }}][{{ i % 4 }}][0] = finished(result[{{ i // 4 }}][{{ i % 4 }}][0], true);
{% endfor %}
{% for step in range(blocks) %}
{{ block.store(operands.b, "x[%d]"|format(step), ["%du"|format(4 * step), "column"], [[n - 4 * step, 4]|min, 1], [none, none]) }}
{% endfor %}
}

{# Applies a block of the diagonal. A solve passes on the new entries as `known`, and a product the old ones. #}
{% macro meet_diagonal(step) %}
{% set depth = [n - 4 * step, 4]|min %}
    a = block_at({{ step }}u, {{ step }}u);
    {{ "" if solves else "known = x[%d];"|format(step) }}
{% for j in (range(depth) if forwards else range(depth)|reverse) %}
    {{ "pivot = pivot_at(%du);"|format(4 * step + j) if divides else "" }}
{{ triangular.apply_diagonal("x[%d]"|format(step), j, depth, 1, "pivot") }}
{% endfor %}
    {{ "known = x[%d];"|format(step) if solves else "" }}
{% endmacro %}

{# The blocks off the diagonal are whole, but for those along the matrix's far edge. #}
{% set edge = [4, n % 4] if upper else [n % 4, 4] %}
{% for height, depth in ([[4, 4], edge] if n % 4 else [[4, 4]]) %}
fn receive_{{ height }}x{{ depth }}(given: Entries, a: Block, known: Entries) -> Entries {
    var x = given;
    {% for j in (range(depth) if forwards else range(depth)|reverse) %}
{{ triangular.apply("x", range(height), "known", j, 1) }}
    {% endfor %}
    return x;
}
{% endfor %}

{% macro receive(row, step, depth) %}
    x[{{ row }}] = receive_{{ [n - 4 * row, 4]|min }}x{{ depth }}(x[{{ row }}], block_at({{ row }}u, {{ step }}), known);
{% endmacro %}

fn sweep(given: WholeColumn) -> WholeColumn {
    var x = given;
    var a: Block;
    var known: Entries;
    var pivot: Pivot;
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

{% set own_pivots = range(0, n, plan.lanes) if divides else [] %}
{% set early %}
{{ triangle.fetch() }}
{% for first in own_pivots %}
    let diagonal{{ first }} = a_get(min(lane + {{ first }}u, {{ n - 1 }}u), min(lane + {{ first }}u, {{ n - 1 }}u));
{% endfor %}
{% endset %}
{% call entry.main(early=early) %}
    var column = group * {{ plan.lanes }}u + lane;
    var x = load_column(column);
{{ triangle.deposit() }}
{{ triangular.begin_report() }}
{% for first in own_pivots %}
    if lane + {{ first }}u < {{ n }}u {
        let pivot = pivot_from(diagonal{{ first }}, lane + {{ first }}u);
        pivots[team][lane + {{ first }}u] = vec3(pivot.by.value, pivot.by.inverse, pivot.scale);
    }
{% endfor %}
    workgroupBarrier();
{% if plan.lane_rows == 1 %}
    store_column(column, sweep(x));
{% else %}
    loop {
        store_column(column, sweep(x));
        column += {{ plan.lanes }}u;
        if column >= params.columns { break; }
        x = load_column(column);
    }
{% endif %}
{{ triangular.report() }}
{% endcall %}
