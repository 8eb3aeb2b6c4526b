{#
Householder QR of an m×n matrix in a team's registers, with `count` reflectors and `nrhs` right-hand sides as further
columns. Column j lies where a team keeps row j, so no sum crosses lanes. The `job` is "factor", "generate", "solve",
or "least-norm", which solves with the matrix's transpose.
#}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "factor/steps.wgsl" as steps %}
{% include "factor/reflector.wgsl" %}
{% set slots = range([(n + nrhs + plan.lanes - 1) // plan.lanes, 1]|max)|list %}
{% set sides = range(n // plan.lanes, slots|length)|list %}
{# A solve has more text to compile. #}
{% set span = 1 if m <= 16 else 4 if m <= (20 if nrhs else 32) else 8 %}
{# Partial sums, which shorten the chain of dependent operations. #}
{% set sums = 1 if m <= 16 else 2 if m <= 32 else 4 %}
alias Columns = array<array<real, {{ [m, 1]|max }}>, {{ slots|length }}>;
alias PerColumn = array<real, {{ slots|length }}>;

fn total(partial: array<real, {{ sums }}>) -> real {
    return {{ ["partial[0]", "partial[0] + partial[1]", "(partial[0] + partial[1]) + (partial[2] + partial[3])"][sums // 2] }};
}

{% macro holders(window) %}{{ caller(range(window[0] // plan.lanes, window[-1] // plan.lanes + 1)|list) }}{% endmacro %}

{# Declares v0, v1 and so on for `rows`, from the offered column k. #}
{% macro direction(window, holders, rows) %}
    {% for i in rows %}
        {% set stored = pivoting.offered("(*a)", "k", i, holders) %}
        let v{{ i }} = {{ "select(real(k == %du), %s, k < %du)"|format(i, stored, i) if i in window else stored }};
    {% endfor %}
{% endmacro %}

{# Applies the reflector in column k to the columns after it that are before `end`, or else to the right-hand sides. #}
{% macro reflect(window, holders, end=none) %}
    {% set rows = range(window[0], m)|list %}
    {% set reached = sides if end is none else range((window[0] + 1) // plan.lanes, (end - 1) // plan.lanes + 1) %}
    {# A column and a reflector this long do not fit a lane's registers together, so the reflector is fetched twice. #}
    {% set is_long = real == "f64" and rows|length > 32 %}
        let tau = team_broadcast({% for slot in holders[1:] %}select({% endfor %}taus[{{ holders[0] }}]
            {%- for slot in holders[1:] %}, taus[{{ slot }}], k >= {{ slot * plan.lanes }}u){% endfor %}, k % {{ plan.lanes }}u);
{{ pivoting.offer("(*a)", "k", rows, holders) }}
{{ direction(window, holders, rows) }}
    {% for slot in reached %}
        var along{{ slot }} = array<real, {{ sums }}>();
        {% for i in rows %}
        along{{ slot }}[{{ i % sums }}] = fma(v{{ i }}, (*a)[{{ slot }}][{{ i }}], along{{ slot }}[{{ i % sums }}]);
        {% endfor %}
        let dot{{ slot }} = total(along{{ slot }});
        let weight{{ slot }} = -tau * dot{{ slot }};
    {% endfor %}
{{ pivoting.offer("(*a)", "k", rows, holders) if is_long else "" }}
    {% for part in rows|batch(8 if is_long else m) %}
        {
{{ direction(window, holders, part) if is_long else "" }}
        {% for slot in reached %}
            {{ "if %s >= %du "|format(team.row(slot), n) if end is none else "if %s > k "|format(team.row(slot)) if slot in holders else "" }}{
            {% for i in part %}
                {% set entry = "(*a)[%d][%d]"|format(slot, i) %}
                {% set reflected = "fma(weight%d, v%d, %s)"|format(slot, i, entry) %}
                {# Where v is 1, a compiler would make a sum of that, and fuse the weight into it in some plans only. #}
                {{ entry }} = {{ "select(%s, fma(-tau, dot%d, %s), k == %du)"|format(reflected, slot, entry, i) if i in window else reflected }};
            {% endfor %}
            }
        {% endfor %}
        }
    {% endfor %}
{% endmacro %}

{% if job == "generate" %}
// Replaces the reflectors by the first columns of their product. Columns that hold no reflector must be zero.
fn qr_generate(a: ptr<function, Columns>, taus: PerColumn) {
    {% for slot in slots %}{% for i in range([(slot + 1) * plan.lanes, m]|min) %}
    if {{ i }}u <= {{ team.row(slot) }} { (*a)[{{ slot }}][{{ i }}] = real({{ i }}u == {{ team.row(slot) }}); }
    {% endfor %}{% endfor %}
    {% call(window) steps.each(count, span, descending=true) %}{% call(holders) holders(window) %}
{{ reflect(window, holders, n) }}
        {% for slot in holders %}
        if {{ team.row(slot) }} == k {
            {% for i in range(window[0], m) %}
            (*a)[{{ slot }}][{{ i }}] = fma(-tau, (*a)[{{ slot }}][{{ i }}], {{ "real(k == %du)"|format(i) if i in window else "0.0" }});
            {% endfor %}
        }
        {% endfor %}
    {% endcall %}{% endcall %}
}
{% else %}
// Leaves R and the reflectors in `a`, and returns each column's τ.
fn qr_factor(a: ptr<function, Columns>) -> PerColumn {
    var taus: PerColumn;
    {% call(window) steps.each(count, span) %}{% call(holders) holders(window) %}
        {% set below = range(window[0] + 1, m) %}
        {% for slot in holders %}
        if {{ team.row(slot) }} == k {
            let alpha = {{ steps.at_k("(*a)[" ~ slot ~ "][%d]", window) }};
            var largest = 0u;
            var squares = array<real, {{ sums }}>();
            {% for i in below %}
            var x{{ i }} = {{ ("select(real(0.0), (*a)[%d][%d], k < " ~ i ~ "u)" if i in window else "(*a)[%d][%d]")|format(slot, i) }};
            largest = max(largest, size_bits(x{{ i }}));
            {% endfor %}
            let scale = reflector_scale(alpha, largest);
            {% for i in below %}
            x{{ i }} *= scale;
            squares[{{ i % sums }}] = fma(x{{ i }}, x{{ i }}, squares[{{ i % sums }}]);
            {% endfor %}
            let h = scaled_reflector(alpha, largest, total(squares));
            taus[{{ slot }}] = h.tau;
            {% for i in below %}
            {{ "if k < %du "|format(i) if i in window else "" }}{ (*a)[{{ slot }}][{{ i }}] = x{{ i }} * h.inverse; }
            {% endfor %}
            {% for i in window %}
            if k == {{ i }}u { (*a)[{{ slot }}][{{ i }}] = h.beta; }
            {% endfor %}
        }
        {% endfor %}
        {% set end = n + nrhs if job == "solve" else n %}
{{ reflect(window, holders, end) if window[0] + 1 < end else "" }}
    {% endcall %}{% endcall %}
    return taus;
}

// 0, or the number of the first column that is not finite.
fn qr_check(a: ptr<function, Columns>) -> u32 {
    var failed = 0u;
    {% for slot in slots %}
    if {{ team.row(slot) }} < {{ n }}u {
        var largest = 0u;
        {% for i in range(m) %}
        largest = max(largest, size_bits((*a)[{{ slot }}][{{ i }}]));
        {% endfor %}
        if !is_finite(with_high_bits(0.0, largest)) { failed = earlier(failed, {{ team.row(slot) }} + 1u); }
    }
    {% endfor %}
    return team_first(failed);
}
{% endif %}

{% if job in ["solve", "least-norm"] %}
{% set is_tall = job == "solve" %}
// After `qr_factor`, replaces the right-hand sides by X{{ "" if is_tall else ", given zeros below them" }}. Returns 0; the number of the first column that
// depends on those before it; or {{ n + 1 }} if X is not finite.
fn qr_solve(a: ptr<function, Columns>, taus: PerColumn) -> u32 {
    {% call(window) steps.each(n, span, descending=is_tall) %}{% call(holders) holders(window) %}
        {% set rows = range(window[-1] + 1) %}
{{ pivoting.offer("(*a)", "k", rows, holders) }}
        {% for i in rows %}
        let r{{ i }} = {{ pivoting.offered("(*a)", "k", i, holders) }};
        {% endfor %}
        let by = as_pivot({{ steps.at_k("r%d", window) }});
        {% for slot in sides %}
        if {{ team.row(slot) }} >= {{ n }}u {
            var rest = {{ steps.at_k("(*a)[" ~ slot ~ "][%d]", window) }};
            {% for i in rows if not is_tall %}
            {{ "if k > %du "|format(i) if i in window else "" }}{ rest = fma(-r{{ i }}, (*a)[{{ slot }}][{{ i }}], rest); }
            {% endfor %}
            let known = over(rest, by);
            {% for i in rows if is_tall %}
            {{ "if k > %du "|format(i) if i in window else "" }}{ (*a)[{{ slot }}][{{ i }}] = fma(-r{{ i }}, known, (*a)[{{ slot }}][{{ i }}]); }
            {% endfor %}
            {% for i in window %}
            if k == {{ i }}u { (*a)[{{ slot }}][{{ i }}] = known; }
            {% endfor %}
        }
        {% endfor %}
    {% endcall %}{% endcall %}
    {% call(window) steps.each(0 if is_tall else n, span, descending=true) %}{% call(holders) holders(window) %}
{{ reflect(window, holders) }}
    {% endcall %}{% endcall %}
    var failed = 0u;
    {% for slot in slots %}
    {
        let j = {{ team.row(slot) }};
        var largest = 0u;
        var diagonal = real(0.0);
        {% for i in range((n if is_tall else m) if slot in sides else (slot + 1) * plan.lanes) %}
        largest = max(largest, select(0u, size_bits((*a)[{{ slot }}][{{ i }}]), {{ i }}u < j || j >= {{ n }}u));
        diagonal = select(diagonal, (*a)[{{ slot }}][{{ i }}], {{ i }}u == j);
        {% endfor %}
        let size = with_high_bits(0.0, largest);
        if j < {{ n }}u && is_dependent(diagonal, size) { failed = earlier(failed, j + 1u); }
        if j >= {{ n }}u && j < {{ n + nrhs }}u && !is_finite(size) { failed = earlier(failed, {{ n + 1 }}u); }
    }
    {% endfor %}
    return team_first(failed);
}
{% endif %}
