{#
`depth` of the k terms of one factor of a small product, in workgroup memory. A `side` describes the factor `o`: its
`axis` that C shares has `len` entries, of which each of `holders` lanes takes `held`, in turns of `grain`.

A slab is made of 16-byte vectors, however narrow the operand's accesses. They follow the shared axis if those accesses
do and are as wide, and otherwise k. They are arranged by holder, so a lane's reads differ only in constant indices.
#}
{% set size = 4 if real == "f32" else 2 %}
{% set vector = "vec%d<real>"|format(size) %}

{# Declares `NAME_fetch`, which reads this lane's share of a slab in the order of its addresses, and `NAME_deposit`. #}
{% macro declare(side) %}
{% set o = side.o %}
{% set along_k = o.unit != side.axis or o.width < size %}
{% set places, terms = [side.len, (depth + size - 1) // size] if along_k else [side.len // size, depth] %}
{% set fast = places if o.unit == side.axis else terms %}
{% set share = (places * terms + plan.lanes - 1) // plan.lanes %}
{# Odd numbers of vectors put neighbouring holders and teams in different banks. #}
{% set lengths = [side.held, side.holders, terms // 2 * 2 + 1 if side.holders > 1 else terms] if along_k else [depth, side.held // size, side.holders] %}
struct {{ o.name|upper }}Slab {
    vectors: array<array<array<{{ vector }}, {{ lengths[2] }}>, {{ lengths[1] }}>, {{ lengths[0] }}>,
{% if plan.teams > 1 and lengths[0] * lengths[1] * lengths[2] % 2 == 0 %}
    gap: {{ vector }},
{% endif %}
}
var<workgroup> {{ o.name }}_slabs: array<{{ o.name|upper }}Slab, {{ plan.teams }}>;

// The index along the shared axis, and the term, where this lane's item starts.
fn {{ o.name }}_slab_item(item: u32) -> vec2<u32> {
{% if plan.lanes % fast == 0 %}
    let at = vec2(lane / {{ fast }}u + item * {{ plan.lanes // fast }}u, lane % {{ fast }}u);
{% else %}
    let index = lane + item * {{ plan.lanes }}u;
    let at = vec2(index / {{ fast }}u, index % {{ fast }}u);
{% endif %}
    return at{{ ".yx" if o.unit == side.axis else "" }} * vec2({{ ("1u, %du" if along_k else "%du, 1u")|format(size) }});
}

fn {{ o.name }}_fetch(first: u32) -> array<{{ vector }}, {{ share }}> {
    var share: array<{{ vector }}, {{ share }}>;
{% set step = size if not along_k else o.width if o.unit != side.axis else 1 %}
{% for item in range(share) %}
    {
        let at = {{ o.name }}_slab_item({{ item }}u);
    {% set ragged = (item + 1) * plan.lanes > places * terms %}
        let x = {{ "min(at.x, %du)"|format(side.len - 1) if ragged else "at.x" }};
    {% for e in range(0, size, step) %}
        {% set l = "first + at.y + %du"|format(e) %}
        {% set l = "min(%s, %du)"|format(l, k - 1) if ragged or k % depth or (along_k and depth % size) else l %}
        let run{{ e }} = {{ ("%s_load(%s)" if step == o.width else "array(%s_get(%s))")|format(o.name, "x, " ~ l if side.axis == 0 else l ~ ", x") }};
    {% endfor %}
        share[{{ item }}] = {{ vector }}({% for e in range(size) %}run{{ e // step * step }}[{{ e % step }}], {% endfor %});
    }
{% endfor %}
    return share;
}

fn {{ o.name }}_deposit(share: array<{{ vector }}, {{ share }}>) {
{% for item in range(share) %}
    if {{ "lane < %du"|format(places * terms - item * plan.lanes) if (item + 1) * plan.lanes > places * terms else "true" }} {
        let at = {{ o.name }}_slab_item({{ item }}u);
        let holder = at.x / {{ side.grain }}u % {{ side.holders }}u;
        let slot = at.x / {{ side.grain * side.holders }}u * {{ side.grain }}u + at.x % {{ side.grain }}u;
        {{ o.name }}_slabs[team].vectors{{ ("[slot][holder][at.y / %du]" if along_k else "[at.y][slot / %du][holder]")|format(size) }} = share[{{ item }}];
    }
{% endfor %}
}
{% endmacro %}

{# Reads `terms` terms from `first` on, within one vector's span, into a block. Entries past `len` are undefined. #}
{% macro load(side, block, holder, first, terms) %}
{% set o = side.o %}
{% set along_k = o.unit != side.axis or o.width < size %}
{% for t in range(1 if along_k else terms) %}
{% for slot in range(0, side.held, 1 if along_k else size) %}
        {
            let run = {{ o.name }}_slabs[team].vectors{{ "[%d][%s][%d]"|format(slot, holder, first // size) if along_k else "[%d][%d][%s]"|format(first + t, slot // size, holder) }};
    {% for e in range(terms if along_k else size) %}
        {% set at = [slot, e, first % size + e] if along_k else [slot + e, t, e] %}
            {{ block }}[{{ at[side.axis] }}][{{ at[1 - side.axis] }}] = run[{{ at[2] }}];
    {% endfor %}
        }
{% endfor %}
{% endfor %}
{% endmacro %}
