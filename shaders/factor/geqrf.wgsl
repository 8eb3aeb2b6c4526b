{#
Householder QR of an m×n matrix in a team's registers. Each lane holds whole columns, so no sum crosses lanes. The `job`
is "factor"; "generate", which turns `count` reflectors into Q; or "solve", where the columns of `b` follow A's.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "factor/steps.wgsl" as steps %}
{{ team.declare() }}
{{ pivoting.declare() }}
{% include "factor/pivot.wgsl" %}
{% include "factor/reflector.wgsl" %}
{% set slots = range([(n + nrhs + plan.lanes - 1) // plan.lanes, 1]|max)|list %}
const N = {{ n }}u;

{# Gives every lane the entries `rows` of column k, as c0, c1 and so on. #}
{% macro share(window, rows) %}
{% set holders = range(window[0] // plan.lanes, window[-1] // plan.lanes + 1)|list %}
{{ pivoting.offer("a", "k", rows, holders) }}
{% for i in rows %}
        let c{{ i }} = {{ pivoting.offered("a", "k", i, holders) }};
{% endfor %}
{% endmacro %}

{% call entry.main() %}
    var a: array<array<real, {{ [m, 1]|max }}>, {{ slots|length }}>;
    var taus: array<real, {{ slots|length }}>;
{% for slot in slots %}
    let j{{ slot }} = {{ team.row(slot) }};
    if j{{ slot }} < {{ count if job == "generate" else n }}u {
    {% for i in range(m) %}
        a[{{ slot }}][{{ i }}] = a_get({{ i }}u, j{{ slot }});
    {% endfor %}
    {% if job == "solve" %}
    } else if j{{ slot }} < {{ n + nrhs }}u {
        {% for i in range(m) %}
        a[{{ slot }}][{{ i }}] = b_get({{ i }}u, j{{ slot }} - N);
        {% endfor %}
    {% endif %}
    }
    {% for i in range(m) if job == "generate" %}
    if {{ i }}u <= j{{ slot }} { a[{{ slot }}][{{ i }}] = real({{ i }}u == j{{ slot }}); }
    {% endfor %}
{% endfor %}

{% call(window) steps.each(count, span, descending=job == "generate") %}
    {% set rows = range(window[0], m) %}
{{ share(window, rows) }}
    {% for i in rows %}
        let x{{ i }} = {{ "select(real(0.0), c%d, %du > k)"|format(i, i) if i in window else "c%d"|format(i) }};
    {% endfor %}
    {% if job == "generate" %}
        let tau = tau_get(k);
    {% else %}
        let alpha = {{ steps.at_k("c%d", window) }};
        var largest = 0u;
        var squares = real(0.0);
        {% for i in rows[1:] %}
        largest = max(largest, size_bits(x{{ i }}));
        {% endfor %}
        let scale = reflector_scale(alpha, largest);
        {% for i in rows %}
        let scaled{{ i }} = x{{ i }} * scale;
        squares = fma(scaled{{ i }}, scaled{{ i }}, squares);
        {% endfor %}
        let h = scaled_reflector(alpha, largest, squares);
        let tau = h.tau;
    {% endif %}
    {% for i in rows %}
        {% set tail = "x%d"|format(i) if job == "generate" else "scaled%d * h.inverse"|format(i) %}
        let v{{ i }} = {{ "select(%s, real(1.0), k == %du)"|format(tail, i) if i in window else tail }};
    {% endfor %}
    {% for slot in range(window[0] // plan.lanes, slots|length) %}
        {% set may_own = slot <= window[-1] // plan.lanes %}
        if j{{ slot }} > k {
            var along = real(0.0);
        {% for i in rows %}
            along = fma(v{{ i }}, a[{{ slot }}][{{ i }}], along);
        {% endfor %}
            let weight = -tau * along;
        {% for i in rows %}
            a[{{ slot }}][{{ i }}] = fma(weight, v{{ i }}, a[{{ slot }}][{{ i }}]);
        {% endfor %}
        }
        {% if may_own %}
        if j{{ slot }} == k {
            taus[{{ slot }}] = tau;
            {% for i in rows %}
            {% if job == "generate" %}
            a[{{ slot }}][{{ i }}] = fma(-tau, v{{ i }}, real(k == {{ i }}u));
            {% elif i in window %}
            if k <= {{ i }}u { a[{{ slot }}][{{ i }}] = select(v{{ i }}, h.beta, k == {{ i }}u); }
            {% elif job == "factor" %}
            a[{{ slot }}][{{ i }}] = v{{ i }};
            {% endif %}
            {% endfor %}
        }
        {% endif %}
    {% endfor %}
{% endcall %}

    var failed = 0u;
{% if job == "solve" %}
    {% call(window) steps.each(n, span, descending=true) %}
        {% set rows = range(window[-1] + 1) %}
{{ share(window, rows) }}
        let diagonal = {{ steps.at_k("c%d", window) }};
        let by = as_pivot(diagonal);
        var largest = real(0.0);
        {% for i in rows %}
        if {{ i }}u < k { largest = max(largest, abs(c{{ i }})); }
        {% endfor %}
        if is_dependent(diagonal, largest) { failed = k + 1u; }
        {% for slot in range(n // plan.lanes, slots|length) %}
        if j{{ slot }} >= N {
            let known = over({{ steps.at_k("a[" ~ slot ~ "][%d]", window) }}, by);
            {% for i in rows %}
            if {{ i }}u <= k { a[{{ slot }}][{{ i }}] = select(fma(-c{{ i }}, known, a[{{ slot }}][{{ i }}]), known, k == {{ i }}u); }
            {% endfor %}
        }
        {% endfor %}
    {% endcall %}
    var finite = true;
    {% for slot in slots %}{% for i in range(n) %}
    finite &= is_finite(a[{{ slot }}][{{ i }}]) || j{{ slot }} - N >= {{ nrhs }}u;
    {% endfor %}{% endfor %}
    failed = earlier(failed, team_max(select(N + 1u, 0u, finite)));
    {% for slot in slots %}
    if j{{ slot }} - N < {{ nrhs }}u {
        {% for i in range(n) %}
        x_set({{ i }}u, j{{ slot }} - N, select(not_a_number(), a[{{ slot }}][{{ i }}], failed == 0u));
        {% endfor %}
    }
    {% endfor %}
{% else %}
    {% for slot in slots %}
    if j{{ slot }} < N {
        var largest = 0u;
        {% for i in range(m) %}
        largest = max(largest, size_bits(a[{{ slot }}][{{ i }}]));
        a_set({{ i }}u, j{{ slot }}, a[{{ slot }}][{{ i }}]);
        {% endfor %}
        if !is_finite(with_high_bits(0.0, largest)) { failed = earlier(failed, j{{ slot }} + 1u); }
    }
        {% if job == "factor" %}
    if j{{ slot }} < {{ count }}u { tau_set(j{{ slot }}, taus[{{ slot }}]); }
        {% endif %}
    {% endfor %}
    failed = team_first(failed);
{% endif %}
{% if "info" in operands %}
    if lane == 0u { info_set(i32(failed)); }
{% endif %}
{% endcall %}
