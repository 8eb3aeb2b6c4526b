{# Pairs b(j, i) with a(i, j), in b's order. Each pair belongs to one lane, so lanes need no barrier. #}
{% include "common/kernel.wgsl" %}
{% include "level1/mirror.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{{ team.declare() }}

fn pair_up(row: u32) {
{% for e in range(entries) %}
    let at{{ e }} = min(row + {{ e * plan.rows }}u, params.rows * params.columns - 1u);
    let i{{ e }} = at{{ e }} % params.rows;
    let j{{ e }} = at{{ e }} / params.rows;
    let a{{ e }} = a_get(i{{ e }}, j{{ e }});
    let b{{ e }} = {{ "b_get(j%d, i%d)"|format(e, e) if operands.b.reads else "real()" }};
{% endfor %}
{% for e in range(entries) %}
    if at{{ e }} == row + {{ e * plan.rows }}u {{ "&& i%d < j%d"|format(e, e) if is_one_block else "" }} {
        b_set(j{{ e }}, i{{ e }}, mirrored(b{{ e }}, a{{ e }}));
    {% if operands.a.writes %}
        a_set(i{{ e }}, j{{ e }}, mirrored(a{{ e }}, b{{ e }}));
    {% endif %}
    }
{% endfor %}
}

{% call entry.main() %}
    for (var row = lane; row < {{ plan.rows }}u; row += {{ plan.lanes }}u) { pair_up(row); }
{% endcall %}
