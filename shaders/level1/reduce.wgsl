{#
Reduces one segment of x, or of x and y, to one value. Each of the team's rows takes `steps` runs of four elements into
four running totals, so the order of the additions depends on the segment's length alone.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{{ team.declare() }}

fn add(a: real, b: real) -> real { return a + b; }
{{ team.declare_reduction("team_sum", "real", "add") }}

fn row_total(row: u32) -> real {
    var totals = array<real, 4>();
{% for step in range(steps) %}
    {
        let start = 4u * (row + {{ step * plan.rows }}u);
    {% for name in ["x", "y"] if name in operands %}
        {% set o = operands[name] %}
        var {{ name }}: array<real, 4>;
        {% for at in range(0, 4, o.width) %}
        {
            let run = {{ name }}_load(min(start + {{ at }}u, params.length - {{ o.width }}u));
            {% for e in range(o.width) %}{{ name }}[{{ at + e }}] = run[{{ e }}]; {% endfor %}
        }
        {% endfor %}
    {% endfor %}
    {% for e in range(4) %}
        {% set term = "fma(x[%d], y[%d], totals[%d])"|format(e, e, e) if "y" in operands else "totals[%d] + x[%d]"|format(e, e) %}
        totals[{{ e }}] = select(totals[{{ e }}], {{ term }}, start + {{ e }}u < params.length);
    {% endfor %}
    }
{% endfor %}
    return (totals[0] + totals[2]) + (totals[1] + totals[3]);
}

{% call entry.main() %}
    var totals: Column;
{% for slot in range(plan.lane_rows) %}
    totals[{{ slot }}] = row_total({{ team.row(slot) }});
{% endfor %}
    let total = team_sum(totals);
    if lane == 0u { result_set(total); }
{% endcall %}
