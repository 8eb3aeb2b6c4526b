{# C ← αXᵀMY + βC. If `symmetric`, Y is X, and the lower triangles of M and C stand for the whole. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "level3/product.wgsl" as blending %}
{{ blending.declare() }}

fn first_source(i: u32, j: u32) -> real { return x_get(i, j); }
fn middle_source(i: u32, j: u32) -> real { return m_get({{ "max(i, j), min(i, j)" if symmetric else "i, j" }}); }
fn second_source(i: u32, j: u32) -> real { return {{ "x" if symmetric else "y" }}_get(i, j); }
{{ steps.declare_copy("first", n, p) }}
{{ steps.declare_copy("middle", n, n) }}
{{ steps.declare_copy("second", n, q) }}
{# If M has a place, the result goes through it, so that neighbouring lanes store neighbouring entries. #}
{% set is_staged = not (workspace|selectattr("name", "eq", "middle")|first).is_dropped %}
{% set put = "set_middle" if is_staged else "c_set" %}

{% call entry.main() %}
{{ steps.bring(["first", "middle"] if symmetric else ["first", "middle", "second"]) }}
    team_sync();
{% call steps.product(n, q, n, "middle(i, l)", "first(l, j)" if symmetric else "second(l, j)") %}set_weighted(i, j, sum);{% endcall %}
    team_sync();
    let alpha = alpha_get();
    let beta = beta_get();
{% call steps.product(p, q, n, "first(l, i)", "weighted(l, j)", lower=symmetric) %}
        let blended = blend(alpha, sum, beta, {{ "c_get(i, j)" if operands.c.reads else "real(0.0)" }});
        {{ put }}(i, j, blended);
        {{ put ~ "(j, i, blended);" if symmetric else "" }}
{% endcall %}
{% if is_staged %}
    {{ "storageBarrier();" if operands.c.reads and plan.lanes > 1 else "" }}
    team_sync();
{% call steps.each_entry(p, q) %}c_set(i, j, middle(i, j));{% endcall %}
{% endif %}
{% endcall %}
