{% include "level1/order.wgsl" %}

alias State = real;

fn empty() -> State {
{% if variant == "magnitude" %}
    return 0.0;
{% else %}
    return with_high_bits(0.0, EXPONENT_BITS {{ "| SIGN_BIT" if variant == "largest" else "" }});
{% endif %}
}

fn combine(a: State, b: State) -> State {
{% if variant == "magnitude" %}
    // Without a sign, the bits are in order, and NaN comes last.
    return bitcast<real>(max(bitcast<Rank>(a), bitcast<Rank>(b)));
{% else %}
    return {{ "larger" if variant == "largest" else "smaller" }}(a, b);
{% endif %}
}

fn absorb(total: State, index: u32, x: real) -> State {
    return combine(total, {{ "magnitude(x)" if variant == "magnitude" else "x" }});
}

{% if is_last %}
fn finish(total: State) { result_set(total); }
{% endif %}
