// The parts of softmax and logsumexp. Needs common/elementary.wgsl.

// x turned so that the largest has the most weight.
fn softmax_score(x: real, alpha: real) -> real {
    return select(negated_if(x, alpha < 0.0), 0.0, alpha == 0.0);
}

fn softmax_is_top(score: real, top: real) -> bool {
    return (score == top) & !is_nan(score);
}

// exp(|α|·(score − top)), where no score is above `top`. Infinite scores that equal it have the weight 1.
fn softmax_weight(score: real, top: real, alpha: real) -> real {
    // In halves, the difference cannot overflow.
    let exponent = 2.0 * as_rounded(abs(alpha) * fma(0.5, score, -as_rounded(0.5 * top)));
    let weight = select(0.0, scaled_exp(exponent, 0), (exponent >= EXP_LOWEST) & is_finite(top));
    return select(select(weight, 1.0, softmax_is_top(score, top)), not_a_number(), is_nan(score));
}

// `rest` is the sum of the weights less 1. Kept apart from the 1, small weights keep their digits.
fn softmax(x: real, alpha: real, top: real, rest: real) -> real {
    return softmax_weight(softmax_score(x, alpha), top, alpha) / (1.0 + rest);
}

fn logsumexp(alpha: real, top: real, rest: real) -> real {
    return fma(abs(alpha), top, precise_log1p(rest));
}
