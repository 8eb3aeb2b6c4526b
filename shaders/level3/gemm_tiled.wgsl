{#
gemm for any sizes. A workgroup computes a part of C whose side is `tile`, and each lane `quads` blocks of 4×4 each way.
Panels of A and B, `depth` deep, pass through workgroup memory: lanes fetch pieces of the next panels into registers while
the current ones are multiplied. A piece is `thickness` runs of four along the contiguous axis.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{% set k_bound = "params.k" if ragged else none %}
{{ product.declare() }}
{{ product.declare_a(k_bound) }}

{% set sides = [tile // (4 * quads[0]), tile // (4 * quads[1])] %}
{% set is_deep = [operands.a.unit == 1, operands.b.unit == 0] %}
{% set pieces = tile * depth // 4 // thickness %}
{% set rounds = (2 * pieces + plan.lanes - 1) // plan.lanes %}
{% set width = 4 if real == "f32" else 2 %}
{% set pitch = 2 * tile // width %}
{# Lanes that deposit pieces at different depths then use different banks. #}
{% set skew = [32 // depth, 1]|max if skewed else 0 %}
{% set slab = 4 * pitch + skew %}
{% set panel = depth // 4 * slab %}
// For each l, a line of A's entries and then B's, in vectors of 16 bytes. The first vectors of all fours come first.
var<workgroup> panels: array<vec{{ width }}<real>, {{ buffers * panel }}>;

{# The place in a line of a four's vector `part`, from that of its first. #}
{% macro within(factor, part) %}{{ factor * tile // width + part * tile // 4 }}u{% endmacro %}

{# Calls back with the factor whose piece this lane moves in `round`, and sets `corner` to (along the tile, along k). #}
{% macro moved_piece(round) %}
{% for factor in [0, 1] %}
    {% set start = factor * pieces - round * plan.lanes %}
    {% set stop = start + pieces %}
    {% if stop > 0 and start < plan.lanes %}
    {{ "else" if factor == 1 and start > 0 else "" }} {{ "if lane < %du"|format(stop) if stop < plan.lanes else "" }} {
        let index = lane {{ "- %du"|format(start) if start > 0 else "+ %du"|format(-start) }};
        // Neighbouring lanes follow the contiguous axis.
        {% if is_deep[factor] %}
        let corner = vec2(index / {{ depth // 4 }}u * {{ thickness }}u, index % {{ depth // 4 }}u * 4u);
        {% else %}
        let corner = vec2(index % {{ tile // 4 }}u * 4u, index / {{ tile // 4 }}u * {{ thickness }}u);
        {% endif %}
{{ caller(factor) }}
    }
    {% endif %}
{% endfor %}
{% endmacro %}

var<private> fetched: array<Block, {{ rounds }}>;

fn fetch(origin: vec2<u32>, start: u32) {
{% for round in range(rounds) %}
{% call(factor) moved_piece(round) %}
    {% set size = [thickness, 4] if is_deep[factor] != (factor == 1) else [4, thickness] %}
    {% if factor == 0 and thickness == 1 %}
{{ block.load(operands.a, "fetched[%d]"|format(round), ["origin.x + corner.x", "start + corner.y"], size, ["params.m", k_bound]) }}
    {% elif factor == 0 %}
        fetched[{{ round }}] = fetch_a(origin.x + corner.x, start + corner.y);
    {% else %}
{{ block.load(operands.b, "fetched[%d]"|format(round), ["start + corner.y", "origin.y + corner.x"], size, [k_bound, "params.n"]) }}
    {% endif %}
{% endcall %}
{% endfor %}
}

// Nothing touches a fetched piece before this, so its loads stay in flight while a panel is multiplied.
fn deposit(origin: vec2<u32>, start: u32, buffer: u32) {
{% for round in range(rounds) %}
{% call(factor) moved_piece(round) %}
        let whole = {{ ("fetched[%d]" if factor else "completed(fetched[%d], origin.x + corner.x, start + corner.y)")|format(round) }};
        let at = buffer + corner.y / 4u * {{ slab }}u + corner.y % 4u * {{ pitch }}u + corner.x / 4u;
    {% for l in range(4) if thickness == 1 and is_deep[factor] %}
        panels[at + corner.x % 4u / {{ width }}u * {{ tile // 4 }}u + {{ l * pitch }}u + {{ within(factor, 0) }}][corner.x % {{ width }}u] = select(
            real(), whole[{{ l if factor else 0 }}][{{ 0 if factor else l }}], {{ "start + corner.y + %du < params.k"|format(l) if ragged else "true" }});
    {% endfor %}
    {% for l in range(thickness) if thickness == 4 or not is_deep[factor] %}{% for part in range(4 // width) %}
        panels[at + {{ l * pitch }}u + {{ within(factor, part) }}] = select(
            vec{{ width }}<real>(),
            vec{{ width }}({% for e in range(part * width, (part + 1) * width) %}whole[{{ l if factor else e }}][{{ e if factor else l }}], {% endfor %}),
            {{ "start + corner.y + %du < params.k"|format(l) if ragged else "true" }},
        );
    {% endfor %}{% endfor %}
{% endcall %}
{% endfor %}
}

// This lane's first fours of A and B in a line.
var<private> place: vec2<u32>;
var<private> sums: array<array<Block, {{ quads[1] }}>, {{ quads[0] }}>;

// What this lane needs of one line of the panels.
struct Terms {
    a: array<real, {{ 4 * quads[0] }}>,
    b: array<real, {{ 4 * quads[1] }}>,
}

fn terms_at(line: u32) -> Terms {
    var terms: Terms;
{% for factor in [0, 1] %}{% for q in range(quads[factor]) %}{% for part in range(4 // width) %}
    {
        let vector = panels[line + place[{{ factor }}] + {{ q * sides[factor] }}u + {{ within(factor, part) }}];
        {% for e in range(width) %}terms.{{ "ab"[factor] }}[{{ 4 * q + part * width + e }}] = vector[{{ e }}]; {% endfor %}
    }
{% endfor %}{% endfor %}{% endfor %}
    return terms;
}

fn add(terms: Terms) {
{% for i in range(4 * quads[0]) %}{% for j in range(4 * quads[1]) %}
    {% set sum = "sums[%d][%d][%d][%d]"|format(i // 4, j // 4, i % 4, j % 4) %}
    {{ sum }} = fma(terms.a[{{ i }}], terms.b[{{ j }}], {{ sum }});
{% endfor %}{% endfor %}
}

fn finish(total: Block, i: u32, j: u32, continues: bool) {
{{ product.finish("total", ["i", "j"], [4, 4], ["params.m", "params.n"], "continues" if running_sum else none) }}
}

fn buffer_of(start: u32) -> u32 { return start / {{ depth }}u % {{ buffers }}u * {{ panel }}u; }

{% call entry.main() %}
{{ product.place_tile(tile) }}
{% if redone %}
    if refused_get(origin.x / {{ redone }}u, origin.y / {{ redone }}u) == 0u { return; }
{% endif %}
    // Lanes next to each other share their entries of B, and lanes two apart those of A, so their reads merge.
    // Each 32 lanes cover four fours of A and eight of B.
    place = vec2(lane % 2u + lane / 16u % 2u * 2u + lane / {{ 4 * sides[1] }}u * 4u, lane / 2u % 8u + lane / 32u % {{ sides[1] // 8 }}u * 8u);
    let last = (end - 1u) / {{ depth }}u * {{ depth }}u;
    fetch(origin, first);
    deposit(origin, first, buffer_of(first));
    workgroupBarrier();
    var terms = terms_at(buffer_of(first));
{% if running_sum %}
    // A running sum's error grows with its length, so C takes a long one in parts, while it is still in the cache.
    for (var part = first / {{ running_sum }}u * {{ running_sum }}u; part < end; part += {{ running_sum }}u) {
        let stop = min(part + {{ running_sum }}u, end);
{% else %}
    {
        let part = first;
        let stop = end;
{% endif %}
        sums = array<array<Block, {{ quads[1] }}>, {{ quads[0] }}>();
        for (var start = max(part, first); start < stop; start += {{ depth }}u) {
            let next = start + {{ depth }}u;
            fetch(origin, min(next, last));
            // Each line is read while the one before is multiplied, even across the barrier.
{% for l in range(1, depth + 1) %}
            {
                let before = terms;
    {% if l < depth %}
                terms = terms_at(buffer_of(start) + {{ l // 4 * slab + l % 4 * pitch }}u);
    {% else %}
                {{ "workgroupBarrier();" if buffers == 1 else "" }}
                deposit(origin, next, buffer_of(next));
                workgroupBarrier();
                terms = terms_at(buffer_of(next));
    {% endif %}
                add(before);
            }
{% endfor %}
        }

        // Were this known before the loop, C's addresses would hold registers all through it.
        let corner = origin + 4u * place + stop / 0x40000000u;
{% for p in range(quads[0]) %}{% for q in range(quads[1]) %}
        finish(sums[{{ p }}][{{ q }}], corner.x + {{ 4 * p * sides[0] }}u, corner.y + {{ 4 * q * sides[1] }}u, part > first);
{% endfor %}{% endfor %}
    }
{% endcall %}
