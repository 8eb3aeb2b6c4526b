{# The callers' rows are exchanged for the columns that factor/qr.wgsl works on, except that a wide system is solved through its transpose. #}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "export/team.wgsl" as exported %}
{{ exported.declare() }}
{{ pivoting.declare() }}
{% set job = {"geqrf": "factor", "orgqr": "generate", "gels": "solve" if m >= n else "least-norm"}[op] %}
{% set matrix = exported.share(m, n) %}
{% set given = [m, n] %}
{% set m, n = given|reverse|list if job == "least-norm" else given %}
{% set count = k if job == "generate" else [m, n]|min %}
{% set nrhs = 1 if op == "gels" else 0 %}
{% include "factor/pivot.wgsl" %}
{% include "factor/qr.wgsl" %}
{{ exported.declare_transposition(m) }}
{{ exported.declare_transposition(n) if n != m else "" }}

{% if op == "geqrf" %}
// Leaves R in the upper triangle of `a`, the reflectors below it, and their factors in `tau`.
// Returns 0, or k if the k-th column is the first that is not finite.
fn geqrf(a: ptr<function, {{ matrix }}>, tau: ptr<function, {{ exported.share(count) }}>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    var columns: Columns;
{{ exported.transpose("(*a)", m, n, "columns") }}
    let taus = qr_factor(&columns);
    {% for slot in range((count - 1) // plan.lanes + 1) %}
    (*tau)[{{ slot }}] = taus[{{ slot }}];
    {% endfor %}
{{ exported.transpose("columns", n, m, "(*a)") }}
    return i32(qr_check(&columns));
}
{% elif op == "orgqr" %}
// Replaces the first {{ count }} reflectors, as geqrf leaves them, by the first {{ n }} columns of Q.
fn orgqr(a: ptr<function, {{ matrix }}>, tau: ptr<function, {{ exported.share(count) }}>{{ exported.index() }}) {
{{ exported.join() }}
    var columns: Columns;
    var taus: PerColumn;
{{ exported.transpose("(*a)", m, count, "columns") }}
    {% for slot in range((count - 1) // plan.lanes + 1) %}
    taus[{{ slot }}] = (*tau)[{{ slot }}];
    {% endfor %}
    qr_generate(&columns, taus);
{{ exported.transpose("columns", n, m, "(*a)") }}
}
{% else %}
// Gives in `x` the {{ "least-squares solution" if job == "solve" else "solution of least norm" }}, and keeps `a` and `b`. Returns 0; k if the k-th {{ "column" if job == "solve" else "row" }} is the
// first that is not finite or that depends on those before it; or {{ n + 1 }} if the solution is not finite. `x` is then NaN.
fn gels(a: ptr<function, {{ matrix }}>, b: ptr<function, {{ exported.share(given[0]) }}>, x: ptr<function, {{ exported.share(given[1]) }}>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
    var columns: Columns;
    {% set load_side %}{% call(slot) exported.column_to_row("columns", m, n, 0, given[0]) %}(*b)[{{ slot }}]{% endcall %}{% endset %}
    {% if job == "solve" %}
{{ exported.transpose("(*a)", m, n, "columns") }}
{{ load_side }}
    let taus = qr_factor(&columns);
    {% else %}
        {% for slot in range((n - 1) // plan.lanes + 1) %}
    columns[{{ slot }}] = (*a)[{{ slot }}];
        {% endfor %}
    let taus = qr_factor(&columns);
    if lane == {{ n % plan.lanes }}u { columns[{{ n // plan.lanes }}] = array<real, {{ m }}>(); }
{{ load_side }}
    {% endif %}
    let failed = qr_solve(&columns, taus);
{{ pivoting.offer("columns", "%du"|format(n), range(given[1]), [n // plan.lanes]) }}
    {% for i in range(given[1]) %}
    let x{{ i }} = {{ pivoting.offered("columns", "%du"|format(n), i, [n // plan.lanes]) }};
    if lane == {{ i % plan.lanes }}u { (*x)[{{ i // plan.lanes }}] = select(not_a_number(), x{{ i }}, failed == 0u); }
    {% endfor %}
    return i32(failed);
}
{% endif %}
