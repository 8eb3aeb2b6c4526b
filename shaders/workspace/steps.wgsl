{#
Steps of a team over its workspace. One lane computes each entry, in an order that depends on the sizes alone, so
the number of lanes never changes a result. None of these macros synchronises.
#}

{# Shares the values of `item` below `count` among the lanes. Up to `unrolled` rounds are written out. #}
{% macro each(count, unrolled=2) %}
{% if count <= unrolled * plan.lanes %}
    {% for start in range(0, count, plan.lanes) %}
    if {{ "true" if start + plan.lanes <= count else "lane < %du"|format(count - start) }} {
        let item = lane + {{ start }}u;
{{ caller() }}
    }
    {% endfor %}
{% else %}
    for (var item = lane; item < {{ count }}u; item += {{ plan.lanes }}u) {
{{ caller() }}
    }
{% endif %}
{% endmacro %}

{# Shares the entries (`i`, `j`) of a matrix among the lanes. #}
{% macro each_entry(rows, columns) %}
{% set body = caller() %}
{% call each(rows * columns, 8) %}
        let i = item / {{ columns }}u;
        let j = item % {{ columns }}u;
{{ body }}
{% endcall %}
{% endmacro %}

{# One lane takes the values of `l` below `count` in order. `count` is a number, or a WGSL expression. #}
{% macro in_order(count) %}
{% set body = caller() %}
{% if count is number and count <= 16 %}
    {% for l in range(count) %}
    { let l = {{ l }}u; {{ body }} }
    {% endfor %}
{% else %}
    {
        let end = u32({{ count }});
        for (var four = 0u; four < (end & ~3u); four += 4u) {
    {% for l in range(4) %}
            { let l = four + {{ l }}u; {{ body }} }
    {% endfor %}
        }
    {% if count is not number or count % 4 %}
        for (var l = end & ~3u; l < end; l++) { {{ body }} }
    {% endif %}
    }
{% endif %}
{% endmacro %}

{#
Declares `fetch_NAME(k)` and `place_NAME(k)`, which bring in a matrix whose entries are the WGSL expression `source` of
`k`, `i` and `j`. The body stores each `value`. A small matrix waits in registers between the two, so that work done
meanwhile hides the latency of its loads.
#}
{% macro declare_input(name, rows, columns, source) %}
{% set count, body = rows * columns, caller() %}
{% set rounds = (count + plan.lanes - 1) // plan.lanes %}
{% set waits = 0 < rounds <= 16 %}
fn read_{{ name }}(k: u32, i: u32, j: u32) -> real { return {{ source }}; }
fn keep_{{ name }}(i: u32, j: u32, value: real) { {{ body }} }
{% if waits %}
var<private> {{ name }}_ahead: array<real, {{ rounds }}>;
{% endif %}

fn fetch_{{ name }}(k: u32) {
{% for round in range(rounds) if waits %}
    {
        let item = min(lane + {{ round * plan.lanes }}u, {{ count - 1 }}u);
        {{ name }}_ahead[{{ round }}] = read_{{ name }}(k, item / {{ columns }}u, item % {{ columns }}u);
    }
{% endfor %}
}

fn place_{{ name }}(k: u32) {
{% if waits %}
    {% for round in range(rounds) %}
    {
        let item = lane + {{ round * plan.lanes }}u;
        if item < {{ count }}u { keep_{{ name }}(item / {{ columns }}u, item % {{ columns }}u, {{ name }}_ahead[{{ round }}]); }
    }
    {% endfor %}
{% else %}
{% call each_entry(rows, columns) %}keep_{{ name }}(i, j, read_{{ name }}(k, i, j));{% endcall %}
{% endif %}
}
{% endmacro %}

{# Declares the input that fills the workspace's copy `name` from the WGSL function `NAME_source(i, j)`. #}
{% macro declare_copy(name, rows, columns) %}
{% call declare_input(name, rows, columns, name ~ "_source(i, j)") %}set_{{ name }}(i, j, value);{% endcall %}
{% endmacro %}

{# Brings in the named inputs, with all their loads in flight at once. #}
{% macro bring(names) %}
    {% for name in names %}fetch_{{ name }}(0u); {% endfor %}
    {% for name in names %}place_{{ name }}(0u); {% endfor %}
{% endmacro %}

{#
Runs the body with `sum` = `start` + Σ `left`·`right` for each entry (`i`, `j`), or those on and below the diagonal.
The three are WGSL expressions: of `i` and `j`, of `i` and `l`, and of `l` and `j`. A lane takes a square block, of the
smallest side up to 4 that gives no lane a second one.
#}
{% macro product(rows, columns, depth, left, right, start="real(0.0)", lower=false) %}
{% set body = caller() %}
{% set block = namespace(side=0) %}
{% for side in [4, 3, 2, 1] %}
    {% set down, across = (rows + side - 1) // side, (columns + side - 1) // side %}
    {% set count = down * (down + 1) // 2 if lower else down * across %}
    {% if side == 4 or count <= plan.lanes %}
        {% set block.side = side %}{% set block.count = count %}{% set block.across = across %}
    {% endif %}
{% endfor %}
{% set height, width = range([block.side, rows]|min), range([block.side, columns]|min) %}
{% call each(block.count if rows * columns else 0, 1) %}
    {% if lower %}
        // The 2 in place of 1 leaves room for an inexact root.
        let down = (u32(sqrt(f32(8u * item + 2u))) - 1u) / 2u;
        let corner = vec2(down, item - down * (down + 1u) / 2u) * {{ block.side }}u;
    {% else %}
        let corner = vec2(item / {{ block.across }}u, item % {{ block.across }}u) * {{ block.side }}u;
    {% endif %}
    {% for r in height %}let i{{ r }} = min(corner.x + {{ r }}u, {{ [rows - 1, 0]|max }}u); {% endfor %}
    {% for c in width %}let j{{ c }} = min(corner.y + {{ c }}u, {{ [columns - 1, 0]|max }}u); {% endfor %}
    {% for r in height %}{% for c in width %}
        var sum{{ r }}{{ c }}: real;
        { let i = i{{ r }}; let j = j{{ c }}; sum{{ r }}{{ c }} = {{ start }}; }
    {% endfor %}{% endfor %}
    {% call in_order(depth) %}
        {% for r in height %}var left{{ r }}: real; { let i = i{{ r }}; left{{ r }} = {{ left }}; }{% endfor %}
        {% for c in width %}var right{{ c }}: real; { let j = j{{ c }}; right{{ c }} = {{ right }}; }{% endfor %}
        {% for r in height %}{% for c in width %}
        sum{{ r }}{{ c }} = fma(left{{ r }}, right{{ c }}, sum{{ r }}{{ c }});
        {% endfor %}{% endfor %}
    {% endcall %}
    {% for r in height %}{% for c in width %}
        {
            let i = corner.x + {{ r }}u;
            let j = corner.y + {{ c }}u;
            let sum = sum{{ r }}{{ c }};
            if i < {{ rows }}u && j < {{ columns }}u {{ "&& j <= i" if lower else "" }} { {{ body }} }
        }
    {% endfor %}{% endfor %}
{% endcall %}
{% endmacro %}
