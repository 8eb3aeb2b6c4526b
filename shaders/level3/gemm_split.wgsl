{#
A `tile`×`tile` part of C from factors that level3/split_factor.wgsl has split, as three products on matrix units.
A tile that could miss the error bound is marked in `refused` and left as it was.
#}
{% if not emulated %}
enable f16;
enable wgpu_cooperative_matrix;
{% endif %}
{% set mode = lab % 10 or 1 %}
{% set steps = lab // 10 % 10 or 1 %}
{% set flag = lab // 10000 % 10 %}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{% import "level3/matrix_units.wgsl" as units %}
{% include "level3/split.wgsl" %}
{{ product.declare() }}

{{ units.declare() }}
{% set factors = ["left", "right"] %}
{% set count = subgroups[0] * subgroups[1] %}
{% set held = [tile // side // subgroups[0], tile // side // subgroups[1]] %}
{% set buffers = 2 if mode == 2 else 1 %}
{# In vectors of eight f16. The padding puts eight rows in different banks. #}
{% set pitch = steps * side // 4 + 1 %}
{% set moves = steps * side * tile // 4 // plan.lanes %}
{% set at_once = 8 // count %}
{% set turns = held[0] * held[1] // at_once %}

{% set per = 1 if emulated else 8 if flag == 5 else 2 %}
{% set halves = "vec4<u32>" if emulated else "f16" if flag == 5 else "vec4<f16>" %}
{% if mode != 1 %}
var<workgroup> panels: array<{{ halves }}, {{ (buffers * 2 * tile * pitch - 1) * per }}>;
{% else %}
{% for binding in [operands.left.binding, operands.right.binding]|unique %}
@group(0) @binding({{ binding + 1 }}) var<storage, read> halves{{ binding }}: array<{{ halves }}>;
{% endfor %}
{% endif %}
var<workgroup> finished: array<vec4<f32>, {{ 2 * side * side }}>;
// A shorter variable could put the others off the 16 bytes that the units need.
var<workgroup> flags: array<atomic<u32>, 4>;

// The corner of a subgroup's part of the tile.
fn part_of(subgroup: u32) -> vec2<u32> {
    return vec2(subgroup / {{ subgroups[1] }}u * {{ held[0] * side }}u, subgroup % {{ subgroups[1] }}u * {{ held[1] * side }}u);
}

// Checks or writes the eight matrices in `finished`. Each subgroup's first is at `corner` from its part.
fn settle(corner: vec2<u32>, writes: bool) {
    for (var index = lane; index < {{ side * side // 2 }}u; index += {{ plan.lanes }}u) {
        let across = index % {{ at_once * side // 4 }}u;
        let down = index / {{ at_once * side // 4 }}u;
        let at = corner + part_of(down / {{ side // 4 }}u) + 4u * vec2(down % {{ side // 4 }}u, across);
        let columns = vec4({% for c in range(4) %}right_range_get(at.y + {{ c }}u), {% endfor %});
        var sums: Block;
        var is_doubtful = false;
{% for r in range(4) %}
        {
            let scaled = finished[(4u * down + {{ r }}u) * {{ at_once * side // 4 }}u + across];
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

{% macro fetch(start) %}
{% for name in factors %}{% set factor = loop.index0 %}{% for turn in range(moves) %}
    {{ name }}{{ turn }} = {{ name }}_load((origin[{{ factor }}] * terms + {{ start }} * {{ tile }}u) + 4u * (lane + {{ turn * plan.lanes }}u));
{% endfor %}{% endfor %}
{% endmacro %}

{% macro matrix(factor, index, step, plane) %}
{% set name = factors[factor] %}
{% set load = units.columns if factor else units.rows %}
{% if mode == 1 %}
{{ load("halves%d"|format(operands[name].binding), "%du * %s_start + %du"|format(per, name, per * ((2 * step + plane) * tile + index * side) * side // 8), per * side // 8) }}
{% else %}
{{ load("panels", "%du * %s_start + %du"|format(per, name, per * (index * side * pitch + (2 * step + plane) * side // 8)), per * pitch) }}
{% endif %}
{% endmacro %}

fn multiply(origin: vec2<u32>, first: u32, end: u32, is_doubtful: bool) {
    let subgroup = lane / {{ plan.lanes // count }}u;
    let part = part_of(subgroup);
    let terms = padded_terms();
{% for p in range(held[0]) %}{% for q in range(held[1]) %}
    var sums{{ p }}_{{ q }} = Sums();
{% endfor %}{% endfor %}
{% if mode != 1 %}
{% for name in factors %}{% for turn in range(moves) %}
    var {{ name }}{{ turn }}: array<u32, 4>;
{% endfor %}{% endfor %}
{{ fetch("first") }}
{% endif %}
    for (var start = first; start < {{ "min(end, 32u)" if flag == 2 else "end" }}; start += {{ steps * side }}u) {
{% if mode == 1 %}
    {% for name in factors %}
        let {{ name }}_start = {{ name }}_at(problem, origin[{{ loop.index0 }}] * terms + start * {{ tile }}u) + part[{{ loop.index0 }}] * {{ side // 8 }}u;
    {% endfor %}
{% else %}
        let buffer = start / {{ steps * side }}u % {{ buffers }}u * {{ 2 * tile * pitch }}u;
        let left_start = buffer + part.x * {{ pitch }}u;
        let right_start = buffer + (part.y + {{ tile }}u) * {{ pitch }}u;
    {% for name in factors %}{% set factor = loop.index0 %}{% for turn in range(moves) %}
        {
            let index = lane + {{ turn * plan.lanes }}u;
            let at = buffer + (index % {{ tile }}u + {{ factor * tile }}u) * {{ pitch }}u + index / {{ tile }}u;
{% if emulated %}
            panels[at] = vec4({% for e in range(4) %}{{ name }}{{ turn }}[{{ e }}], {% endfor %});
{% else %}
    {% for half in range(2) %}
            let four{{ half }} = bitcast<vec4<f16>>(vec2({{ name }}{{ turn }}[{{ 2 * half }}], {{ name }}{{ turn }}[{{ 2 * half + 1 }}]));
        {% if per == 2 %}
            panels[2u * at + {{ half }}u] = four{{ half }};
        {% else %}
            {% for e in range(4) %}panels[8u * at + {{ 4 * half + e }}u] = four{{ half }}[{{ e }}]; {% endfor %}
        {% endif %}
    {% endfor %}
{% endif %}
        }
    {% endfor %}{% endfor %}
        workgroupBarrier();
{% if flag != 3 %}
{{ fetch("min(start + %du, terms - %du)"|format(steps * side, steps * side)) }}
{% endif %}
{% endif %}
{% for q in range(held[1]) %}{% for step in range(steps) %}{% for plane in range(2) %}
        let b{{ q }}_{{ step }}_{{ plane }} = {{ matrix(1, q, step, plane) }};
{% endfor %}{% endfor %}{% endfor %}
{% for p in range(held[0]) %}
    {% for step in range(steps) %}{% for plane in range(2) %}
        let a{{ p }}_{{ step }}_{{ plane }} = {{ matrix(0, p, step, plane) }};
    {% endfor %}{% endfor %}
    {% for q in range(held[1]) %}
        {
            // The units truncate, so they add only a few terms, and the small ones first.
            var sum = {{ "sums%d_%d"|format(p, q) if flag == 1 else "Sums()" }};
        {% for step in range(steps) %}
            sum = coopMultiplyAdd(a{{ p }}_{{ step }}_1, b{{ q }}_{{ step }}_0, sum);
            sum = coopMultiplyAdd(a{{ p }}_{{ step }}_0, b{{ q }}_{{ step }}_1, sum);
        {% endfor %}
        {% if flag == 4 %}
            let low = sum;
            sum = Sums();
        {% elif flag != 1 %}
            sum = sum * (1.0 / LOW_SCALE);
        {% endif %}
        {% for step in range(steps) %}
            sum = coopMultiplyAdd(a{{ p }}_{{ step }}_0, b{{ q }}_{{ step }}_0, sum);
        {% endfor %}
        {% if flag == 4 %}
            sum = low * (1.0 / LOW_SCALE) + sum;
        {% endif %}
            sums{{ p }}_{{ q }} = {{ "sum" if flag == 1 else "sums%d_%d + sum"|format(p, q) }};
        }
    {% endfor %}
{% endfor %}
{% if mode == 3 %}
        workgroupBarrier();
{% endif %}
    }

    // A doubtful tile is first checked in full, and only then written.
    for (var turn = select({{ turns }}u, 0u, is_doubtful); turn < {{ 2 * turns }}u; turn++) {
        if turn == {{ turns }}u && (atomicLoad(&flags[0]) & NOT_FINITE) != 0u { return; }
        let first_matrix = turn % {{ turns }}u * {{ at_once }}u;
{% for matrix in range(0, held[0] * held[1], at_once) %}
        if first_matrix == {{ matrix }}u {
    {% for q in range(at_once) %}
            {% set place = "subgroup * %du + %du"|format(at_once * side * side // 4, q * side // 4) %}
{{ units.store("sums%d_%d"|format(matrix // held[1], matrix % held[1] + q), "finished", place, at_once * side // 4) }}
    {% endfor %}
        }
{% endfor %}
        workgroupBarrier();
        settle(origin + {{ side }}u * vec2(first_matrix / {{ held[1] }}u, first_matrix % {{ held[1] }}u), turn >= {{ turns }}u);
        workgroupBarrier();
    }
}

{% call entry.main() %}
{{ product.place_tile(tile, tile) }}
    if lane == 0u { atomicStore(&flags[0], 0u); }
    workgroupBarrier();
    for (var line = lane; line < {{ tile }}u; line += {{ plan.lanes }}u) {
        let found = (left_range_get(origin.x + line) | right_range_get(origin.y + line)) & ~(EXPONENT | ALL_ZERO);
        if found != 0u { atomicOr(&flags[0], found); }
    }
    workgroupBarrier();
    let found = atomicLoad(&flags[0]);
    workgroupBarrier();
    if (found & NOT_FINITE) == 0u { multiply(origin, first, end, found != 0u); }
    if lane == 0u { refused_set(origin.x / {{ tile }}u, origin.y / {{ tile }}u, atomicLoad(&flags[0]) & NOT_FINITE); }
{% endcall %}
