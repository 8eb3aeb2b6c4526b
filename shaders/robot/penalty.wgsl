// Augmented Lagrangians, barriers and smooth penalties of one number. Needs common/elementary.wgsl.
// A bound that is not finite is absent. Comparisons drop NaN, which would pass for feasible, so it is put back.
// Conditions are joined with & and |, since the short-circuit operators become branches.

// x²/(2·by), which overflows only where the result does.
fn half_square_over(x: real, by: real) -> real {
    return as_rounded(0.5 * x / by) * x;
}

fn nan_unless(is_valid: bool, value: real) -> real {
    return select(not_a_number(), value, is_valid);
}

// The terms of the bounds that are present, added.
fn over_bounds(lo: real, lower: real, hi: real, upper: real) -> real {
    return select(0.0, lower, is_finite(lo)) + select(0.0, upper, is_finite(hi));
}

fn interval_violation(g: real, lo: real, hi: real) -> real {
    return nan_unless(!is_nan(g), over_bounds(lo, max(lo - g, 0.0), hi, max(g - hi, 0.0)));
}

fn al_is_eq_row(lo: real, hi: real) -> real {
    return real(is_finite(lo) & is_finite(hi) & (lo == hi));
}

// The value, and its first two derivatives in c, for the constraint c = 0 or c ≤ 0.
fn al_terms(c: real, lambda: real, rho: real, sigma: real, is_equality: bool) -> vec3<real> {
    let trial = fma(rho, c, lambda);
    let is_slack = !is_equality & (trial <= 0.0);
    let is_capped = (sigma > 0.0) & (abs(trial) > sigma);
    // Beyond the quadratic part the value is linear in c, with this slope.
    let slope = select(negated_if(sigma, trial < 0.0), 0.0, is_slack);
    let beyond = vec3(fma(slope, select(c, 0.0, is_slack), -half_square_over(slope - lambda, rho)), slope, 0.0);
    let terms = select(vec3(c * fma(0.5 * rho, c, lambda), trial, rho), beyond, is_slack | is_capped);
    return select(vec3(not_a_number()), terms, is_positive_normal(rho) & !is_nan(trial) & !is_nan(sigma));
}

fn al_hinge_value(c: real, lambda: real, rho: real, sigma: real) -> real {
    return al_terms(c, lambda, rho, sigma, false).x;
}

fn al_interval_terms(g: real, lo: real, hi: real, lambda_lo: real, lambda_hi: real, rho: real, sigma: real) -> vec3<real> {
    let is_equality = al_is_eq_row(lo, hi) != 0.0;
    let upper = select(vec3<real>(), al_terms(g - hi, lambda_hi, rho, sigma, is_equality), is_finite(hi));
    let lower = select(vec3<real>(), al_terms(lo - g, lambda_lo, rho, sigma, false), is_finite(lo) & !is_equality);
    return vec3(upper.x + lower.x, upper.y - lower.y, upper.z + lower.z);
}

fn al_interval_value(g: real, lo: real, hi: real, lambda_lo: real, lambda_hi: real, rho: real, sigma: real) -> real {
    return al_interval_terms(g, lo, hi, lambda_lo, lambda_hi, rho, sigma).x;
}

fn al_interval_grad_hess(g: real, lo: real, hi: real, lambda_lo: real, lambda_hi: real, rho: real, sigma: real) -> vec2<real> {
    return al_interval_terms(g, lo, hi, lambda_lo, lambda_hi, rho, sigma).yz;
}

// The value and its first two derivatives. Below δ they are the logarithm's Taylor series about δ, which cannot cancel.
fn relaxed_barrier_terms(x: real, mu: real, delta: real) -> vec3<real> {
    let base = max(x, delta);
    let depth = max(delta - x, 0.0) / delta;
    let slope = as_rounded(mu / base);
    let logarithm = select(base, log_plus(split_near_one(base), 0.0), high_bits(base) < EXPONENT_BITS);
    let value = fma(as_rounded(mu * depth), fma(0.5, depth, 1.0), -mu * logarithm);
    let terms = vec3(value, fma(-slope, depth, -slope), slope / base);
    return select(vec3(not_a_number()), terms, is_positive_normal(delta) & !is_nan(x) & !is_nan(mu));
}

fn relaxed_barrier_value(x: real, mu: real, delta: real) -> real {
    return relaxed_barrier_terms(x, mu, delta).x;
}

fn relaxed_barrier_grad(x: real, mu: real, delta: real) -> real {
    return relaxed_barrier_terms(x, mu, delta).y;
}

fn relaxed_barrier_hess(x: real, mu: real, delta: real) -> real {
    return relaxed_barrier_terms(x, mu, delta).z;
}

fn relaxed_barrier_interval_value(g: real, lo: real, hi: real, mu: real, delta: real) -> real {
    return over_bounds(lo, relaxed_barrier_value(g - lo, mu, delta), hi, relaxed_barrier_value(hi - g, mu, delta));
}

fn relaxed_barrier_interval_grad(g: real, lo: real, hi: real, mu: real, delta: real) -> real {
    return over_bounds(lo, relaxed_barrier_grad(g - lo, mu, delta), hi, -relaxed_barrier_grad(hi - g, mu, delta));
}

fn relaxed_barrier_interval_hess(g: real, lo: real, hi: real, mu: real, delta: real) -> real {
    return over_bounds(lo, relaxed_barrier_hess(g - lo, mu, delta), hi, relaxed_barrier_hess(hi - g, mu, delta));
}

fn smooth_hinge(x: real, eta: real) -> real {
    let value = select(half_square_over(max(eta - x, 0.0), eta), fma(0.5, eta, -x), x <= 0.0);
    return nan_unless(is_positive_normal(eta) & !is_nan(x), value);
}

fn smooth_hinge_grad(x: real, eta: real) -> real {
    return nan_unless(is_positive_normal(eta) & !is_nan(x), select(min(x - eta, 0.0) / eta, -1.0, x <= 0.0));
}

fn log_cosh(x: real) -> real {
    let size = abs(x);
    let z = x * x;
    let near = z * fma(z, log_cosh_tail(z), 0.5);
    // |x| − ln 2 + ln(1 + e^(−2|x|))
    let small = rough_exp(-2.0, size);
    let far = fma(small, fma(small, small_log_tail(small), 1.0), size - LN2);
    return select(select(far, near, size < 1.0), x, is_nan(x));
}

fn log_cosh_grad(x: real) -> real {
    return precise_tanh(x);
}
