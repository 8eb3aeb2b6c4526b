{#
Scales and splits 16 rows of a factor in each workgroup, padded with zeros. A lane takes 4×8 entries at a time.
`halves` holds, for each strip of `tile` rows and each `side` terms, the high parts and then the low ones.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{% include "level3/split.wgsl" %}
{{ product.declare() }}
{{ product.declare_a() }}

// The bits of each row's largest magnitude, and the negated bits of its smallest but zero.
var<workgroup> extremes: array<atomic<u32>, 32>;

fn entries(i: u32, l: u32) -> array<vec4<f32>, 4> {
    let whole = completed(fetch_a(i, l), i, l);
    let inside = l + vec4(0u, 1u, 2u, 3u) < vec4(params.k);
    return array(
{% for r in range(4) %}
        select(vec4(0.0), vec4({% for c in range(4) %}whole[{{ r }}][{{ c }}], {% endfor %}), inside & vec4(i + {{ r }}u < params.m)),
{% endfor %}
    );
}

fn largest_of(bits: vec4<u32>) -> u32 { return max(max(bits.x, bits.y), max(bits.z, bits.w)); }

fn range_of(row: u32) -> u32 {
    let largest = atomicLoad(&extremes[row]);
    let smallest = 0u - atomicLoad(&extremes[16u + row]);
    let exponent = max(largest >> 23u, 15u) - 14u;
    let has_tiny = largest != 0u && (smallest >> 23u) + 13u < max(exponent, 14u);
    return exponent | select(0u, HAS_TINY, has_tiny) | select(0u, NOT_FINITE, largest >= EXPONENT_BITS)
        | select(0u, ALL_ZERO, largest == 0u);
}

// Rounds to the nearest f16 on the bits, since a conversion may truncate, and a compiler may drop one that is undone.
fn rounded(x: vec4<f32>) -> vec4<f32> {
    let normal = bitcast<vec4<f32>>((bitcast<vec4<u32>>(x) + 0x1000u) & vec4(0xffffe000u));
    return select(normal, round(x * 0x1p24f) * 0x1p-24f, abs(x) < vec4(0x1p-14f));
}

fn packed(x: vec4<f32>) -> vec2<u32> { return vec2(pack2x16float(x.xy), pack2x16float(x.zw)); }

{% call entry.main() %}
    let row = lane % 4u * 4u;
    let i = 16u * group + row;
    let terms = (params.k + {{ 4 * side - 1 }}u) / {{ 4 * side }}u * {{ 4 * side }}u;
    if lane < 32u { atomicStore(&extremes[lane], 0u); }
    workgroupBarrier();

    var largest = vec4(0u);
    var smallest = vec4(0u);
    for (var l = lane / 4u * 8u; l < terms; l += {{ 2 * plan.lanes }}u) {
        let blocks = array(entries(i, l), entries(i, l + 4u));
{% for r in range(4) %}{% for half in range(2) %}
        {
            let bits = bitcast<vec4<u32>>(blocks[{{ half }}][{{ r }}]) & vec4(~SIGN_BIT);
            largest[{{ r }}] = max(largest[{{ r }}], largest_of(bits));
            smallest[{{ r }}] = max(smallest[{{ r }}], largest_of(0u - bits));
        }
{% endfor %}{% endfor %}
    }
{% for r in range(4) %}
    atomicMax(&extremes[row + {{ r }}u], largest[{{ r }}]);
    atomicMax(&extremes[row + {{ 16 + r }}u], smallest[{{ r }}]);
{% endfor %}
    workgroupBarrier();

    if lane < 16u { range_set(16u * group + lane, range_of(lane)); }
    let scales = vec4({% for r in range(4) %}power_of_two(254u - (range_of(row + {{ r }}u) & EXPONENT)), {% endfor %});
    // Backwards, so that what was read last is still in the cache.
    for (var back = lane / 4u * 8u; back < terms; back += {{ 2 * plan.lanes }}u) {
        let l = terms - 8u - back;
        let blocks = array(entries(i, l), entries(i, l + 4u));
        let slab = (i / {{ tile }}u * terms + l / {{ side }}u * {{ side }}u) * {{ tile }}u;
{% for r in range(4) %}
        {
    {% for half in range(2) %}
            let x{{ half }} = blocks[{{ half }}][{{ r }}] * scales[{{ r }}];
            let high{{ half }} = rounded(x{{ half }});
            let low{{ half }} = rounded((x{{ half }} - high{{ half }}) * LOW_SCALE);
    {% endfor %}
    {% if lab % 10 == 1 %}
            let at = slab + (i % {{ tile }}u + {{ r }}u) * {{ side // 2 }}u + l % {{ side }}u / 2u;
    {% else %}
            let at = slab + (i % {{ tile }}u + {{ r }}u) * 4u + l % {{ side }}u * {{ tile // 2 }}u;
    {% endif %}
    {% for part in ["high", "low"] %}
            let {{ part }} = vec4(packed({{ part }}0), packed({{ part }}1));
            halves_store(at + {{ loop.index0 * tile * side // 2 }}u, {{ part }}.x, {{ part }}.y, {{ part }}.z, {{ part }}.w);
    {% endfor %}
        }
{% endfor %}
    }
{% endcall %}
