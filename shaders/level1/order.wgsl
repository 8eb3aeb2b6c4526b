// Comparisons on the bits. A driver's own drop NaN, or take subnormals for zero.

fn magnitude(x: real) -> real { return with_high_bits(x, high_bits(x) & ~SIGN_BIT); }

// Whole numbers that rise with x, from 1 up. Both zeros have the same.
{% if real == "f32" %}
alias Rank = u32;
const ZERO_RANK = 0x80000000u;
{% else %}
alias Rank = u64;
const ZERO_RANK = 0x8000000000000000lu;
{% endif %}

fn rank(x: real) -> Rank {
    let bits = bitcast<Rank>(x);
    return select(bits + ZERO_RANK, ~bits + 1, bits >= ZERO_RANK);
}

fn of_rank(place: Rank) -> real {
    return bitcast<real>(select(~place + 1, place - ZERO_RANK, place >= ZERO_RANK));
}

fn is_zero(x: real) -> bool { return rank(x) == ZERO_RANK; }
fn are_numbers(a: real, b: real) -> bool { return !is_nan(a) & !is_nan(b); }
fn is_below(a: real, b: real) -> bool { return are_numbers(a, b) & (rank(a) < rank(b)); }

// As in NumPy, these are NaN if either operand is.
fn larger(a: real, b: real) -> real { return pick(a, b, is_nan(b) | is_below(a, b)); }
fn smaller(a: real, b: real) -> real { return pick(a, b, is_nan(b) | is_below(b, a)); }

// A select between whole numbers, which no compiler turns into its own minimum or maximum.
fn pick(a: real, b: real, second: bool) -> real {
    return bitcast<real>(select(bitcast<Rank>(a), bitcast<Rank>(b), second));
}
