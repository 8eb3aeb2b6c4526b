{% include "level1/order.wgsl" %}

// A score's low and high words, and its index. The best element has the highest score, and NaN has 0.
alias State = vec4<u32>;

fn score(state: State) -> Rank { return {{ "state.x" if real == "f32" else "(u64(state.y) << 32u) | u64(state.x)" }}; }

fn combine(a: State, b: State) -> State {
    return select(a, b, (score(b) > score(a)) | ((score(b) == score(a)) & (b.z < a.z)));
}

// It means nothing for NaN.
fn candidate(x: real, index: u32) -> State {
    let mine = {{ {"largest": "rank(x)", "smallest": "~rank(x)", "magnitude": "bitcast<Rank>(x) | ZERO_RANK"}[variant] }};
    return State(u32(mine), {{ "0u" if real == "f32" else "u32(mine >> 32u)" }}, index, 0u);
}

{% if is_paired is defined %}
const NO_CANDIDATE = 0xffffffffu;

fn empty() -> State { return State(0u, 0u, NO_CANDIDATE, 0u); }
fn moved(state: State, by: u32) -> State { return state; }

fn absorb(total: State, position: u32, key: real, index: u32) -> State {
    return select(combine(total, candidate(key, index)), total, is_nan(key) | (index == NO_CANDIDATE));
}
{% else %}
fn empty() -> State { return State(); }
fn moved(state: State, by: u32) -> State { return state + State(0u, 0u, by, 0u); }

// A running total meets its elements in order, so a tie keeps the earlier one.
fn absorb(total: State, index: u32, x: real) -> State {
{% if real == "f64" %}
    let next = select(candidate(x, index), State(0u, 0u, index, 0u), is_nan(x));
    return select(total, next, score(next) > score(total));
{% else %}
    let next = candidate(x, index);
    let is_number = {{ "score(next) <= rank(infinity())" if variant == "magnitude" else "!is_nan(x)" }};
    return select(total, next, is_number & (score(next) > score(total)));
{% endif %}
}
{% endif %}

{% if is_last %}
fn finish(total: State) {
    result_set(total.z);
{% if "value" in operands %}
    value_set(pick(of_rank({{ "~" if variant == "smallest" else "" }}score(total)), not_a_number(), score(total) == 0));
{% endif %}
}
{% endif %}
