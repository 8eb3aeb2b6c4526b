{#
What the kernels of the split product share. Each row of A, and each column of B, is scaled by a power of two that puts
its largest entry in [2¹⁴, 2¹⁵). An entry x is then held as two f16 numbers, high + low / 2¹¹. That is within 2⁻²³·|x| of
it from 2⁻¹³ up, and within 2⁻³⁶ below.
#}
const LOW_SCALE = 2048.0;
const SMALLEST_WHOLE = 0x1p-13f;

// A row's range is the biased exponent of the inverse of its scale, and these flags.
const EXPONENT = 0xffu;
const HAS_TINY = 0x100u;
const NOT_FINITE = 0x200u;
const ALL_ZERO = 0x400u;

fn power_of_two(biased: u32) -> f32 { return bitcast<f32>(biased << 23u); }
