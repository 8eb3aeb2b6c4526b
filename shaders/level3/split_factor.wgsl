{#
Scales and splits 16 rows of a factor in each workgroup, padded with zeros. A lane takes 4×8 entries at a time.
`halves` holds, for each strip of `tile` rows and each `side` terms, the high parts and then the low ones:
eight terms of every row, then the next eight.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{% include "level3/split.wgsl" %}
{{ product.declare() }}
{{ product.declare_a() }}

const SMALLEST_WHOLE = 0x1p-13f;

var<workgroup> largest_bits: array<atomic<u32>, 16>;
var<workgroup> tiny_counts: array<atomic<u32>, 16>;

fn entries(i: u32, l: u32) -> array<vec4<f32>, 4> {
    let whole = completed(fetch_a(i, l), i, l);
    let inside = l + vec4(0u, 1u, 2u, 3u) < vec4(params.k);
    return array(
{% for r in range(4) %}
        select(vec4(0.0), vec4({% for c in range(4) %}whole[{{ r }}][{{ c }}], {% endfor %}), inside & vec4(i + {{ r }}u < params.m)),
{% endfor %}
    );
}

fn magnitudes(x: vec4<f32>) -> vec4<u32> { return bitcast<vec4<u32>>(x) & vec4(~SIGN_BIT); }

fn exponent_of(row: u32) -> u32 { return max(atomicLoad(&largest_bits[row]) >> 23u, 15u) - 14u; }

// Rounds to the nearest f16 on the bits, since a conversion may truncate, and a compiler may drop one that is undone.
fn rounded(x: vec4<f32>) -> vec4<f32> {
    let normal = bitcast<vec4<f32>>((bitcast<vec4<u32>>(x) + 0x1000u) & vec4(0xffffe000u));
    return select(normal, round(x * 0x1p24f) * 0x1p-24f, abs(x) < vec4(0x1p-14f));
}

fn packed(x: vec4<f32>) -> vec2<u32> { return vec2(pack2x16float(x.xy), pack2x16float(x.zw)); }

{% call entry.main() %}
    let row = lane % 4u * 4u;
    let i = 16u * group + row;
    let terms = padded_terms();
    if lane < 16u {
        atomicStore(&largest_bits[lane], 0u);
        atomicStore(&tiny_counts[lane], 0u);
    }
    workgroupBarrier();

    var largest = vec4(0u);
    for (var l = lane / 4u * 8u; l < terms; l += {{ 2 * plan.lanes }}u) {
        let blocks = array(entries(i, l), entries(i, l + 4u));
{% for r in range(4) %}{% for half in range(2) %}
        {
            let bits = magnitudes(blocks[{{ half }}][{{ r }}]);
            largest[{{ r }}] = max(largest[{{ r }}], max(max(bits.x, bits.y), max(bits.z, bits.w)));
        }
{% endfor %}{% endfor %}
    }
{% for r in range(4) %}
    atomicMax(&largest_bits[row + {{ r }}u], largest[{{ r }}]);
{% endfor %}
    workgroupBarrier();

    let scales = bitcast<vec4<f32>>((254u - vec4({% for r in range(4) %}exponent_of(row + {{ r }}u), {% endfor %})) << vec4(23u));
    var tiny = vec4(0u);
    // Backwards, so that what was read last is still in the cache.
    for (var back = lane / 4u * 8u; back < terms; back += {{ 2 * plan.lanes }}u) {
        let l = terms - 8u - back;
        let blocks = array(entries(i, l), entries(i, l + 4u));
        let slab = (i / {{ tile }}u * terms + l / {{ side }}u * {{ side }}u) * {{ tile }}u;
{% for r in range(4) %}
        {
    {% for half in range(2) %}
            let x{{ half }} = blocks[{{ half }}][{{ r }}] * scales[{{ r }}];
            tiny[{{ r }}] += dot(vec4(1u), vec4<u32>(
                (abs(x{{ half }}) < vec4(SMALLEST_WHOLE)) & (magnitudes(blocks[{{ half }}][{{ r }}]) != vec4(0u))));
            let high{{ half }} = rounded(x{{ half }});
            let low{{ half }} = rounded((x{{ half }} - high{{ half }}) * LOW_SCALE);
    {% endfor %}
            let at = slab + (i % {{ tile }}u + {{ r }}u) * 4u + l % {{ side }}u * {{ tile // 2 }}u;
    {% for part in ["high", "low"] %}
            let {{ part }} = vec4(packed({{ part }}0), packed({{ part }}1));
            halves_store(at + {{ loop.index0 * tile * side // 2 }}u, {{ part }}.x, {{ part }}.y, {{ part }}.z, {{ part }}.w);
    {% endfor %}
        }
{% endfor %}
    }
{% for r in range(4) %}
    if tiny[{{ r }}] != 0u { atomicAdd(&tiny_counts[row + {{ r }}u], tiny[{{ r }}]); }
{% endfor %}
    workgroupBarrier();

    if lane < 16u {
        let bits = atomicLoad(&largest_bits[lane]);
        let flags = select(0u, NOT_FINITE, bits >= EXPONENT_BITS) | select(0u, ALL_ZERO, bits == 0u);
        range_set(16u * group + lane, exponent_of(lane) | flags | (atomicLoad(&tiny_counts[lane]) * ONE_TINY));
    }
{% endcall %}
