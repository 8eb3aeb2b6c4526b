// The rule of Bunch and Kaufman. A column's size is its largest magnitude off the diagonal, and the other column is the
// one in whose row that lies.

// (1 + √17)/8, which bounds the growth equally for both kinds of step.
const ALPHA: real = 0.64038820320220756873;

fn keeps_diagonal(diagonal: real, size: real, other_size: real) -> bool {
    // At the column's own scale, the products stay within range wherever the comparison is close.
    let scale = unit_scale(size);
    let own = as_rounded(abs(diagonal) * scale);
    let unit = as_rounded(size * scale);
    let is_safe = is_usable(diagonal) & (own * as_rounded(other_size * scale) >= ALPHA * unit * unit);
    return !is_usable(size) | !is_finite(diagonal) | (own >= ALPHA * unit) | is_safe;
}

fn needs_pair(other_diagonal: real, other_size: real) -> bool {
    return abs(other_diagonal) < ALPHA * other_size;
}

// A step's numbers of positive, negative and zero eigenvalues, in a byte each. The rule makes every 2×2 block indefinite.
fn step_inertia(pivot: real, paired: bool) -> u32 {
    return select(select(0x10000u, select(0x1u, 0x100u, has_sign_bit(pivot)), is_usable(pivot)), 0x101u, paired);
}

fn unpack_inertia(counts: u32) -> vec3<u32> { return (vec3(counts) >> vec3(0u, 8u, 16u)) & vec3(0xffu); }
