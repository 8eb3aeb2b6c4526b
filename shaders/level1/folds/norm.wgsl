// The Euclidean norm in one pass, after Blue (1978): small, ordinary and large elements have sums of their own, scaled
// by powers of two so that no square underflows and no sum of 2³² overflows. The scaling is done on the exponent bits,
// where no compiler can merge two factors into one that underflows.
{% set small, small_shift, large, large_shift, bias = [-50, 96, 47, 81, 127] if real == "f32" else [-480, 600, 495, 529, 1023] %}
const SMALL_BELOW = {{ bias + small }}u * SMALLEST_NORMAL_BITS;
const SMALL_SHIFT = {{ small_shift }}u * SMALLEST_NORMAL_BITS;
const LARGE_FROM = {{ bias + large }}u * SMALLEST_NORMAL_BITS;
const LARGE_SHIFT = {{ large_shift }}u * SMALLEST_NORMAL_BITS;

// The three sums, and one of the elements that are not finite.
alias State = vec4<real>;

fn empty() -> State { return State(); }
fn combine(a: State, b: State) -> State { return a + b; }

fn absorb(total: State, index: u32, x: real) -> State {
    let bits = high_bits(x) & ~SIGN_BIT;
    let is_small = bits < SMALL_BELOW;
    let is_large = bits >= LARGE_FROM;
    let finite = is_finite(x);
    // A subnormal gains a leading one with its exponent, and then loses it again.
    let lead = select(0u, SMALL_SHIFT + SMALLEST_NORMAL_BITS, bits < SMALLEST_NORMAL_BITS);
    let shift = select(select(0u, 0u - LARGE_SHIFT, is_large & finite), max(SMALL_SHIFT, lead), is_small);
    let scaled = with_high_bits(x, bits + shift) - with_high_bits(0.0, lead);
    let belongs = vec4(is_small, !is_small & !is_large, is_large & finite, !finite);
    return select(total, fma(State(scaled), State(scaled), total), belongs);
}

// A plain sum of squares, and the elements' bits together.
struct Glance {
    squares: real,
    bits: u32,
}

fn glance(seen: Glance, x: real) -> Glance {
    return Glance(fma(x, x, seen.squares), seen.bits | (high_bits(x) << 1u){{ " | low_bits(x)" if real == "f64" else "" }});
}

// The plain sum serves if it is ordinary, and so large that no square that underflowed matters. So does that of zeros.
fn settles(seen: array<Glance, 4>, total: ptr<function, State>) -> bool {
    const LEAST = {{ bias + 2 * small + 20 }}u * SMALLEST_NORMAL_BITS;
    const MOST = {{ bias + 2 * large }}u * SMALLEST_NORMAL_BITS;
    let squares = (seen[0].squares + seen[2].squares) + (seen[1].squares + seen[3].squares);
    let serves = (high_bits(squares) - LEAST < MOST - LEAST) | ((seen[0].bits | seen[1].bits | seen[2].bits | seen[3].bits) == 0u);
    (*total).y = select(real(), squares, serves);
    return serves;
}

{% if is_last %}
// A sum in the units of the next larger one. What underflows is below that one's rounding.
fn rescaled(sum: real, shift: u32) -> real {
    let is_normal = high_bits(sum) >= 2u * shift + SMALLEST_NORMAL_BITS;
    return select(real(), with_high_bits(sum, high_bits(sum) - 2u * shift), is_normal);
}

fn finish(total: State) {
    var norm = total.w;
    if is_finite(total.w) {
        if is_positive_normal(total.z) {
            norm = square_root(total.z + rescaled(total.y, LARGE_SHIFT)).value * 0x1p{{ large_shift }};
        } else if is_positive_normal(total.y) {
            norm = square_root(total.y + rescaled(total.x, SMALL_SHIFT)).value;
        } else if is_positive_normal(total.x) {
            norm = square_root(total.x).value * 0x1p-{{ small_shift }};
        }
    }
    result_set(norm);
}
{% endif %}
