{#
A `tile`×`tile` part of C from factors that level3/split_factor.wgsl has split, as three products on matrix units.
A tile that could miss the error bound is marked in `refused` and left as it was.
#}
{% if not emulated %}
enable f16;
enable wgpu_cooperative_matrix;
{% endif %}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{% import "level3/matrix_units.wgsl" as units %}
{% include "level3/split.wgsl" %}
{{ product.declare() }}

{{ units.declare() }}
{% set count = subgroups[0] * subgroups[1] %}
{# A subgroup's matrices of C, down and across, and those along k in a panel. #}
{% set held = [tile // side // subgroups[0], tile // side // subgroups[1]] %}
{% set steps = 2 %}
{% set depth = steps * side %}
{# In runs of eight f16. The padding puts eight rows in different banks. #}
{% set pitch = depth // 4 + 1 %}
{% set moves = depth * tile // 4 // plan.lanes %}

// The rows of A and then the columns of B.
var<workgroup> panels: array<Halves, {{ 2 * tile * pitch }} * HALVES_PER_RUN>;
// One matrix from each subgroup.
var<workgroup> finished: array<vec4<f32>, {{ count * side * side // 4 }}>;
// A shorter variable could put the others off the 16 bytes that the units need.
var<workgroup> flags: array<atomic<u32>, 4>;

// The corner of a subgroup's part of the tile.
fn part_of(subgroup: u32) -> vec2<u32> {
    return vec2(subgroup / {{ subgroups[1] }}u * {{ held[0] * side }}u, subgroup % {{ subgroups[1] }}u * {{ held[1] * side }}u);
}

// Checks or writes the matrices in `finished`, each at `corner` from its subgroup's part.
fn settle(corner: vec2<u32>, writes: bool) {
    for (var index = lane; index < {{ count * side * side // 16 }}u; index += {{ plan.lanes }}u) {
        let across = index % {{ side // 4 }}u;
        let down = index / {{ side // 4 }}u;
        let at = corner + part_of(down / {{ side // 4 }}u) + 4u * vec2(down % {{ side // 4 }}u, across);
        let columns = vec4({% for c in range(4) %}right_range_get(at.y + {{ c }}u), {% endfor %});
        var sums: Block;
        var is_doubtful = false;
{% for r in range(4) %}
        {
            let scaled = finished[(4u * down + {{ r }}u) * {{ side // 4 }}u + across];
            let row = left_range_get(at.x + {{ r }}u);
    {% for c in range(4) %}
            is_doubtful |= could_miss_bound(scaled[{{ c }}], row, columns[{{ c }}]);
            sums[{{ r }}][{{ c }}] = unscaled(scaled[{{ c }}], (row & EXPONENT) + (columns[{{ c }}] & EXPONENT));
    {% endfor %}
        }
{% endfor %}
        if writes {
{{ product.finish("sums", ["at.x", "at.y"], [4, 4], ["params.m", "params.n"]) }}
        } else if is_doubtful {
            atomicOr(&flags[0], NOT_FINITE);
        }
    }
}

// Each tiny entry can add 2⁻³⁶·2¹⁵ to the error of a sum. Together they must stay under half a rounding of it.
fn could_miss_bound(sum: f32, row: u32, column: u32) -> bool {
    return (((row | column) & ALL_ZERO) == 0u) & (abs(sum) < 8.0 * f32(row / ONE_TINY + column / ONE_TINY));
}

// x·2^(exponents − 254), on the bits: the factor alone may be out of range.
fn unscaled(x: f32, exponents: u32) -> f32 {
    let bits = bitcast<u32>(x);
    let own = (bits & EXPONENT_BITS) >> 23u;
    let exponent = i32(own + exponents) - 254;
    let magnitude = min((u32(min(exponent, 255)) << 23u) | (bits & 0x7fffffu), EXPONENT_BITS);
    return bitcast<f32>((bits & SIGN_BIT) | select(magnitude, 0u, own == 0u || exponent <= 0));
}

var<private> fetched: array<array<array<u32, 4>, {{ moves }}>, 2>;

fn fetch(origin: vec2<u32>, start: u32) {
    let at = origin * padded_terms() + min(start, padded_terms() - {{ depth }}u) * {{ tile }}u + 4u * lane;
{% for factor in [0, 1] %}{% for turn in range(moves) %}
    fetched[{{ factor }}][{{ turn }}] = {{ ["left", "right"][factor] }}_load(at[{{ factor }}] + {{ 4 * turn * plan.lanes }}u);
{% endfor %}{% endfor %}
}

fn deposit() {
    let at = lane % {{ tile }}u * {{ pitch }}u + lane / {{ tile }}u;
{% for factor in [0, 1] %}{% for turn in range(moves) %}
{{ units.put("panels", "at + %du"|format(factor * tile * pitch + turn * plan.lanes // tile), "fetched[%d][%d]"|format(factor, turn)) }}
{% endfor %}{% endfor %}
}

{# Loads the high or the low parts of one of the subgroup's matrices of A or B. #}
{% macro matrix(factor, index, step, is_low) %}
{% set load = units.columns if factor else units.rows %}
{% set at = (factor * tile + index * side) * pitch + (2 * step + is_low) * side // 8 %}
{{ load("panels", "part[%d] * %du + %du"|format(factor, pitch, at), pitch) }}
{% endmacro %}

fn multiply(origin: vec2<u32>, first: u32, end: u32, is_doubtful: bool) {
    let subgroup = lane / {{ plan.lanes // count }}u;
    let part = part_of(subgroup);
{% for p in range(held[0]) %}{% for q in range(held[1]) %}
    var sums{{ p }}_{{ q }} = Sums();
{% endfor %}{% endfor %}
    fetch(origin, first);
    deposit();
    // A panel is fetched and deposited in the same turn. Across turns, the compiler would delay its loads until their use.
    for (var start = first; start < end; start += {{ depth }}u) {
        workgroupBarrier();
        fetch(origin, start + {{ depth }}u);
{% for q in range(held[1]) %}{% for step in range(steps) %}
        let b_high{{ q }}_{{ step }} = {{ matrix(1, q, step, 0) }};
        let b_low{{ q }}_{{ step }} = {{ matrix(1, q, step, 1) }};
{% endfor %}{% endfor %}
{% for p in range(held[0]) %}
    {% for step in range(steps) %}
        let a_high{{ p }}_{{ step }} = {{ matrix(0, p, step, 0) }};
        let a_low{{ p }}_{{ step }} = {{ matrix(0, p, step, 1) }};
    {% endfor %}
    {% for q in range(held[1]) %}
        {
            // The units truncate, so they add only a few terms, and the small ones first.
            var sum = Sums();
        {% for step in range(steps) %}
            sum = coopMultiplyAdd(a_low{{ p }}_{{ step }}, b_high{{ q }}_{{ step }}, sum);
            sum = coopMultiplyAdd(a_high{{ p }}_{{ step }}, b_low{{ q }}_{{ step }}, sum);
        {% endfor %}
            sum = sum * (1.0 / LOW_SCALE);
        {% for step in range(steps) %}
            sum = coopMultiplyAdd(a_high{{ p }}_{{ step }}, b_high{{ q }}_{{ step }}, sum);
        {% endfor %}
            sums{{ p }}_{{ q }} = sums{{ p }}_{{ q }} + sum;
        }
    {% endfor %}
{% endfor %}
        workgroupBarrier();
        deposit();
    }

    // A doubtful tile is first checked in full, and only then written.
{% set turns = held[0] * held[1] %}
    for (var turn = select({{ turns }}u, 0u, is_doubtful); turn < {{ 2 * turns }}u; turn++) {
        if turn == {{ turns }}u && (atomicLoad(&flags[0]) & NOT_FINITE) != 0u { return; }
        let matrix = vec2(turn / {{ held[1] }}u % {{ held[0] }}u, turn % {{ held[1] }}u);
{% for p in range(held[0]) %}{% for q in range(held[1]) %}
        if turn % {{ turns }}u == {{ p * held[1] + q }}u {
{{ units.store("sums%d_%d"|format(p, q), "finished", "subgroup * %du"|format(side * side // 4), side // 4) }}
        }
{% endfor %}{% endfor %}
        workgroupBarrier();
        settle(origin + {{ side }}u * matrix, turn >= {{ turns }}u);
        workgroupBarrier();
    }
}

{% call entry.main() %}
{{ product.place_tile(tile) }}
    if lane == 0u { atomicStore(&flags[0], 0u); }
    workgroupBarrier();
    for (var line = lane; line < {{ tile }}u; line += {{ plan.lanes }}u) {
        let found = (left_range_get(origin.x + line) | right_range_get(origin.y + line)) & ~(EXPONENT | ALL_ZERO);
        if found != 0u { atomicOr(&flags[0], found); }
    }
    workgroupBarrier();
    let found = atomicLoad(&flags[0]);
    if (found & NOT_FINITE) == 0u { multiply(origin, first, end, found != 0u); }
    if lane == 0u { refused_set(origin.x / {{ tile }}u, origin.y / {{ tile }}u, atomicLoad(&flags[0]) & NOT_FINITE); }
{% endcall %}
