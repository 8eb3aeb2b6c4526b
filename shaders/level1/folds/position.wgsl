{% include "level1/order.wgsl" %}

// A score's low and high words, and its index. The best element has the highest score, and NaN has 0.
alias State = vec4<u32>;

fn score(state: State) -> Rank { return {{ "state.x" if real == "f32" else "(u64(state.y) << 32u) | u64(state.x)" }}; }

fn empty() -> State { return State(); }
fn moved(state: State, by: u32) -> State { return state + State(0u, 0u, by, 0u); }

fn combine(a: State, b: State) -> State {
    return select(a, b, (score(b) > score(a)) | ((score(b) == score(a)) & (b.z < a.z)));
}

// A running total meets its elements in order, so a tie keeps the earlier one.
fn absorb(total: State, index: u32, x: real) -> State {
    let place = {{ {"largest": "rank(x)", "smallest": "~rank(x)", "magnitude": "rank(magnitude(x))"}[variant] }};
    let mine = select(place, Rank(), is_nan(x));
    return select(total, State(u32(mine), {{ "0u" if real == "f32" else "u32(mine >> 32u)" }}, index, 0u), mine > score(total));
}

{% if is_last %}
fn finish(total: State) {
    result_set(total.z);
{% if "value" in operands %}
    value_set(pick(of_rank({{ "~" if variant == "smallest" else "" }}score(total)), not_a_number(), score(total) == 0));
{% endif %}
}
{% endif %}
