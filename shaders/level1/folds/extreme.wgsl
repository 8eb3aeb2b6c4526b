{% include "level1/order.wgsl" %}

// The bits of a whole number that is largest for the element that is wanted, and for NaN above all.
alias State = real;

{% if variant == "magnitude" %}
fn state_of(x: real) -> State { return magnitude(x); }
fn value_of(state: State) -> real { return state; }
{% else %}
// It counts from the infinity that loses to all others, so NaN of either sign comes after the one that wins.
fn state_of(x: real) -> State { return bitcast<real>({{ "rank(x) - rank(with_high_bits(0.0, EXPONENT_BITS | SIGN_BIT))" if variant == "largest" else "rank(infinity()) - rank(x)" }}); }
fn value_of(state: State) -> real {
    return of_rank({{ "rank(with_high_bits(0.0, EXPONENT_BITS | SIGN_BIT)) +" if variant == "largest" else "rank(infinity()) -" }} bitcast<Rank>(state));
}
{% endif %}

fn empty() -> State { return 0.0; }
fn combine(a: State, b: State) -> State { return bitcast<real>(max(bitcast<Rank>(a), bitcast<Rank>(b))); }
fn absorb(total: State, index: u32, x: real) -> State { return combine(total, state_of(x)); }

{% if is_last %}
fn finish(total: State) { result_set(value_of(total)); }
{% endif %}
