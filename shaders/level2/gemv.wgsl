{#
One tile of a matrix times a vector. The matrix comes as it is stored, contiguous along its rows, and `kept` lists the axes
whose sums are wanted: 0 for a sum of each row, 1 for each column, or both for a symmetric matrix, which is read only once.
`triangle` is the part in use, if not all. The lanes stand `lanes[0]` down and `lanes[1]` across, and each takes
`steps[0]`×`steps[1]` blocks of `side`×`side` from a patch. A tile is `params.rounds` patches along the first sum, and its
sums go to the column of C that has the tile's number along the sum.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{{ product.declare() }}
{% set runs = [lanes[0] * steps[0], lanes[1] * steps[1]] %}
{% set along = 1 - kept[0] %}
{% set bounds = ["params.rows", "params.columns"] %}
const PATCH = vec2({{ side * runs[0] }}u, {{ side * runs[1] }}u);

alias Run = vec{{ side }}<real>;
var<workgroup> shares: array<Run, {{ plan.lanes * [steps[kept[0]], steps[kept[-1]]]|max }}>;

var<private> place: vec2<u32>;
{% for axis in kept %}
var<private> sums{{ axis }}: array<Run, {{ steps[axis] }}>;
{% endfor %}

{# With `interior`, a patch that lies wholly within the part in use, and off the diagonal, has code without checks. #}
{% for ragged in ([true, false] if interior else [true]) %}
fn add_{{ "ragged" if ragged else "whole" }}(origin: vec2<u32>) {
{% for axis in kept %}
    var x{{ 1 - axis }}: array<array<array<real, 1>, {{ side }}>, {{ steps[1 - axis] }}>;
    {% for step in range(steps[1 - axis]) %}
        {% set at = "(origin + %du * place)[%d] + %du"|format(side, 1 - axis, side * step * lanes[1 - axis]) %}
{{ block.load(operands.b, "x%d[%d]"|format(1 - axis, step), [at, "0u"], [side, 1], [bounds[1 - axis] if ragged else none, none]) }}
    {% endfor %}
{% endfor %}
{% for p in range(steps[0]) %}{% for q in range(steps[1]) %}
    {
        let at = origin + {{ side }}u * (place + vec2({{ p * lanes[0] }}u, {{ q * lanes[1] }}u));
        // A block of the unused triangle is replaced by one that is read anyway.
        let column = {{ "at.y" if not (triangle and ragged) else "min(at.x, at.y)" if triangle == "lower" else "max(at.x, at.y)" }};
        var a: Block;
{{ block.load(operands.a, "a", ["at.x", "column"], [side, side], bounds if ragged else [none, none]) }}
    {% for r in range(side) %}{% for c in range(side) %}
        {% set i, j = ["at.x + %du"|format(r), "at.y + %du"|format(c)] %}
        {% if unit and ragged and r == c %}
        a[{{ r }}][{{ c }}] = select(a[{{ r }}][{{ c }}], real(1.0), at.x == at.y);
        {% endif %}
        {% for axis in kept %}
            {% set sum = "sums0[%d][%d]"|format(p, r) if axis == 0 else "sums1[%d][%d]"|format(q, c) %}
            {% set x = "x1[%d][%d][0]"|format(q, c) if axis == 0 else "x0[%d][%d][0]"|format(p, r) %}
            {% set next = "fma(a[%d][%d], %s, %s)"|format(r, c, x, sum) %}
            {# A symmetric matrix's diagonal counts once. #}
            {% set with_diagonal = (r == c and loop.first) or (r > c if triangle == "lower" else r < c) %}
            {% set is_used = " & (at.x %s%s at.y)"|format(">" if triangle == "lower" else "<", "=" if with_diagonal else "") if triangle else "" %}
        {{ sum }} = {{ "select(%s, %s, (%s < %s)%s)"|format(sum, next, [j, i][axis], bounds[1 - axis], is_used) if ragged else next }};
        {% endfor %}
    {% endfor %}{% endfor %}
    }
{% endfor %}{% endfor %}
}
{% endfor %}

{# Where lane `giver` along the sum puts its share of a run of sums. The rotation spreads the givers over the banks. #}
{% macro share(axis, giver, run) -%}
shares[({{ giver }}) * {{ runs[axis] }}u + ({{ run }} + {{ giver }}) % {{ runs[axis] }}u]
{%- endmacro %}

{% macro pairwise(axis, giver, run, count, apart) -%}
{{ share(axis, giver, run) if count == 1 else "(%s + %s)"|format(pairwise(axis, giver, run, count // 2, 2 * apart),
    pairwise(axis, "%s + %du"|format(giver, apart), run, count // 2, 2 * apart)) }}
{%- endmacro %}

{% macro finish(axis) %}
    if lane < {{ runs[axis] }}u {
        let i = tile[{{ axis }}] * PATCH[{{ axis }}] + {{ side }}u * lane;
        let sums = array({% for e in range(side) %}array(total{{ axis }}[{{ e }}]), {% endfor %});
{{ product.finish("sums", ["i", "tile[%d]"|format(1 - axis)], [side, 1], [bounds[axis], none]) }}
    }
{% endmacro %}

{% call entry.main() %}
    // The longest sums start first, so that the cores finish together.
    let order = {{ "params.groups - 1u - group" if triangle == "lower" and along == 1 else "group" }};
    let tile = vec2(order / params.tiles_across, order % params.tiles_across);
    place = vec2(lane / {{ lanes[1] }}u, lane % {{ lanes[1] }}u);
    var origin = tile * PATCH;
    origin[{{ along }}] *= params.rounds;
    var end = min(origin[{{ along }}] + params.rounds * PATCH[{{ along }}], {{ bounds[along] }});
{% if triangle and (triangle == "lower") == (along == 1) %}
    end = min(end, (origin + PATCH)[{{ 1 - along }}]);
{% elif triangle %}
    origin[{{ along }}] = max(origin[{{ along }}], origin[{{ 1 - along }}] / PATCH[{{ along }}] * PATCH[{{ along }}]);
{% endif %}
    if origin[{{ along }}] >= end { return; }
    {{ "for (; origin[%d] < end; origin[%d] += PATCH[%d])"|format(along, along, along) if loops else "" }} {
{% if interior %}
        let far = origin + PATCH;
        if all(far <= vec2(params.rows, params.columns)) & ({{ "origin.x >= far.y" if triangle == "lower" else "origin.y >= far.x" }}) {
            add_whole(origin);
        } else {
            add_ragged(origin);
        }
{% else %}
        add_ragged(origin);
{% endif %}
    }

{% for axis in kept %}
    {% set givers = lanes[1 - axis] %}
    {% set left = 8 if givers > 16 else givers %}
    {{ "" if loop.first else "workgroupBarrier();" }}
    {% for step in range(steps[axis]) %}
    {{ share(axis, "place[%d]"|format(1 - axis), "place[%d] + %du"|format(axis, step * lanes[axis])) }} = sums{{ axis }}[{{ step }}];
    {% endfor %}
    workgroupBarrier();
    {% if left < givers %}
    if lane < {{ left * runs[axis] }}u {
        let giver = lane / {{ runs[axis] }}u;
        {{ share(axis, "giver", "lane") }} = {{ pairwise(axis, "giver", "lane", givers // left, left) }};
    }
    workgroupBarrier();
    {% endif %}
    var total{{ axis }} = Run();
    if lane < {{ runs[axis] }}u { total{{ axis }} = {{ pairwise(axis, "0u", "lane", left, 1) }}; }
{% endfor %}
{% if kept|length == 2 %}
    if tile.x == tile.y {
        total{{ kept[0] }} += total{{ kept[1] }};
    } else {
{{ finish(kept[1]) }}
    }
{% endif %}
{{ finish(kept[0]) }}
{% endcall %}
