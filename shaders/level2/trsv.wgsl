{#
One panel of a large triangular solve with one column. Every workgroup solves the whole panel, since none can wait for
another, and subtracts its effect from its own `share` of B's rows that are still to come. The first also stores it in x.

The panel's columns are taken in steps of `across` 4×4 blocks, with a lane for each block. A lane fetches its blocks
`depth` steps ahead and keeps a sum over them, which it hands in when its rows have their turn.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/triangular.wgsl" as triangular %}
{{ triangular.declare() }}
{% set bounds = ["params.n", "params.n"] %}
{% set width = 4 * across %}
{% set single, hoist, late, conditional, scouts = [options % 2, options // 2 % 2, options // 4 % 2, options // 8 % 2, options // 16 % 2] %}
const PANEL = {{ panel }}u;
const STEP = {{ width }}u;

// Each row's part of the diagonal tile of its step, and the reciprocal of its diagonal entry as the sum of two numbers.
var<workgroup> tiles: array<array<vec4<real>, {{ across }}>, PANEL>;
var<workgroup> inverses: array<array<vec4<real>, 2>, {{ panel // 4 }}>;
// Steps take turns between two areas, so one barrier each is enough.
var<workgroup> handed: array<array<array<vec4<real>, {{ across }}>, {{ across }}>, 2>;
{% if single %}
var<workgroup> known: array<vec4<real>, {{ across }}>;
{% endif %}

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
var<private> solved: vec4<real>;

// Where a step's columns start in the panel.
fn place_of(step: u32) -> u32 { return STEP * {{ "(steps - 1u - step)" if upper else "step" }}; }

fn fetch(step: u32) -> Block {
    // A lane that has had its turn asks for what others do, which costs less than a branch.
    let i = {{ "row" if conditional else 'select(%s, row, step < turn)'|format("0u" if upper else "(params.n - 1u) & ~3u") }};
    let j = params.first + place_of(min(step, steps - 1u)) + 4u * part;
    var a: Block;
{{ block.load(operands.a, "a", ["i", "j"], [4, 4], bounds) }}
    return a;
}

fn lay_out_diagonal() {
    let column = row / STEP * STEP + 4u * part;
    var a: Block;
{{ block.load(operands.a, "a", ["row", "column"], [4, 4], bounds) }}
    var inverse = array(vec4<real>(1.0), vec4<real>());
{% for r in range(4) %}
    {
        let i = row + {{ r }}u;
    {% if not unit %}
        let last = min(i, params.n - 1u);
        let pivot = pivot_of(last);
        scale[{{ r }}] = pivot.scale;
        inverse[0][{{ r }}] = pivot.by.inverse;
        inverse[1][{{ r }}] = fma(-pivot.by.inverse, pivot.by.value, 1.0) * pivot.by.inverse;
    {% endif %}
        let entries = vec4(a[{{ r }}][0], a[{{ r }}][1], a[{{ r }}][2], a[{{ r }}][3]) * scale[{{ r }}];
        tiles[i - params.first][part] = select(vec4<real>(), entries, column + vec4(0u, 1u, 2u, 3u) < vec4(params.n));
    }
{% endfor %}
    if part == 0u { inverses[(row - params.first) / 4u] = inverse; }
}

fn hand_in(step: u32) {
    if step == turn { handed[step % 2u][row / 4u % {{ across }}u][part] = (start - sums) * scale; }
}

{% macro load_tile() %}
    let place = place_of(step);
{% for four in range(across) %}
    let inverse{{ four }} = inverses[place / 4u + {{ four }}u];
    {% for r in range(4) %}{% for other in (range(four, across) if upper else range(four + 1)) %}
    let a{{ 4 * four + r }}_{{ other }} = tiles[place + {{ 4 * four + r }}u][{{ other }}];
    {% endfor %}{% endfor %}
{% endfor %}
{% endmacro %}

{% macro substitute() %}
{% for j in (range(width)|reverse if upper else range(width)) if options // 128 % 2 == 0 %}
    {% set entry = "x%d[%d]"|format(j // 4, j % 4) %}
    {% if not unit %}
    {{ entry }} = fma({{ entry }}, inverse{{ j // 4 }}[0][{{ j % 4 }}], {{ entry }} * inverse{{ j // 4 }}[1][{{ j % 4 }}]);
    {% endif %}
    {% for i in (range(j)|reverse if upper else range(j + 1, width)) %}
    x{{ i // 4 }}[{{ i % 4 }}] = fma(-a{{ i }}_{{ j // 4 }}[{{ j % 4 }}], {{ entry }}, x{{ i // 4 }}[{{ i % 4 }}]);
    {% endfor %}
{% endfor %}
{% endmacro %}

{% macro refill(slot, ahead) %}
{% if options // 64 % 2 == 0 %}
    if {{ "step + %du < min(turn, steps)"|format(ahead) if conditional else "true" }} { blocks[{{ slot }}] = fetch(step + {{ ahead }}u); }
{% endif %}
{% endmacro %}

{% for slot in range(depth) %}
fn take_step{{ slot }}(step: u32) {
    {{ load_tile() if hoist else "" }}
    workgroupBarrier();
    var x = vec4<real>();
    if {{ "(step == turn) & (part == 0u) & (row % STEP == 0u)" if single else "step <= turn" if conditional else "true" }} {
    {% for four in range(across) %}
        let parts{{ four }} = handed[step % 2u][{{ four }}];
        var x{{ four }} = (parts{{ four }}[0] + parts{{ four }}[1]){{ " + (parts%d[2] + parts%d[3])"|format(four, four) if across == 4 else "" }};
    {% endfor %}
        {{ "" if hoist else load_tile() }}
        {{ refill((slot + depth - 1) % depth, depth - 1) if late and not single else "" }}
{{ substitute() }}
    {% for four in range(across) %}
        {{ "known[%d] = x%d;"|format(four, four) if single else "x = select(x, x%d, part == %du);"|format(four, four) }}
    {% endfor %}
    }
    {% if single %}
    workgroupBarrier();
    x = known[part];
    {% endif %}
    solved = select(solved, x, step == turn);
    let a = blocks[{{ slot }}];
    {% for c in (range(4)|reverse if upper else range(4)) %}
    sums = fma(vec4(a[0][{{ c }}], a[1][{{ c }}], a[2][{{ c }}], a[3][{{ c }}]), vec4(x[{{ c }}]), sums);
    {% endfor %}
    hand_in(step + 1u);
    {{ "" if late and not single else refill(slot, depth) }}
}
{% endfor %}

{% call entry.main() %}
{% if scouts %}
    if group >= params.workers {
        let next = params.first {{ "-" if upper else "+" }} PANEL;
        let top = {{ "next + PANEL - (group - params.workers + 1u) * 64u" if upper else "next + (group - params.workers) * 64u" }};
        const APART = {{ 8 if real == "f32" else 4 }}u;
        var seen = real();
    {% for at in range(0, 64 * panel // (8 if real == "f32" else 4), plan.lanes) %}
        {
            let at = (lane + {{ at }}u) * APART % (64u * PANEL);
            let place = min(vec2(top, next) + {{ "vec2(at % 64u, at / 64u)" if operands.a.unit == 0 else "vec2(at / PANEL, at % PANEL)" }}, vec2(params.n - 1u));
            seen += a_get(place.x, place.y);
        }
    {% endfor %}
        if low_bits(seen) == 0x12345678u { x_set(params.first, 0u, seen); }
        return;
    }
{% endif %}
{{ triangular.begin_report() }}
    let down = 4u * (lane / {{ across }}u);
    let is_in_panel = down < PANEL;
    part = lane % {{ across }}u;
    steps = (min(PANEL, params.n - params.first) + STEP - 1u) / STEP;
    row = down + select(group * {{ share }}u {{ "- PANEL" if upper else "+ params.first" }}, params.first, is_in_panel);
    turn = select(steps, place_of(down / STEP) / STEP, down / STEP < steps);
{% for slot in range(depth) %}
    blocks[{{ slot }}] = fetch({{ slot }}u);
{% endfor %}
{% for r in range(4) %}
    start[{{ r }}] = select(real(), entered(b_get(min(row + {{ r }}u, params.n - 1u), 0u)), (part == 0u) & (row + {{ r }}u < params.n));
{% endfor %}
    if is_in_panel { lay_out_diagonal(); }
    hand_in(0u);
    {{ "workgroupBarrier();" if hoist else "" }}

    for (var step = 0u; step < steps; step += {{ depth }}u) {
{% for slot in range(depth) %}
        if step + {{ slot }}u >= steps { break; }
        take_step{{ slot }}(step + {{ slot }}u);
{% endfor %}
    }

    // The rows still to come add up their sums where the tiles were.
    workgroupBarrier();
    if !is_in_panel { tiles[(down - PANEL) / 4u][part] = start - sums; }
    workgroupBarrier();
    if is_in_panel {
        for (var r = 0u; r < 4u; r++) {
            if (group == 0u) & (row / 4u % {{ across }}u == part) & (row + r < params.n) { x_set(row + r, 0u, finished(solved[r], true)); }
        }
    } else {
        let parts = tiles[(down - PANEL) / 4u];
        let left = (parts[0] + parts[1]){{ " + (parts[2] + parts[3])" if across == 4 else "" }};
        for (var r = 0u; r < 4u; r++) {
            if (part == 0u) & (row + r < {{ "params.first" if upper else "params.n" }}) { b_set(row + r, 0u, left[r]); }
        }
    }
{{ triangular.report() }}
{% endcall %}
