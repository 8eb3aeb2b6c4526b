// The parts of softmax and logsumexp. Needs common/elementary.wgsl.

// x turned so that the largest has the most weight.
fn softmax_score(x: real, alpha: real) -> real {
    return select(x * negated_if(1.0, alpha < 0.0), 0.0, alpha == 0.0);
}

// exp(|α|·(score − top)) for a score below `top`, and 0 for one that equals it.
fn softmax_lesser_weight(score: real, top: real, alpha: real) -> real {
    // In halves, the difference cannot overflow.
    let half = as_rounded(select(abs(alpha), 1.0, alpha == 0.0) * fma(0.5, score, -as_rounded(0.5 * top)));
{% if lab == 1 and real == "f32" %}
    return select(0.0, exp2(half * (2.0 / LN2)), (score < top) & is_finite(top));
{% else %}
    return select(0.0, scaled_exp(2.0 * half, 0), (half >= 0.5 * EXP_LOWEST) & (score < top) & is_finite(top));
{% endif %}
}

// Infinite scores that equal `top` have the weight 1 too.
fn softmax_weight(score: real, top: real, alpha: real) -> real {
    return select(select(softmax_lesser_weight(score, top, alpha), 1.0, score == top), not_a_number(), is_nan(score));
}

// `rest` is the sum of the weights less 1. Kept apart from the 1, small weights keep their digits.
fn softmax(x: real, alpha: real, top: real, rest: real) -> real {
    return softmax_weight(softmax_score(x, alpha), top, alpha) / (1.0 + rest);
}

fn logsumexp(alpha: real, top: real, rest: real) -> real {
    return fma(abs(alpha), top, precise_log1p(rest));
}
