{# Runs a `job` of factor/qr.wgsl on the operands. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{{ team.declare() }}
{{ pivoting.declare() }}
{% include "factor/pivot.wgsl" %}
{% include "factor/qr.wgsl" %}
const N = {{ n }}u;

{% call entry.main() %}
    var a: Columns;
    var taus: PerColumn;
{% for slot in slots %}
    let j{{ slot }} = {{ team.row(slot) }};
    if j{{ slot }} < {{ count if job == "generate" else n }}u {
    {% for i in range(m) %}
        a[{{ slot }}][{{ i }}] = a_get({{ i }}u, j{{ slot }});
    {% endfor %}
    {% if job == "generate" %}
        taus[{{ slot }}] = tau_get(j{{ slot }});
    {% elif job == "solve" %}
    } else if j{{ slot }} < {{ n + nrhs }}u {
        {% for i in range(m) %}
        a[{{ slot }}][{{ i }}] = b_get({{ i }}u, j{{ slot }} - N);
        {% endfor %}
    {% endif %}
    }
{% endfor %}
    {{ "qr_generate(&a, taus);" if job == "generate" else "taus = qr_factor(&a);" }}
{% if job != "generate" %}
    let failed = {{ "qr_solve" if job == "solve" else "qr_check" }}(&a);
    if lane == 0u { info_set(i32(failed)); }
{% endif %}
{% for slot in slots %}
    {% if job == "solve" %}
    if j{{ slot }} >= N && j{{ slot }} < {{ n + nrhs }}u {
        {% for i in range(n) %}
        x_set({{ i }}u, j{{ slot }} - N, select(not_a_number(), a[{{ slot }}][{{ i }}], failed == 0u));
        {% endfor %}
    }
    {% else %}
    if j{{ slot }} < N {
        {% for i in range(m) %}
        a_set({{ i }}u, j{{ slot }}, a[{{ slot }}][{{ i }}]);
        {% endfor %}
    }
    {% endif %}
    {% if job == "factor" %}
    if j{{ slot }} < {{ count }}u { tau_set(j{{ slot }}, taus[{{ slot }}]); }
    {% endif %}
{% endfor %}
{% endcall %}
