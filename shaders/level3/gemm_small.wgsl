{#
gemm for an m×n×k problem that one team holds. The team's rows are the blocks of C, of `height`×`width` entries each.
With a `depth`, each lane has one block, and A and B pass through workgroup memory that many terms at a time.
Like the tiled kernel it adds the products in the order of k, so the two give the same bytes.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level3/product.wgsl" as product %}
{% import "level3/slab.wgsl" as slab %}
{{ team.declare() }}
{{ product.declare() }}

{#
Lanes take turns along each side of C, by the fewest entries that one access moves. So neighbours touch neighbouring
addresses and different banks. A triangle, of C or of A, needs whole squares.
#}
{% set plain = written == "all" and structure == "general" %}
{% set down, across = (m + height - 1) // height, (n + width - 1) // width %}
{% set tall = ([operands.a, operands.c]|selectattr("unit", "eq", 0)|map(attribute="width")|list + [1])|max if plain else height %}
{% set broad = ([operands.b, operands.c]|selectattr("unit", "eq", 1)|map(attribute="width")|list + [1])|max if plain else width %}
{% set spread = namespace(rows=[], columns=[]) %}
{% for r in range(height) %}{% set spread.rows = spread.rows + [r // tall * tall * down + r % tall] %}{% endfor %}
{% for c in range(width) %}{% set spread.columns = spread.columns + [c // broad * broad * across + c % broad] %}{% endfor %}
{% set row_bound = "%du"|format(m) if m % height else none %}
{% set column_bound = "%du"|format(n) if n % width else none %}
{% set a_side = {"o": operands.a, "axis": 0, "len": m, "holders": down, "held": height, "grain": tall} %}
{% set b_side = {"o": operands.b, "axis": 1, "len": n, "holders": across, "held": width, "grain": broad} %}
{# Lanes that have whole columns of C share nothing of B, and read its rows side by side. #}
{% set owns_b = down == 1 and operands.b.unit != 0 %}
alias Sums = array<array<real, {{ width }}>, {{ height }}>;

{% set stride = slab.size if depth else [operands.a.width, operands.b.width]|max if plain else 4 %}
{% set last = (k - 1) // depth * depth if depth else 0 %}
{# The terms of a slab, or all if there is none, are added in runs. One of these ends where the last slab does. #}
{% set extent = depth or k %}
{% set cuts = range(0, extent, stride)|chain([k - last, extent])|unique|sort %}
{% set runs = namespace(lengths=[]) %}
{% for start, end in cuts|zip(cuts[1:]) %}{% set runs.lengths = runs.lengths + [end - start] %}{% endfor %}
{% for terms in runs.lengths|unique %}
fn add_{{ terms }}(sums: ptr<function, Sums>, a: array<array<real, {{ terms }}>, {{ height }}>, b: array<array<real, {{ width }}>, {{ terms }}>) {
    {% for t in range(terms) %}{% for r in range(height) %}{% for c in range(width) %}
    (*sums)[{{ r }}][{{ c }}] = fma(a[{{ r }}][{{ t }}], b[{{ t }}][{{ c }}], (*sums)[{{ r }}][{{ c }}]);
    {% endfor %}{% endfor %}{% endfor %}
}
{% endfor %}

{# Adds the terms from `first` up to `end`, for the block that is `place` down and across. #}
{% macro accumulate(first, end) %}
{% for l, terms in cuts|zip(runs.lengths) if first <= l and l < end %}
    {
        var a: array<array<real, {{ terms }}>, {{ height }}>;
        var b: array<array<real, {{ width }}>, {{ terms }}>;
{% if depth %}
{{ slab.load(a_side, "a", "place.x", l, terms) }}
    {% if owns_b %}
        {% for t in range(terms) %}b[{{ t }}] = own_b[{{ l + t }}]; {% endfor %}
    {% else %}
{{ slab.load(b_side, "b", "place.y", l, terms) }}
    {% endif %}
{% else %}
    {% if structure == "symmetric" %}
        var stored: array<array<real, {{ height }}>, {{ height }}>;
{{ block.load(operands.a, "stored", ["max(i, %du)"|format(l), "min(i, %du)"|format(l)], [height, height], [row_bound, row_bound]) }}
        {% for r in range(height) %}{% for c in range(terms) %}
        a[{{ r }}][{{ c }}] = {{ product.symmetric_entry("stored", r, c, "i", "%du"|format(l)) }};
        {% endfor %}{% endfor %}
    {% else %}
{{ block.load(operands.a, "a", ["i", "%du"|format(l)], [height, terms, spread.rows, range(terms)], [row_bound, none]) }}
    {% endif %}
{{ block.load(operands.b, "b", ["%du"|format(l), "j"], [terms, width, range(terms), spread.columns], [none, column_bound]) }}
{% endif %}
        add_{{ terms }}(&sums, a, b);
    }
{% endfor %}
{% endmacro %}

{% if depth %}
{{ slab.declare(a_side) }}
{% if owns_b %}
alias OwnB = array<array<real, {{ width }}>, {{ depth }}>;
var<private> own_b: OwnB;

fn b_fetch(first: u32) -> OwnB {
    let j = min(lane, {{ across - 1 }}u) * {{ broad }}u;
    var b: OwnB;
{{ block.load(operands.b, "b", ["first", "j"], [depth, width, range(depth), spread.columns], ["%du"|format(k) if k % depth else none, column_bound]) }}
    return b;
}

fn b_deposit(b: OwnB) { own_b = b; }
{% else %}
{{ slab.declare(b_side) }}
{% endif %}
{% endif %}

fn block_sums(place: vec2<u32>) -> Sums {
    var sums = Sums();
{% if depth %}
    var a_next = a_fetch(0u);
    var b_next = b_fetch(0u);
    {{ "for (var first = 0u; ; first += %du)"|format(depth) if last else "" }} {
        a_deposit(a_next);
        b_deposit(b_next);
        workgroupBarrier();
    {% if last %}
        if first < {{ last }}u {
            a_next = a_fetch(first + {{ depth }}u);
            b_next = b_fetch(first + {{ depth }}u);
        }
    {% endif %}
{{ accumulate(0, k - last) }}
    {% if last %}
        if first == {{ last }}u { break; }
{{ accumulate(k - last, depth) }}
        workgroupBarrier();
    {% endif %}
    }
{% else %}
    let i = place.x * {{ tall }}u;
    let j = place.y * {{ broad }}u;
{{ accumulate(0, k) }}
{% endif %}
    return sums;
}

fn place_of(index: u32) -> vec2<u32> {
{% if written != "all" %}
    return lower_pair(index);
{% else %}
    {% set by_columns = operands.c.unit == 0 %}
    {% set fast = down if by_columns else across %}
    {% if depth and down % 2 == 0 and across % 2 == 0 %}
    // Four lanes make a square, since a wide read of workgroup memory takes half as long where such pairs share it.
    let place = vec2(index / {{ 2 * fast }}u * 2u + index / 2u % 2u, index % {{ 2 * fast }}u / 4u * 2u + index % 2u);
    {% else %}
    let place = vec2(index / {{ fast }}u, index % {{ fast }}u);
    {% endif %}
    return place{{ ".yx" if by_columns else "" }};
{% endif %}
}

fn multiply_block(index: u32, stores: bool) {
    let place = place_of(index);
    var sums = block_sums(place);
{% if plus_transpose %}
    let opposite = block_sums(place.yx);
    {% for r in range(height) %}{% for c in range(width) %}
    sums[{{ r }}][{{ c }}] += opposite[{{ c }}][{{ r }}];
    {% endfor %}{% endfor %}
{% endif %}
    let i = place.x * {{ tall }}u;
    let j = place.y * {{ broad }}u;
    if stores {
{{ product.finish("sums", ["i", "j"], [height, width, spread.rows, spread.columns], [row_bound, column_bound]) }}
    }
}

{% call entry.main() %}
{% if depth %}
    multiply_block(min(lane, {{ down * across - 1 }}u), lane < {{ down * across }}u);
{% elif plan.lane_rows == 1 %}
    if lane < {{ plan.rows }}u { multiply_block(lane, true); }
{% else %}
    for (var index = lane; index < {{ plan.rows }}u; index += {{ plan.lanes }}u) { multiply_block(index, true); }
{% endif %}
{% endcall %}
