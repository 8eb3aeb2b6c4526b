{#
What the kernels of the split product share. Each row of A, and each column of B, is scaled by a power of two that puts
its largest entry in [2¹⁴, 2¹⁵). An entry x is then held as two f16 numbers, high + low / 2¹¹. That is within 2⁻²³·|x| of
it from 2⁻¹³ up, and within 2⁻³⁶ for the tiny entries below.
#}
const LOW_SCALE = 2048.0;

// A row's range holds the biased exponent of the inverse of its scale, two flags, and the number of its tiny entries.
const EXPONENT = 0xffu;
const NOT_FINITE = 0x100u;
const ALL_ZERO = 0x200u;
const ONE_TINY = 0x400u;

// The terms that a split factor holds, with the zeros that pad it.
fn padded_terms() -> u32 { return (params.k + {{ 4 * side - 1 }}u) / {{ 4 * side }}u * {{ 4 * side }}u; }
