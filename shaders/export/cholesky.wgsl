{% import "export/team.wgsl" as exported %}
{{ exported.declare() }}
{% set solves = true %}
{% include "factor/cholesky.wgsl" %}

// Reads the lower triangle of `a`, and leaves L there and Lᵀ in the upper one.
// Returns 0, or k if the k-th pivot is not a positive normal number. `a` then has no meaning.
fn potrf(a: ptr<function, Rows>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    return cholesky_factor(a);
}

// Replaces `b` by the solution. `a` holds both L and Lᵀ, as the exported potrf and posv leave it.
// Returns 0, or {{ n + 1 }} if the solution is not finite.
fn potrs(a: ptr<function, Rows>, b: ptr<function, Column>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    return select({{ n + 1 }}, 0, cholesky_solve(a, b));
}

// Reads the lower triangle of `a`, leaves L there and Lᵀ in the upper one, and replaces `b` by the solution.
// Returns 0; k if the k-th pivot is not a positive normal number, and `a` and `b` then have no meaning; or {{ n + 1 }} if the
// solution is not finite.
fn posv(a: ptr<function, Rows>, b: ptr<function, Column>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    let info = cholesky_factor(a);
    let finite = cholesky_solve(a, b);
    return select(info, {{ n + 1 }}, info == 0 && !finite);
}
