{#
What the in-place triangular kernels share. They replace B by α·A⁻¹B if `solves`, and else by α·AB, in steps of one
block column of A. Each entry takes its terms in the same order in both kernels, so they give the same bytes.
`a` is a 4×4 block of A, and `x[r][c]` are a lane's entries of B in the rows of one block.
#}

{% macro declare() %}
alias Block = array<array<real, 4>, 4>;
const NO_FAULT = 0xffffffffu;
// The least `info` code that a lane, and then its team, has found.
var<private> fault: u32 = NO_FAULT;
// The size bits of the largest result that a lane has stored.
var<private> largest: u32;
var<workgroup> faults: array<atomic<u32>, {{ plan.teams }}>;

// The reciprocal of a very large number would be flushed to zero, so both sides of the division are scaled first.
struct Pivot {
    by: Divisor,
    scale: real,
}

fn pivot_of(row: u32) -> Pivot { return pivot_from(a_get(row, row), row); }

fn pivot_from(entry: real, row: u32) -> Pivot {
    if !is_positive_normal(abs(entry)) { fault = min(fault, params.first_row + row + 1u); }
    let scale = select(real(1.0), real(0.125), abs(entry) > 8.0);
    return Pivot(Divisor(entry * scale, 1.0 / (entry * scale)), scale);
}

fn entered(b: real) -> real {
    return {{ "alpha_get() * b" if scales else "b" }};
}

fn finished(x: real, counts: bool) -> real {
    largest = max(largest, select(0u, size_bits(x), counts));
    return {{ "select(x, real(0.0), alpha_get() == 0.0)" if alpha_may_be_zero else "x" }};
}
{% endmacro %}

{# Column j of a block acts on `rows` of `target`, with row j of `source`. #}
{% macro apply(target, rows, source, j, width) %}
{% for r in rows %}{% for c in range(width) %}
    {{ target }}[{{ r }}][{{ c }}] = fma({{ "-" if solves else "" }}a[{{ r }}][{{ j }}], {{ source }}[{{ j }}][{{ c }}], {{ target }}[{{ r }}][{{ c }}]);
{% endfor %}{% endfor %}
{% endmacro %}

{# Column j of the block on the diagonal, which has `height` rows. #}
{% macro apply_diagonal(x, j, height, width, pivot) %}
{% for c in range(width) if solves and not unit %}
    {{ x }}[{{ j }}][{{ c }}] = divide({{ x }}[{{ j }}][{{ c }}] * {{ pivot }}.scale, {{ pivot }}.by);
{% endfor %}
{{ apply(x, range(j) if upper else range(j + 1, height), x, j, width) }}
{% for c in range(width) if not solves and not unit %}
    {{ x }}[{{ j }}][{{ c }}] *= a[{{ j }}][{{ j }}];
{% endfor %}
{% endmacro %}

{# A barrier must come between this and `report`. #}
{% macro begin_report() %}
{% if "info" in operands %}
    if lane == 0u { atomicStore(&faults[team], NO_FAULT); }
{% endif %}
{% endmacro %}

{#
Unless `owns_info`, other teams and earlier dispatches share `info`, and the least code stays. Teams that run together
see the same diagonal, so those that write it write the same code.
#}
{% macro report() %}
{% if "info" in operands %}
    if !is_finite(with_high_bits(0.0, largest)) { fault = min(fault, params.not_finite); }
    if fault != NO_FAULT && alpha_get() != 0.0 { atomicMin(&faults[team], fault); }
    workgroupBarrier();
    if lane == 0u {
        let least = atomicLoad(&faults[team]);
    {% if owns_info %}
        info_set(i32(select(least, 0u, least == NO_FAULT)));
    {% else %}
        if least != NO_FAULT && least <= u32(info_get() - 1) { info_set(i32(least)); }
    {% endif %}
    }
{% endif %}
{% endmacro %}
