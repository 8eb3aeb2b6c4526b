{# Runs a `job` of factor/qr.wgsl on the operands. If it `continues` with further right-hand sides, it only adds failures to `info`. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{{ team.declare() }}
{{ pivoting.declare() }}
{% include "factor/pivot.wgsl" %}
{% include "factor/qr.wgsl" %}
{% set solves = "b" in operands %}
{% set width = operands.a.width %}
const N = {{ n }}u;

{% macro load_sides(rows) %}
    {% for slot in sides %}
    if j{{ slot }} >= N && j{{ slot }} < {{ n + nrhs }}u {
        {% for i in range(m) %}
        a[{{ slot }}][{{ i }}] = {{ "b_get(%du, j%d - N)"|format(i, slot) if i < rows else "0.0" }};
        {% endfor %}
    }
    {% endfor %}
{% endmacro %}

{% call entry.main() %}
    var a: Columns;
    var taus: PerColumn;
{% for slot in slots %}
    let j{{ slot }} = {{ team.row(slot) }};
    if j{{ slot }} < {{ count if job == "generate" else n }}u {
    {% for i in range(0, m, width) %}
        { let run = a_load({{ i }}u, j{{ slot }});{% for e in range(width) %} a[{{ slot }}][{{ i + e }}] = run[{{ e }}];{% endfor %} }
    {% endfor %}
    {% if job == "generate" %}
        taus[{{ slot }}] = tau_get(j{{ slot }});
    {% endif %}
    }
{% endfor %}
{{ load_sides(m) if job == "solve" else "" }}
    {{ "qr_generate(&a, taus);" if job == "generate" else "taus = qr_factor(&a);" }}
{{ load_sides(n) if job == "least-norm" else "" }}
{% if job != "generate" %}
    let failed = {{ "qr_solve(&a, taus)" if solves else "qr_check(&a)" }};
    if lane == 0u {{ "&& failed != 0u " if continues is defined else "" }}{ info_set(i32(failed)); }
{% endif %}
{% for slot in slots %}
    {% if solves %}
    if j{{ slot }} >= N && j{{ slot }} < {{ n + nrhs }}u {
        {% for i in range(n if job == "solve" else m) if slot in sides %}
        x_set({{ i }}u, j{{ slot }} - N, select(not_a_number(), a[{{ slot }}][{{ i }}], failed == 0u));
        {% endfor %}
    }
    {% else %}
    if j{{ slot }} < N {
        {% for i in range(0, m, width) %}
        a_store({{ i }}u, j{{ slot }}{% for e in range(width) %}, a[{{ slot }}][{{ i + e }}]{% endfor %});
        {% endfor %}
    }
    {% endif %}
    {% if job == "factor" %}
    if j{{ slot }} < {{ count }}u { tau_set(j{{ slot }}, taus[{{ slot }}]); }
    {% endif %}
{% endfor %}
{% endcall %}
