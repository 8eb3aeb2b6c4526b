{# Sweeps of a band that fits a lane's registers. Every lane of the team repeats them, so none waits for another. #}
{% macro declare(names) %}
var<private> held: array<vec2<real>, {{ n }}>;

fn sweep_rows(bulge: ptr<function, Bulge>, after: ptr<function, Chase>, last: u32) {
{% for i in range(n - 1) %}
    {
        let step = advance(bulge, held[{{ i + 1 }}]);
        held[{{ i }}] = step.entry;
        note(after, {{ i }}u, step.entry);
        {% for name in names %}turn_{{ name }}_{{ i }}(step.{{ name }}); {% endfor %}

        if last == {{ i + 1 }}u { held[{{ i + 1 }}] = last_entry(*bulge); return; }
    }
{% endfor %}
}

fn team_iterate() -> bool {
    var chase = first_chase(own());
{% for i in range(n) %}
    held[{{ i }}] = reduced[own()][{{ i }}];
{% endfor %}
    team_sync();
    for (var sweeps = 0u; sweeps < MOST_SWEEPS && chase.last > 0u; sweeps++) {
        var bulge = first_bulge(chase, held[0].y);
        var after = blank_chase(chase.tolerance);
        sweep_rows(&bulge, &after, chase.last);
        note(&after, chase.last, last_entry(bulge));
        chase = after;
    }
    if lane == 0u {
{% for i in range(n) %}
        set_diagonal({{ i }}u, held[{{ i }}].y);
{% endfor %}
    }
    team_sync();
    return chase.last == 0u;
}
{% endmacro %}
