// The parts of softmax and logsumexp. Needs common/elementary.wgsl.

// x turned so that the largest has the most weight.
fn softmax_score(x: real, alpha: real) -> real {
    return select(x * negated_if(1.0, alpha < 0.0), 0.0, alpha == 0.0);
}

// exp(|α|·(score − top)) for a score below `top`, and 0 for one that equals it.
fn softmax_lesser_weight(score: real, top: real, alpha: real) -> real {
    // In halves, the difference cannot overflow.
    let half = fma(0.5, score, as_rounded(-0.5 * top));
    return select(0.0, rough_exp(2.0 * select(abs(alpha), 1.0, alpha == 0.0), half), score < top);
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
    return fma(abs(alpha), top, select(log_plus(split_one_plus(rest), 0.0), rest, is_nan(rest)));
}
