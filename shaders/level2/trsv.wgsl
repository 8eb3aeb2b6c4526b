{#
One panel of a large triangular solve with one column. The first workgroup solves for the panel's rows, strip by strip.
Meanwhile each other workgroup subtracts the previous panel's effect from one strip of the rows still to come.

The window is the columns of both panels. All but the first `reserved` lanes multiply a strip's part of it by what is known
of x, standing `across` wide with `depth` 4×4 blocks each. One lane then substitutes through the strip's diagonal tile,
with no word to any other, while the next strip is on its way from memory.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/triangular.wgsl" as triangular %}
{{ triangular.declare() }}
{% set fours = strip // 4 %}
const STRIP = {{ strip }}u;
const PANEL = {{ panel }}u;
// Where this panel and the previous one start in the window.
const CURRENT = {{ "0u" if upper or not ahead else "PANEL" }};
const PREVIOUS = {{ "PANEL - CURRENT" if ahead else "0u" }};
var<private> first: u32;

// The window's entries of x. Those not yet solved for hold the right-hand side.
var<workgroup> known: array<vec4<real>, {{ across * depth }}>;
var<workgroup> pivots: array<Pivot, STRIP>;
// By columns.
var<workgroup> tile: array<array<vec4<real>, {{ fours }}>, STRIP>;
// The odd pitch spreads the lanes over the banks.
var<workgroup> shares: array<array<vec4<real>, {{ fours + 1 }}>, {{ across }}>;
var<workgroup> remainders: array<real, STRIP>;

var<private> blocks: array<Block, {{ depth }}>;
// This lane's first block in a strip of the window, down and across.
var<private> place: vec2<u32>;

// The column of A at `at` in the window. It wraps around before the first.
fn column_at(at: u32) -> u32 { return first - CURRENT + at; }

// Whether the strip from `row` takes the product of the block at `at` with x.
fn is_known(row: u32, at: u32) -> bool {
    let column = column_at(at);
    let is_solved = (group == 0u) & {{ "(column >= row + STRIP)" if upper else "(column < row)" }};
    return (column < params.n) & (is_solved | ({{ "at - PREVIOUS < PANEL" if ahead else "group != 0u" }}){{ " | !live" if scouts else "" }});
}

fn is_in_tile(row: u32, at: u32) -> bool {
    let within = column_at(at) - row;
    return (group == 0u) & (within < STRIP) & (within {{ ">=" if upper else "<=" }} 4u * place.x);
}

fn fetch(row: u32) {
    let i = row + 4u * place.x;
{% for d in range(depth) %}
    {
        let at = 4u * (place.y + {{ d * across }}u);
        let j = column_at(at);
        if is_known(row, at) | is_in_tile(row, at) {
{{ block.load(operands.a, "blocks[%d]"|format(d), ["i", "j"], [4, 4], ["params.n", "params.n"]) }}
        }
    }
{% endfor %}
}

fn multiply(row: u32) {
    var sums = vec4<real>();
{% for d in range(depth) %}
    {
        let at = 4u * (place.y + {{ d * across }}u);
        let a = blocks[{{ d }}];
        let x = known[at / 4u];
    {% for c in range(4) %}
        let column{{ c }} = vec4(a[0][{{ c }}], a[1][{{ c }}], a[2][{{ c }}], a[3][{{ c }}]);
    {% endfor %}
        let product = fma(column3, vec4(x.w), fma(column2, vec4(x.z), fma(column1, vec4(x.y), fma(column0, vec4(x.x), sums))));
        sums = select(sums, product, is_known(row, at));
        if is_in_tile(row, at) {
    {% for c in range(4) %}
            tile[column_at(at) - row + {{ c }}u][place.x] = select(vec4<real>(), column{{ c }}, {{ "column_at(at) + %du < params.n"|format(c) if upper else "true" }});
    {% endfor %}
        }
    }
{% endfor %}
    shares[place.y][place.x] = sums;
}

{% macro pairwise(first, count) -%}
{{ "shares[%d][lane / 4u][lane %% 4u]"|format(first) if count == 1
    else "(%s + %s)"|format(pairwise(first, count // 2), pairwise(first + count // 2, count - count // 2)) }}
{%- endmacro %}

// The sum of the strip's row `lane`.
fn row_sum() -> real { return {{ pairwise(0, across) }}; }

// Solves for the strip that starts at `start` in the panel.
fn substitute(start: u32) {
    var x = remainders;
{% for j in (range(strip)|reverse if upper else range(strip)) %}
    {% if not unit %}
    x[{{ j }}] = divide(x[{{ j }}] * pivots[{{ j }}].scale, pivots[{{ j }}].by);
    {% endif %}
    {% for four in (range((j + 3) // 4)|reverse if upper else range((j + 1) // 4, fours)) %}
    {
        let a = tile[{{ j }}][{{ four }}];
        {% for i in range(4 * four, 4 * four + 4) if (i < j if upper else i > j) %}
        x[{{ i }}] = fma(-a[{{ i % 4 }}], x[{{ j }}], x[{{ i }}]);
        {% endfor %}
    }
    {% endfor %}
{% endfor %}
{% for i in range(0, strip, 4) %}
    known[(CURRENT + start) / 4u + {{ i // 4 }}u] = vec4(x[{{ i }}], x[{{ i + 1 }}], x[{{ i + 2 }}], x[{{ i + 3 }}]);
{% endfor %}
}

{% call entry.main() %}
{{ triangular.begin_report() }}
    first = params.first;
    group += params.skipped;
    let is_scout = {{ "group >= params.workers" if scouts else "false" }};
    if is_scout { first {{ "-=" if upper else "+=" }} PANEL; live = false; }
    let multiplies = lane >= {{ reserved }}u;
    let number = lane - {{ reserved }}u;
    place = {{ "vec2(number %% %du, number / %du)"|format(fours, fours) if operands.a.unit == 0 else "vec2(number / %du, number %% %du)"|format(across, across) }};
    let strips = select(1u, (min(PANEL, params.n - first) + STRIP - 1u) / STRIP, group == 0u);
    var row = select({{ "0u" if upper else "first + PANEL" }} + (group - 1u) * STRIP, first{{ " + (strips - 1u) * STRIP" if upper else "" }}, group == 0u);
    if is_scout { row = first + (group - params.workers) * STRIP; }
    if multiplies { fetch(row); }

    for (var four = lane; four < {{ across * depth }}u; four += {{ plan.lanes }}u) {
        let is_previous = {{ "4u * four - PREVIOUS < PANEL" if ahead else "group != 0u" }};
        var x = vec4<real>();
        if is_previous | (group == 0u) {
{% for e in range(4) %}
            let i{{ e }} = column_at(4u * four + {{ e }}u);
            let b{{ e }} = b_get(min(i{{ e }}, params.n - 1u), 0u);
            x[{{ e }}] = select(real(), select(entered(b{{ e }}), b{{ e }}, is_previous), i{{ e }} < params.n);
{% endfor %}
        }
        known[four] = x;
    }

    for (var done = 1u; done <= {{ "min(strips, 1u)" if profile == 4 else "strips" }}; done++) {
        workgroupBarrier();
        if multiplies { multiply(row); }
{% if early %}
        if multiplies & (done < strips) { fetch(row {{ "-" if upper else "+" }} STRIP); }
{% endif %}
        workgroupBarrier();
        let start = row - first;
        if lane < STRIP {
            let i = row + lane;
            let sum = row_sum();
            if group == 0u {
                remainders[lane] = select(real(), known[(CURRENT + start + lane) / 4u][lane % 4u] - sum, i < params.n);
{% if not unit %}
                pivots[lane] = pivot_from(select(real(1.0), tile[lane][lane / 4u][lane % 4u], i < params.n), i);
{% endif %}
            } else if i < params.n {
                b_set(i, 0u, entered(b_get(i, 0u)) - sum);
            }
        }
        workgroupBarrier();
        row {{ "-=" if upper else "+=" }} STRIP;
        if multiplies & (done < strips) {{ "& false" if early or profile in [2, 3] else "" }} { fetch(row); }
        if (lane == 0u) & (group == 0u) {{ "& false" if profile in [1, 3] else "" }} { substitute(start); }
    }
    workgroupBarrier();

    for (var at = lane; (at < min(PANEL, params.n - first)) & (group == 0u); at += {{ plan.lanes }}u) {
        b_set(first + at, 0u, finished(known[(CURRENT + at) / 4u][at % 4u], true));
    }
{{ triangular.report() }}
{% endcall %}
