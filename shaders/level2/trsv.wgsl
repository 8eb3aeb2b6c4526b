{#
One panel of a large triangular solve with one column. Every workgroup solves the whole panel, since none can wait for
another, and subtracts its effect from its own `share` of B's rows that are still to come. The first also stores it in x.

The panel's columns are taken in steps of `across` 4×4 blocks, with a lane for each block. A lane fetches its blocks ahead
and keeps a sum over them, which it hands in when its rows have their turn. The last lane fetches nothing: it substitutes.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/triangular.wgsl" as triangular %}
{{ triangular.declare() }}
{% set bounds = ["params.n", "params.n"] %}
{% set width = 4 * across %}
const PANEL = {{ panel }}u;
const STEP = {{ width }}u;

alias Line = array<vec4<real>, {{ across }}>;
// Each step's tile on the diagonal, by rows, and the reciprocal of each pivot as the sum of two numbers.
var<workgroup> tiles: array<array<Line, STEP>, {{ panel // width }}>;
var<workgroup> inverses: array<array<vec2<real>, STEP>, {{ panel // width }}>;
var<workgroup> handed: array<Line, {{ across }}>;
var<workgroup> solved: array<Line, {{ panel // width }}>;

// This lane's first row in A, its block among those of a step, and the step in which its rows are solved for.
var<private> row: u32;
var<private> part: u32;
var<private> turn: u32;
var<private> steps: u32;
var<private> blocks: array<Block, {{ depth }}>;
var<private> sums: vec4<real>;
// The right-hand side on one lane of each row, and zeros on the others. Each row is scaled as its pivot is.
var<private> start: vec4<real>;
var<private> scale: vec4<real> = vec4(1.0);

// The number of a step's tile in the panel, and the other way round.
fn tile_of(step: u32) -> u32 { return {{ "steps - 1u - step" if upper else "step" }}; }

fn block_at(column: u32) -> Block {
    var a: Block;
{{ block.load(operands.a, "a", ["row", "column"], [4, 4], bounds) }}
    return a;
}

{% macro fetch(slot, step) %}
    if {{ step }} < turn { blocks[{{ slot }}] = block_at(params.first + STEP * tile_of({{ step }}) + 4u * part); }
{% endmacro %}

{% macro total(line) -%}
({{ line }}[0] + {{ line }}[1]) + ({{ line }}[2] + {{ line }}[3])
{%- endmacro %}

fn lay_out_tile() {
    let column = row / STEP * STEP + 4u * part;
    let a = block_at(column);
    let is_column = column + vec4(0u, 1u, 2u, 3u) < vec4(params.n);
{% for r in range(4) %}
    {% if not unit %}
    scale[{{ r }}] = pivot_of(min(row + {{ r }}u, params.n - 1u)).scale;
    {% endif %}
    tiles[(row - params.first) / STEP][row % STEP + {{ r }}u][part] =
        select(vec4<real>(), vec4(a[{{ r }}][0], a[{{ r }}][1], a[{{ r }}][2], a[{{ r }}][3]) * scale[{{ r }}], is_column);
{% endfor %}
}

{% macro load_tile() %}
{% for i in range(width) %}
    let inverse{{ i }} = inverses[tile][{{ i }}];
    {% for four in (range(i // 4, across) if upper else range(i // 4 + 1)) %}
    let a{{ i }}_{{ four }} = tiles[tile][{{ i }}][{{ four }}];
    {% endfor %}
{% endfor %}
{% endmacro %}

{% macro substitute() %}
{% for four in range(across) %}
    let parts{{ four }} = handed[{{ four }}];
    var x{{ four }} = {{ total("parts%d"|format(four)) }};
{% endfor %}
{{ load_tile() }}
{% for j in (range(width)|reverse if upper else range(width)) %}
    {% set entry = "x%d[%d]"|format(j // 4, j % 4) %}
    {% if not unit %}
    {{ entry }} = fma({{ entry }}, inverse{{ j }}.x, {{ entry }} * inverse{{ j }}.y);
    {% endif %}
    {% for i in (range(j)|reverse if upper else range(j + 1, width)) %}
    x{{ i // 4 }}[{{ i % 4 }}] = fma(-a{{ i }}_{{ j // 4 }}[{{ j % 4 }}], {{ entry }}, x{{ i // 4 }}[{{ i % 4 }}]);
    {% endfor %}
{% endfor %}
    solved[tile] = Line({% for four in range(across) %}x{{ four }}, {% endfor %});
{% endmacro %}

{% for slot in range(depth) %}
fn take_step{{ slot }}(step: u32, holds_rows: bool) {
    let tile = tile_of(step);
    if holds_rows & (step == turn) { handed[row % STEP / 4u][part] = (start - sums) * scale; }
    workgroupBarrier();
    if lane == {{ plan.lanes - 1 }}u {
{{ substitute() }}
    }
{{ fetch((slot + depth - 1) % depth, "step + %du"|format(depth - 1)) }}
    workgroupBarrier();
    let x = solved[tile][part];
    let a = blocks[{{ slot }}];
    {% for c in range(4) %}
    sums = fma(vec4(a[0][{{ c }}], a[1][{{ c }}], a[2][{{ c }}], a[3][{{ c }}]), vec4(x[{{ c }}]), sums);
    {% endfor %}
}
{% endfor %}

{% call entry.main() %}
{{ triangular.begin_report() }}
    // Neighbouring lanes follow A's contiguous axis.
{% set together = 8 if operands.a.unit == 0 else 1 %}
    let down = 4u * (lane / {{ together * across }}u * {{ together }}u + lane % {{ together }}u);
    part = lane / {{ together }}u % {{ across }}u;
    let holds_rows = down < PANEL + {{ share }}u;
    let is_in_panel = down < PANEL;
    steps = (min(PANEL, params.n - params.first) + STEP - 1u) / STEP;
    row = down + select(group * {{ share }}u {{ "- PANEL" if upper else "+ params.first" }}, params.first, is_in_panel);
    turn = select(0u, select(steps, tile_of(down / STEP), down / STEP < steps), holds_rows);
{% for slot in range(depth - 1) %}
{{ fetch(slot, "%du"|format(slot)) }}
{% endfor %}
{% for r in range(4) %}
    start[{{ r }}] = select(real(), entered(b_get(min(row + {{ r }}u, params.n - 1u), 0u)), (part == 0u) & (row + {{ r }}u < params.n));
{% endfor %}
{% for at in range(0, panel, plan.lanes) if not unit %}
    let pivot{{ at }} = pivot_of(min(params.first + min(lane + {{ at }}u, PANEL - 1u), params.n - 1u)).by;
{% endfor %}
    if is_in_panel { lay_out_tile(); }
{% for at in range(0, panel, plan.lanes) if not unit %}
    if lane + {{ at }}u < PANEL {
        let by = pivot{{ at }};
        inverses[(lane + {{ at }}u) / STEP][lane % STEP] = vec2(by.inverse, fma(-by.inverse, by.value, 1.0) * by.inverse);
    }
{% endfor %}

    for (var step = 0u; step < steps; step += {{ depth }}u) {
{% for slot in range(depth) %}
        if step + {{ slot }}u >= steps { break; }
        take_step{{ slot }}(step + {{ slot }}u, holds_rows);
{% endfor %}
    }

    // The rows still to come add up their sums where the tiles were.
    let band = (down - PANEL) / 4u;
    let is_to_come = holds_rows & !is_in_panel;
    if is_to_come { tiles[band / STEP][band % STEP][part] = start - sums; }
    workgroupBarrier();
    if is_to_come & (part == 0u) {
        let parts = tiles[band / STEP][band % STEP];
        let left = {{ total("parts") }};
{% for r in range(4) %}
        if row + {{ r }}u < {{ "params.first" if upper else "params.n" }} { b_set(row + {{ r }}u, 0u, left[{{ r }}]); }
{% endfor %}
    }
    for (var at = lane; (at < min(PANEL, params.n - params.first)) & (group == 0u); at += {{ plan.lanes }}u) {
        x_set(params.first + at, 0u, finished(solved[at / STEP][at % STEP / 4u][at % 4u], true));
    }
{{ triangular.report() }}
{% endcall %}
