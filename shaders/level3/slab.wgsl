{#
`depth` of the k terms of one factor of a small product, in workgroup memory. A `side` describes the factor `o`: its
`axis` that C shares has `len` entries, of which each of `holders` lanes takes `held`, in turns of `grain`.

The slab is arranged by what a lane holds, so a lane's reads differ only in constant indices and need no arithmetic.
#}

{# Declares `NAME_fetch`, which reads this lane's share of a slab in the order of its addresses, and `NAME_deposit`. #}
{% macro declare(side) %}
{% set o = side.o %}
{% set along_k = o.unit != side.axis %}
{% set entry = "real" if o.width == 1 else "vec%d<real>"|format(o.width) %}
{% set lines, runs = [side.len, depth // o.width] if along_k else [depth, side.len // o.width] %}
{% set share = (lines * runs + plan.lanes - 1) // plan.lanes %}
{# An odd number of 16-byte vectors lets a driver merge narrow reads, and puts neighbours in different banks. #}
{% set per_vector = (4 if real == "f32" else 2) // o.width %}
{% set vectors = ((runs if along_k else side.holders * side.held // o.width) + per_vector - 1) // per_vector %}
{% set pitch = (vectors // 2 * 2 + 1 if along_k and side.holders > 1 else vectors) * per_vector %}
{% set count = side.held * side.holders if along_k else depth %}
struct {{ o.name|upper }}Slab {
{% if along_k %}
    runs: array<array<array<{{ entry }}, {{ pitch }}>, {{ side.holders }}>, {{ side.held }}>,
{% else %}
    runs: array<array<array<{{ entry }}, {{ side.holders }}>, {{ side.held // o.width }}>, {{ depth }}>,
{% endif %}
{% if plan.teams > 1 and count * pitch // per_vector % 2 == 0 %}
    gap: vec4<u32>,
{% endif %}
}
var<workgroup> {{ o.name }}_slabs: array<{{ o.name|upper }}Slab, {{ plan.teams }}>;

// The index along the shared axis, and the term, of this lane's item.
fn {{ o.name }}_slab_item(item: u32) -> vec2<u32> {
{% if plan.lanes % runs == 0 %}
    let at = vec2(lane / {{ runs }}u + item * {{ plan.lanes // runs }}u, lane % {{ runs }}u * {{ o.width }}u);
{% else %}
    let index = lane + item * {{ plan.lanes }}u;
    let at = vec2(index / {{ runs }}u, index % {{ runs }}u * {{ o.width }}u);
{% endif %}
    return at{{ "" if along_k else ".yx" }};
}

fn {{ o.name }}_fetch(first: u32) -> array<{{ entry }}, {{ share }}> {
    var share: array<{{ entry }}, {{ share }}>;
{% for item in range(share) %}
    {
        let at = {{ o.name }}_slab_item({{ item }}u);
    {% set ragged = (item + 1) * plan.lanes > lines * runs %}
        let x = {{ "min(at.x, %du)"|format(side.len - 1) if ragged and along_k else "at.x" }};
        let l = {{ "min(first + at.y, %du)"|format(k - (o.width if along_k else 1)) if ragged or k % depth else "first + at.y" }};
        let run = {{ o.name }}_load({{ "x, l" if side.axis == 0 else "l, x" }});
        share[{{ item }}] = {{ entry }}({% for e in range(o.width) %}run[{{ e }}], {% endfor %});
    }
{% endfor %}
    return share;
}

fn {{ o.name }}_deposit(share: array<{{ entry }}, {{ share }}>) {
{% for item in range(share) %}
    if {{ "lane < %du"|format(lines * runs - item * plan.lanes) if (item + 1) * plan.lanes > lines * runs else "true" }} {
        let at = {{ o.name }}_slab_item({{ item }}u);
        let holder = at.x / {{ side.grain }}u % {{ side.holders }}u;
        let slot = at.x / {{ side.grain * side.holders }}u * {{ side.grain }}u + at.x % {{ side.grain }}u;
        {{ o.name }}_slabs[team].runs{{ ("[slot][holder][at.y / %du]" if along_k else "[at.y][slot / %du][holder]")|format(o.width) }} = share[{{ item }}];
    }
{% endfor %}
}
{% endmacro %}

{# Reads `terms` terms from `first` on into a block, as common/block.wgsl does. Entries past `len` are undefined. #}
{% macro load(side, block, holder, first, terms) %}
{% set o = side.o %}
{% set along_k = o.unit != side.axis %}
{% for t in range(0, terms, o.width if along_k else 1) %}
{% for slot in range(0, side.held, 1 if along_k else o.width) %}
        {
            let run = {{ o.name }}_slabs[team].runs{{ "[%d][%s][%d]"|format(slot, holder, (first + t) // o.width) if along_k else "[%d][%d][%s]"|format(first + t, slot // o.width, holder) }};
    {% for e in range(o.width) %}
        {% set at = [slot, t + e] if along_k else [slot + e, t] %}
            {{ block }}[{{ at[side.axis] }}][{{ at[1 - side.axis] }}] = run{{ "[%d]"|format(e) if o.width > 1 else "" }};
    {% endfor %}
        }
{% endfor %}
{% endfor %}
{% endmacro %}
