{# C ← αXᵀMY + βC. If `symmetric`, Y is X, and the lower triangles of M and C stand for the whole. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "level3/product.wgsl" as blending %}
{{ blending.declare() }}

{% call steps.declare_input("x", n, p, "x_get(i, j)") %}set_first(i, j, value);{% endcall %}
{% call steps.declare_input("m", n, n, "m_get(max(i, j), min(i, j))" if symmetric else "m_get(i, j)") %}set_middle(i, j, value);{% endcall %}
{% if not symmetric %}
{% call steps.declare_input("y", n, q, "y_get(i, j)") %}set_second(i, j, value);{% endcall %}
{% endif %}

{% call entry.main() %}
{{ steps.bring(["x", "m"] if symmetric else ["x", "m", "y"]) }}
    team_sync();
{% call steps.product(n, q, n, "middle(i, l)", "first(l, j)" if symmetric else "second(l, j)") %}set_weighted(i, j, sum);{% endcall %}
    team_sync();
    let alpha = alpha_get();
    let beta = beta_get();
    // The result goes through M's place, so that neighbouring lanes store neighbouring entries.
{% call steps.product(p, q, n, "first(l, i)", "weighted(l, j)", lower=symmetric) %}
        let blended = blend(alpha, sum, beta, {{ "c_get(i, j)" if operands.c.reads else "real(0.0)" }});
        set_middle(i, j, blended);
        {{ "set_middle(j, i, blended);" if symmetric else "" }}
{% endcall %}
    {{ "storageBarrier();" if operands.c.reads and plan.lanes > 1 else "" }}
    team_sync();
{% call steps.each_entry(p, q) %}c_set(i, j, middle(i, j));{% endcall %}
{% endcall %}
