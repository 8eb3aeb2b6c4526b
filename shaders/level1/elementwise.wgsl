// The functions that level1/map.wgsl applies.
{% include "level1/order.wgsl" %}

// A factor of zero hides its operand, even one that is NaN.
fn scaled(alpha: real, x: real) -> real { return pick(alpha * x, 0.0, is_zero(alpha)); }
fn axpy(alpha: real, x: real, y: real) -> real { return pick(fma(alpha, x, y), y, is_zero(alpha)); }
fn axpby(alpha: real, x: real, beta: real, y: real) -> real { return axpy(alpha, x, scaled(beta, y)); }

// The condition is never true. It makes both stores wait for both loads: a store to a line still on its way is slow.
fn exchanged(x: real, y: real) -> vec2<real> {
    let never = params.groups == 0u;
    return vec2(pick(y, x, never), pick(x, y, never));
}

fn clip(x: real, low: real, high: real) -> real { return smaller(larger(x, low), high); }

fn plus(a: real, b: real) -> real { return a + b; }
fn minus(a: real, b: real) -> real { return a - b; }
fn times(a: real, b: real) -> real { return a * b; }

fn truth(holds: bool) -> real { return select(real(), real(1.0), holds); }
fn less_than(a: real, b: real) -> real { return truth(is_below(a, b)); }
fn more_than(a: real, b: real) -> real { return truth(is_below(b, a)); }
fn at_most(a: real, b: real) -> real { return truth(are_numbers(a, b) & (rank(a) <= rank(b))); }
fn both(a: real, b: real) -> real { return truth(!is_zero(a) & !is_zero(b)); }
fn negation(a: real) -> real { return truth(is_zero(a)); }
