{#
One tile of a matrix times a vector. The matrix comes as it is stored, contiguous along its rows, and `summed` lists what is
wanted of it: sums along "rows", along "columns", or both for a symmetric matrix, which is then read only once.
`triangle` is the part in use, if not all. The lanes stand `lanes[0]` down and `lanes[1]` across, and each takes
`steps[0]`×`steps[1]` blocks of `side`×`side`. A tile's sums go to the column of C that has the tile's number along the sum.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{{ product.declare() }}
{% set fours = [lanes[0] * steps[0], lanes[1] * steps[1]] %}
{% set kept = ([0] if "rows" in summed else []) + ([1] if "columns" in summed else []) %}
{% set bounds = ["params.rows", "params.columns"] %}

alias Run = vec{{ side }}<real>;
var<workgroup> shares: array<Run, {{ plan.lanes * [steps[kept[0]], steps[kept[-1]]]|max }}>;

{# Where lane `giver` along the sum puts its share of four entries. The rotation spreads the givers over the banks. #}
{% macro share(axis, giver, four) -%}
shares[{{ giver }} * {{ fours[axis] }}u + ({{ four }} + {{ giver }}) % {{ fours[axis] }}u]
{%- endmacro %}

{% macro pairwise(axis, first, count) -%}
{{ share(axis, "%du"|format(first), "lane") if count == 1
    else "(%s + %s)"|format(pairwise(axis, first, count // 2), pairwise(axis, first + count // 2, count // 2)) }}
{%- endmacro %}

{% macro finish(axis) %}
    if lane < {{ fours[axis] }}u {
        let i = origin[{{ axis }}] + {{ side }}u * lane;
        let sums = array({% for e in range(side) %}array(total{{ axis }}[{{ e }}]), {% endfor %});
{{ product.finish("sums", ["i", "tile[%d]"|format(1 - axis)], [side, 1], [bounds[axis], none]) }}
    }
{% endmacro %}

{% call entry.main() %}
{% if triangle %}
    let tile = lower_pair(group){{ ".yx" if triangle == "upper" else "" }};
{% else %}
    let tiles_across = (params.columns + {{ side * fours[1] - 1 }}u) / {{ side * fours[1] }}u;
    let tile = vec2(group / tiles_across, group % tiles_across);
{% endif %}
    let origin = tile * vec2({{ side * fours[0] }}u, {{ side * fours[1] }}u);
    let place = vec2(lane / {{ lanes[1] }}u, lane % {{ lanes[1] }}u);

{% for axis in kept %}
    {% set along = 1 - axis %}
    var sums{{ axis }} = array<Run, {{ steps[axis] }}>();
    var x{{ along }}: array<array<array<real, 1>, {{ side }}>, {{ steps[along] }}>;
    {% for step in range(steps[along]) %}
        {% set at = "origin[%d] + %du * place[%d] + %du"|format(along, side, along, side * step * lanes[along]) %}
{{ block.load(operands.b, "x%d[%d]"|format(along, step), [at, "0u"], [side, 1], [bounds[along], none]) }}
    {% endfor %}
{% endfor %}
{% for p in range(steps[0]) %}{% for q in range(steps[1]) %}
    {
        let at = origin + {{ side }}u * (place + vec2({{ p * lanes[0] }}u, {{ q * lanes[1] }}u));
        // A block of the unused triangle is replaced by one that is read anyway.
        let column = {{ "at.y" if not triangle else "min(at.x, at.y)" if triangle == "lower" else "max(at.x, at.y)" }};
        var a: Block;
{{ block.load(operands.a, "a", ["at.x", "column"], [side, side], bounds) }}
    {% for r in range(side) %}{% for c in range(side) %}
        {% set i, j = ["at.x + %du"|format(r), "at.y + %du"|format(c)] %}
        {% if unit and r == c %}
        a[{{ r }}][{{ c }}] = select(a[{{ r }}][{{ c }}], real(1.0), at.x == at.y);
        {% endif %}
        {% for axis in kept %}
            {% set sum = "sums0[%d][%d]"|format(p, r) if axis == 0 else "sums1[%d][%d]"|format(q, c) %}
            {% set x = "x1[%d][%d][0]"|format(q, c) if axis == 0 else "x0[%d][%d][0]"|format(p, r) %}
            {# A symmetric matrix's diagonal counts once. #}
            {% set with_diagonal = (r == c and loop.first) or (r > c if triangle == "lower" else r < c) %}
        {{ sum }} = select({{ sum }}, fma(a[{{ r }}][{{ c }}], {{ x }}, {{ sum }}), ({{ [j, i][axis] }} < {{ bounds[1 - axis] }})
            {%- if triangle %} & (at.x {{ ">" if triangle == "lower" else "<" }}{{ "=" if with_diagonal else "" }} at.y){% endif %});
        {% endfor %}
    {% endfor %}{% endfor %}
    }
{% endfor %}{% endfor %}

{% for axis in kept %}
    {{ "" if loop.first else "workgroupBarrier();" }}
    {% for step in range(steps[axis]) %}
    {{ share(axis, "place[%d]"|format(1 - axis), "place[%d] + %du"|format(axis, step * lanes[axis])) }} = sums{{ axis }}[{{ step }}];
    {% endfor %}
    workgroupBarrier();
    var total{{ axis }} = Run();
    if lane < {{ fours[axis] }}u { total{{ axis }} = {{ pairwise(axis, 0, lanes[1 - axis]) }}; }
{% endfor %}
{% if kept|length == 2 %}
    if tile.x == tile.y {
        total0 += total1;
    } else {
{{ finish(1) }}
    }
{% endif %}
{{ finish(kept[0]) }}
{% endcall %}
