{#
gemm for any sizes. A workgroup computes a `tile`×`tile` part of C, and each lane `quads`×`quads` blocks of 4×4 in it.
Panels of A and B, `depth` deep, pass through workgroup memory: each lane fetches one 4×4 block of the next panel into
registers while the current one is multiplied.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{{ product.declare() }}

{% set side = tile // (4 * quads) %}
{% set fetchers = plan.lanes // 2 %}
// For each of A and B, and each l: the panel's entries along the tile, in fours.
var<workgroup> panels: array<array<array<array<vec4<real>, {{ tile // 4 }}>, {{ depth }}>, 2>, {{ buffers }}>;

// This lane's block of a panel, as (along the tile, along k). Neighbouring lanes follow the contiguous axis.
fn fetched_corner() -> vec2<u32> {
    let index = lane % {{ fetchers }}u;
    let deep_first = vec2(index / {{ depth // 4 }}u, index % {{ depth // 4 }}u);
    let wide_first = vec2(index % {{ tile // 4 }}u, index / {{ tile // 4 }}u);
    return 4u * select(
        {{ "deep_first" if operands.b.unit == 0 else "wide_first" }},
        {{ "deep_first" if operands.a.unit == 1 else "wide_first" }},
        lane < {{ fetchers }}u,
    );
}

// Half of the lanes fetch from A and half from B. The result is indexed [l][along the tile].
fn fetch(origin: vec2<u32>, start: u32) -> Block {
    let corner = fetched_corner();
    let l = start + corner.y;
    var fetched: Block;
    if lane < {{ fetchers }}u {
        var a: Block;
        let i = origin.x + corner.x;
{{ block.load(operands.a, "a", ["max(i, l)", "min(i, l)"] if structure == "symmetric" else ["i", "l"], [4, 4], ["params.m", "params.k"]) }}
{% for l in range(4) %}
        fetched[{{ l }}] = array<real, 4>(a[0][{{ l }}], a[1][{{ l }}], a[2][{{ l }}], a[3][{{ l }}]);
{% endfor %}
    } else {
{{ block.load(operands.b, "fetched", ["l", "origin.y + corner.x"], [4, 4], ["params.k", "params.n"]) }}
    }
    return fetched;
}

{% if structure != "general" %}
// The fetched block of A at (i, l), with the entries that are not stored filled in.
fn completed(fetched: Block, i: u32, l: u32) -> Block {
    var whole: Block;
    let stored = Block({% for r in range(4) %}array({% for c in range(4) %}fetched[{{ c }}][{{ r }}], {% endfor %}), {% endfor %});
{% for c in range(4) %}{% for r in range(4) %}
    {% if structure == "symmetric" %}
    whole[{{ c }}][{{ r }}] = {{ product.symmetric_entry("stored", r, c, "i", "l") }};
    {% else %}
        {% set with_diagonal = not unit if r == c else (r > c) == (structure == "lower") %}
    whole[{{ c }}][{{ r }}] = select({{ "real(i == l)" if r == c else "real(0.0)" }}, stored[{{ r }}][{{ c }}],
        i {{ ">" if structure == "lower" else "<" }}{{ "=" if with_diagonal else "" }} l);
    {% endif %}
{% endfor %}{% endfor %}
    return whole;
}

{% endif %}
// Nothing touches a fetched block before this, so its loads stay in flight while a panel is multiplied.
fn deposit(arrived: Block, origin: vec2<u32>, start: u32, buffer: u32) {
    let corner = fetched_corner();
    var fetched = arrived;
{% if structure != "general" %}
    if lane < {{ fetchers }}u { fetched = completed(arrived, origin.x + corner.x, start + corner.y); }
{% endif %}
{% for l in range(4) %}
    panels[buffer][lane / {{ fetchers }}u][corner.y + {{ l }}u][corner.x / 4u] = select(
        vec4<real>(),
        vec4({% for e in range(4) %}fetched[{{ l }}][{{ e }}], {% endfor %}),
        start + corner.y + {{ l }}u < params.k,
    );
{% endfor %}
}

{# Multiplies the panels from `begin` to `end`, and gives the sums to C. #}
{% macro multiply(begin, end, continues) %}
    var sums = array<array<Block, {{ quads }}>, {{ quads }}>();
    for (var start = {{ begin }}; start < {{ end }}; start += {{ depth }}u) {
        let buffer = start / {{ depth }}u % {{ buffers }}u;
        deposit(fetched, origin, start, buffer);
        workgroupBarrier();
        fetched = fetch(origin, start + {{ depth }}u);
{% for l in range(depth) %}
        {
    {% for q in range(quads) %}
            let a{{ q }} = panels[buffer][0][{{ l }}][down + {{ q * side }}u];
            let b{{ q }} = panels[buffer][1][{{ l }}][across + {{ q * side }}u];
    {% endfor %}
    {% for p in range(quads) %}{% for i in range(4) %}{% for q in range(quads) %}{% for j in range(4) %}
            sums[{{ p }}][{{ q }}][{{ i }}][{{ j }}] = fma(a{{ p }}[{{ i }}], b{{ q }}[{{ j }}], sums[{{ p }}][{{ q }}][{{ i }}][{{ j }}]);
    {% endfor %}{% endfor %}{% endfor %}{% endfor %}
        }
{% endfor %}
{% if buffers == 1 %}
        workgroupBarrier();
{% endif %}
    }

{% for p in range(quads) %}{% for q in range(quads) %}
    {
        let i = origin.x + 4u * (down + {{ p * side }}u);
        let j = origin.y + 4u * (across + {{ q * side }}u);
{{ product.finish("sums[%d][%d]"|format(p, q), ["i", "j"], [4, 4], ["params.m", "params.n"], continues) }}
    }
{% endfor %}{% endfor %}
{% endmacro %}

{% call entry.main() %}
{% if written == "all" %}
    let tiles_across = (params.n + {{ tile - 1 }}u) / {{ tile }}u;
    // The tiles with the longest sums start first, so that the cores finish together.
    let order = {{ "params.groups - 1u - group" if structure == "lower" else "group" }};
    let origin = vec2(order / tiles_across, order % tiles_across) * {{ tile }}u;
{% else %}
    let origin = lower_pair(group) * {{ tile }}u;
{% endif %}
    let first = {{ "origin.x" if structure == "upper" else "0u" }};
    let end = {{ "min(origin.x + %du, params.k)"|format(tile) if structure == "lower" else "params.k" }};
    // Lanes next to each other share their entries of B, and lanes two apart those of A, so their reads merge.
    let down = lane % 2u + lane / {{ 2 * side }}u * 2u;
    let across = lane / 2u % {{ side }}u;
    var fetched = fetch(origin, first);
{% if running_sum %}
    // A running sum's error grows with its length, so C takes a long one in parts, while it is still in the cache.
    for (var part = first / {{ running_sum }}u * {{ running_sum }}u; part < end; part += {{ running_sum }}u) {
{{ multiply("max(part, first)", "min(part + %du, end)"|format(running_sum), "part > first") }}
    }
{% else %}
{{ multiply("first", "end", none) }}
{% endif %}
{% endcall %}
