{# The fold of level1/reduce.wgsl that finds `top` and `rest` in one pass, for a vector too long for one team. #}
{% include "common/elementary.wgsl" %}
{% include "robot/softmax.wgsl" %}

// The top score, and the sum of the weights less 1.
alias State = vec4<real>;

fn empty() -> State { return State(negated_if(infinity(), true), -1.0, 0.0, 0.0); }

fn combine(a: State, b: State) -> State {
    let high = select(a, b, b.x > a.x);
    let low = select(b, a, b.x > a.x);
    let rest = fma(1.0 + low.y, softmax_weight(low.x, high.x, alpha_get()), high.y);
    return State(high.x, select(rest, not_a_number(), is_nan(low.y) | is_nan(high.x)), 0.0, 0.0);
}

fn absorb(total: State, index: u32, x: real) -> State {
    return combine(total, State(softmax_score(x, alpha_get()), 0.0, 0.0, 0.0));
}

{% if is_last %}
fn finish(total: State) {
{% if "result" in operands %}
    result_set(logsumexp(alpha_get(), total.x, total.y));
{% else %}
    top_set(total.x);
    rest_set(total.y);
{% endif %}
}
{% endif %}
