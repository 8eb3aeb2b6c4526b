{# Substitution with the rows `a` and the `state` that `eliminate` leaves, where `by` holds each row's pivot. #}
{% import "common/team.wgsl" as team %}

{# The row that was the pivot of step k. #}
{% macro owner(k) %}owner_in(team_broadcast(owner_as_real(state.chosen[{{ k // plan.lanes }}]), {{ k % plan.lanes }}u)){% endmacro %}

{# One step of substitution: the entry in place k becomes final, and leaves the places that come `later`. #}
{% macro substitute(k, later) %}
        {
            let owner = {{ owner(k) }};
            var own = real(0.0);
    {% for slot in range(plan.lane_rows) %}
            own = select(own, {{ ("x[%d]"|format(slot)) if later == ">" else "over(x[%d], by[%d])"|format(slot, slot) }}, {{ team.row(slot) }} == owner);
    {% endfor %}
            let known = team_broadcast(own, owner % {{ plan.lanes }}u);
    {% for slot in range(plan.lane_rows) %}
            x[{{ slot }}] = select(x[{{ slot }}], fma(-a[{{ slot }}][{{ k }}], known, x[{{ slot }}]), state.place[{{ slot }}] {{ later }} {{ k }});
    {% endfor %}
    {% if later == "<" %}
            finite &= is_finite(known);
    {% endif %}
        }
{% endmacro %}

{# Leaves in each row's `x` the solution's entry for its place, times its pivot. Clears `finite` if an entry is not. #}
{% macro solve() %}
    {% for k in range([n - 1, 0]|max) %}
{{ substitute(k, ">") }}
    {% endfor %}
    {% for k in range(n)|reverse %}
{{ substitute(k, "<") }}
    {% endfor %}
{% endmacro %}
