{# Softmax into y, or logsumexp into `result`, in one pass over a vector that a team holds in its registers. #}
{% include "common/kernel.wgsl" %}
{% include "common/elementary.wgsl" %}
{% include "robot/softmax.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level1/segment.wgsl" as segment %}
{{ team.declare() }}
{{ segment.declare_run("x") }}

fn add(a: vec2<real>, b: vec2<real>) -> vec2<real> { return a + b; }
{{ team.declare_reduction("team_top", "real", "max") }}
{{ team.declare_reduction("team_sum", "vec2<real>", "add") }}

{# `skipping` leaves out the runs that are past the end on every lane. Only those of the second half can be. #}
{% macro each_run(skipping=false) %}
{% for slot in range(plan.lane_rows) %}
{% for step in range(steps) %}
    {% set first = slot * plan.lanes + step * plan.rows %}
    {{ "if %du < params.length"|format(4 * first) if skipping and not whole and 2 * first > steps * plan.rows else "" }} {
        let start = {{ segment.start(team.row(slot), step) }};
{{ caller(slot, "runs[%d]"|format(slot * steps + step)) }}
    }
{% endfor %}
{% endfor %}
{% endmacro %}

{% call entry.main() %}
    let alpha = alpha_get();
    // First the scores, and then the weights.
    var runs: array<vec4<real>, {{ plan.lane_rows * steps }}>;
    var tops: Column;
{% for slot in range(plan.lane_rows) %}
    tops[{{ slot }}] = negated_if(infinity(), true);
{% endfor %}
    var is_spoiled = false;
{% call(slot, run) each_run() %}
        let x = x_run(start);
    {% for e in range(4) %}
        {% set within = "true" if whole else "start + %du < params.length"|format(e - e % operands.x.width) %}
        {{ run }}[{{ e }}] = select(negated_if(infinity(), true), softmax_score(x[{{ e }}], alpha), {{ within }});
        tops[{{ slot }}] = max(tops[{{ slot }}], {{ run }}[{{ e }}]);
        is_spoiled |= is_nan({{ run }}[{{ e }}]);
    {% endfor %}
{% endcall %}
    let top = team_top(tops);

    // The number of top scores, and the weight of the others.
    var sums: array<vec2<real>, {{ plan.lane_rows }}>;
{% call(slot, run) each_run(skipping=true) %}
        var terms: array<vec2<real>, 4>;
    {% for e in range(4) %}
        terms[{{ e }}] = vec2(real({{ run }}[{{ e }}] == top), softmax_lesser_weight({{ run }}[{{ e }}], top, alpha));
        {{ run }}[{{ e }}] = terms[{{ e }}].x + terms[{{ e }}].y;
    {% endfor %}
        sums[{{ slot }}] += (terms[0] + terms[2]) + (terms[1] + terms[3]);
{% endcall %}
    sums[0].y = select(sums[0].y, not_a_number(), is_spoiled);
    var sum = team_sum(sums);
{% if not whole %}
    // The scores past the end are −∞, which may be the top.
    sum.x = min(sum.x, real(params.length));
{% endif %}

{% if "y" in operands %}
    let share = 1.0 / (sum.x + sum.y);
    {% set width = operands.y.width %}
    {% call(slot, run) each_run() %}
    {% for at in range(0, 4, width) %}
        if start + {{ at }}u < params.length {
            y_store(start + {{ at }}u, {% for e in range(width) %}share * {{ run }}[{{ at + e }}], {% endfor %});
        }
    {% endfor %}
    {% endcall %}
{% else %}
    if lane == 0u { result_set(logsumexp(alpha, top, as_rounded(sum.x - 1.0) + sum.y)); }
{% endif %}
{% endcall %}
