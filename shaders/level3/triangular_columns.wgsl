{#
A small n×n triangular matrix against many columns. The team's rows are bundles of `width` whole columns of B, so
lanes share nothing but A and its pivots.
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
{# Lanes take turns along B's rows, by the columns that one access moves. #}
{% set grain = operands.b.width if operands.b.unit == 1 else 1 %}
{% set bundles = plan.lanes if plan.grouped else plan.rows %}
{% set spread = namespace(columns=[]) %}
{% for c in range(width) %}{% set spread.columns = spread.columns + [c // grain * grain * bundles + c % grain] %}{% endfor %}
{# In one loop, the whole blocks' steps make a text that grows with n, and not with its square. #}
{% set looped = n // 4 if (n > 32) != (lab % 10 == 1) else 0 %}
alias Entries = array<array<real, {{ width }}>, 4>;
alias Columns = array<Entries, {{ blocks }}>;

// An odd length puts neighbouring teams in different banks.
var<workgroup> pivots: array<array<vec3<real>, {{ n // 2 * 2 + 1 }}>, {{ plan.teams }}>;

fn pivot_at(row: u32) -> Pivot {
    let kept = pivots[team][row];
    return Pivot(Divisor(kept.x, kept.y), kept.z);
}

fn first_column(bundle: u32) -> u32 {
    return group * {{ bundles * width }}u + min(bundle, {{ bundles - 1 }}u) * {{ grain }}u;
}

{% macro each_block() %}
{% for step in range(blocks) %}
{% set height = [n - 4 * step, 4]|min %}
{{ caller("x[%d]"|format(step), ["%du"|format(4 * step), "first"], [height, width, range(height), spread.columns]) }}
{% endfor %}
{% endmacro %}

fn load_columns(bundle: u32) -> Columns {
    let first = first_column(bundle);
    var x: Columns;
{% call(entries, corner, size) each_block() %}
{{ block.load(operands.b, entries, corner, size, [none, "params.columns" if ragged else none]) }}
{% endcall %}
{% for i in range(n) if scales %}
    {% for c in range(width) %}x[{{ i // 4 }}][{{ i % 4 }}][{{ c }}] = entered(x[{{ i // 4 }}][{{ i % 4 }}][{{ c }}]); {% endfor %}
{% endfor %}
    return x;
}

fn store_columns(bundle: u32, result: Columns) {
    if !live || bundle >= {{ bundles }}u { return; }
    // The bound changes nothing, but stops a driver from keeping the addresses of all the loads in registers.
    let first = {{ "first_column(bundle)" if lab // 100 == 1 else "min(first_column(bundle), params.columns)" }};
    var x = result;
{% for c in range(width) %}
    let exists{{ c }} = {{ "first + %du < params.columns"|format(spread.columns[c]) if ragged else "true" }};
    {% for i in range(n) %}x[{{ i // 4 }}][{{ i % 4 }}][{{ c }}] = finished(x[{{ i // 4 }}][{{ i % 4 }}][{{ c }}], exists{{ c }}); {% endfor %}
{% endfor %}
{% call(entries, corner, size) each_block() %}
{{ block.store(operands.b, entries, corner, size, [none, "params.columns" if ragged else none]) }}
{% endcall %}
}

{# Applies a block of the diagonal. A solve passes on the new entries as `known`, and a product the old ones. #}
{% macro meet_diagonal(step) %}
{% set depth = [n - 4 * step, 4]|min %}
    a = block_at({{ step }}u, {{ step }}u);
    {{ "" if solves else "known = x[%d];"|format(step) }}
{% for j in (range(depth) if forwards else range(depth)|reverse) %}
    {{ "pivot = pivot_at(%du);"|format(4 * step + j) if divides else "" }}
{{ triangular.apply_diagonal("x[%d]"|format(step), j, depth, width, "pivot") }}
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
    var x = load_columns(lane);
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
    store_columns(lane, sweep(x));
{% else %}
    var bundle = lane;
    loop {
        store_columns(bundle, sweep(x));
        bundle += {{ plan.lanes }}u;
        if bundle >= {{ bundles }}u { break; }
        x = load_columns(bundle);
    }
{% endif %}
{{ triangular.report() }}
{% endcall %}
