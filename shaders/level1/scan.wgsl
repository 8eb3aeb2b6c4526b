{# The prefix sums of one segment, from the sum of the `earlier` ones. y may be x, since a row writes only what it has read. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level1/segment.wgsl" as segment %}
{{ team.declare() }}
{{ segment.declare_run("x") }}

fn running_sums(start: u32) -> vec4<real> {
    let x = select(vec4<real>(), x_run(start), start + vec4(0u, 1u, 2u, 3u) < vec4(params.length));
    let pair = x[0] + x[1];
    return vec4(x[0], pair, pair + x[2], pair + (x[2] + x[3]));
}

fn store_run(start: u32, before: real, sums: vec4<real>) {
    let y = before + {{ "sums" if inclusive else "vec4(real(), sums.xyz)" }};
{% for at in range(0, 4, operands.y.width) %}
    if start + {{ at }}u < params.length { y_store(start + {{ at }}u, {% for e in range(operands.y.width) %}y[{{ at + e }}], {% endfor %}); }
{% endfor %}
}

{% call entry.main() %}
{% for step in range(steps) %}
    {% for slot in range(plan.lane_rows) %}
    let sums{{ step }}_{{ slot }} = running_sums({{ segment.start(team.row(slot), step) }});
    {% endfor %}
{% endfor %}
    // It is added last, so that its rounding is paid once per level.
    let earlier = {{ "earlier_get()" if "earlier" in operands else "real()" }};
    var carried = real();
{% for step in range(steps) %}
    {
        // Groups of rows double in size. Each row keeps its group's total, and the part of it that lies before the row.
        var total = Column({% for slot in range(plan.lane_rows) %}sums{{ step }}_{{ slot }}[3], {% endfor %});
        var before = Column();
    {% for half in [1, 2, 4, 8, 16] if half < plan.rows %}
        {
            {{ team.publish("total") }}
            let other = Column({% for slot in range(plan.lane_rows) %}{{ team.partner("total", slot, half) }}, {% endfor %});
        {% for slot in range(plan.lane_rows) %}
            before[{{ slot }}] = select(before[{{ slot }}], before[{{ slot }}] + other[{{ slot }}], ({{ team.row(slot) }} & {{ half }}u) != 0u);
            total[{{ slot }}] += other[{{ slot }}];
        {% endfor %}
        }
    {% endfor %}
    {% for slot in range(plan.lane_rows) %}
        if {{ team.row(slot) }} < {{ plan.rows }}u {
            store_run({{ segment.start(team.row(slot), step) }}, earlier + (carried + before[{{ slot }}]), sums{{ step }}_{{ slot }});
        }
    {% endfor %}
        carried += total[0];
    }
{% endfor %}
{% endcall %}
