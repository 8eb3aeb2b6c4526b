{# Moves a square matrix between an operand and a team's registers, where `rows[slot][j]` is entry j of a lane's row. #}
{% import "common/team.wgsl" as team %}

{# The lower triangle. Entries above the diagonal get values that must not be used. #}
{% macro load_lower(o, rows, n) %}
{% for slot in range(plan.lane_rows) %}
    {
        let i = min({{ team.row(slot) }}, {{ [n - 1, 0]|max }}u);
    {% for j in range(0, [(slot + 1) * plan.lanes, n]|min, o.width) %}
        {# Reading the diagonal again in place of the upper triangle saves its bandwidth, with no branch. #}
        {% set start = "%du"|format(j) if o.stage or j <= slot * plan.lanes else "min(%du, i)"|format(j) %}
        { let run = {{ o.name }}_load(i, {{ start }});{% for e in range(o.width) %} {{ rows }}[{{ slot }}][{{ j + e }}] = run[{{ e }}];{% endfor %} }
    {% endfor %}
    }
{% endfor %}
{% endmacro %}

{# The lower triangle, mirrored into whole rows. #}
{% macro load_mirrored(o, rows, n) %}
{{ load_lower(o, rows, n) if o.width > 1 else "" }}
{% for slot in range(plan.lane_rows) %}
    {
        let i = min({{ team.row(slot) }}, {{ [n - 1, 0]|max }}u);
    {% for j in range(slot * plan.lanes + 1 if o.width > 1 else 0, n) %}
        {% set at = "%du, i"|format(j) if o.width > 1 else "max(i, %du), min(i, %du)"|format(j, j) %}
        {{ "if i < %du "|format(j) if o.width > 1 and j < (slot + 1) * plan.lanes else "" }}{ {{ rows }}[{{ slot }}][{{ j }}] = {{ o.name }}_get({{ at }}); }
    {% endfor %}
    }
{% endfor %}
{% endmacro %}

{# The lower triangle. A run that crosses the diagonal puts back the bits that it found beyond. The rows may go to other `places`. #}
{% macro store_lower(o, rows, n, order=none, places=none) %}
{% for slot in range(plan.lane_rows) %}
    if {{ team.row(slot) }} < {{ order or "%du"|format(n) }} {
        let i = {{ "u32(%s[%d])"|format(places, slot) if places else team.row(slot) }};
        let crossing = {{ o.name }}_load(i, i);
    {% for j in range(0, n if places else [(slot + 1) * plan.lanes, n]|min, o.width) %}
        if {{ j }}u <= i {
            {{ o.name }}_store(i, {{ j }}u, {{ rows }}[{{ slot }}][{{ j }}]
            {%- for e in range(1, o.width) %}, select(crossing[{{ e }}], {{ rows }}[{{ slot }}][{{ j + e }}], {{ j + e }}u <= i){% endfor %});
        }
    {% endfor %}
    }
{% endfor %}
{% endmacro %}

{# Puts the identity outside the leading block of order `order`, a WGSL expression. #}
{% macro pad_with_identity(rows, n, order) %}
{% for slot in range(plan.lane_rows) %}
    {% for j in range(n) %}
    if max({{ team.row(slot) }}, {{ j }}u) >= {{ order }} { {{ rows }}[{{ slot }}][{{ j }}] = real({{ team.row(slot) }} == {{ j }}u); }
    {% endfor %}
{% endfor %}
{% endmacro %}
