{#
What the product kernels share. `structure` says what A is: general, symmetric (stored below the diagonal), lower,
upper or diagonal. `written` says which entries of C change: all, lower, or mirrored, which is lower copied across.
#}
{% import "common/block.wgsl" as block %}

{% macro declare() %}
alias Block = array<array<real, 4>, 4>;

fn blend(alpha: real, product: real, beta: real, old: real) -> real {
    let kept = select(beta * old, real(0.0), beta == 0.0);
    return select(fma(alpha, product, kept), kept, alpha == 0.0);
}

{% include "common/lower_pair.wgsl" %}
{% endmacro %}

{# Entry (r, c) of the block of a symmetric matrix at (i, j), given the block that is stored at (max(i, j), min(i, j)). #}
{% macro symmetric_entry(stored, r, c, i, j) -%}
select({{ stored }}[{{ c }}][{{ r }}], {{ stored }}[{{ r }}][{{ c }}], {{ i }} {{ ">=" if r >= c else ">" }} {{ j }})
{%- endmacro %}

{# `fetch_a` reads the 4×4 block of A at (i, l), and `completed` then fills in the entries that are not stored. #}
{% macro declare_a(k_bound="params.k") %}
fn fetch_a(i: u32, l: u32) -> Block {
    var a: Block;
{{ block.load(operands.a, "a", ["max(i, l)", "min(i, l)"] if structure == "symmetric" else ["i", "l"], [4, 4], ["params.m", "params.k" if structure == "symmetric" else k_bound]) }}
    return a;
}

fn completed(stored: Block, i: u32, l: u32) -> Block {
    var whole = stored;
{% for r in range(4) if structure != "general" %}{% for c in range(4) %}
    {% if structure == "symmetric" %}
    whole[{{ r }}][{{ c }}] = {{ symmetric_entry("stored", r, c, "i", "l") }};
    {% else %}
        {% set with_diagonal = not unit if r == c else (r > c) == (structure == "lower") %}
    whole[{{ r }}][{{ c }}] = select({{ "real(i == l)" if r == c else "real(0.0)" }}, stored[{{ r }}][{{ c }}],
        i {{ ">" if structure == "lower" else "<" }}{{ "=" if with_diagonal else "" }} l);
    {% endif %}
{% endfor %}{% endfor %}
    return whole;
}
{% endmacro %}

{# Sets `origin`, the corner of this workgroup's tile of C, and `first` and `end`, between which its terms lie. #}
{% macro place_tile(tile) %}
{% if written == "all" %}
    let tiles_across = (params.n + {{ tile - 1 }}u) / {{ tile }}u;
    // The tiles with the longest sums start first, so that the cores finish together.
    let order = {{ "params.groups - 1u - group" if structure == "lower" else "group" }};
    let origin = vec2(order / tiles_across, order % tiles_across) * {{ tile }}u;
{% else %}
    let origin = lower_pair(group) * {{ tile }}u;
{% endif %}
    let first = {{ "origin.x" if structure == "upper" else "0u" }};
    let end = {{ "min(origin.x + %du, params.k)"|format(tile) if structure == "lower" else "params.k" }};
{% endmacro %}

{#
Writes α·sums + β·C to a block of C, or adds α·sums to it where the WGSL condition `continues` holds. The other arguments
are those of common/block.wgsl.
#}
{% macro finish(sums, corner, size, bounds, continues=none) %}
    if {{ "true" if written == "all" else "%s >= %s"|format(corner[0], corner[1]) }} {
        var c: array<array<real, {{ size[1] }}>, {{ size[0] }}>;
{% if written != "all" %}
        let on_diagonal = {{ corner[0] }} == {{ corner[1] }};
{% endif %}
{% set reasons = ["true" if blends else none, "on_diagonal" if written == "lower" else none, continues]|select|list %}
{% if reasons %}
        if {{ reasons|join(" || ") }} {
{{ block.load(operands.c, "c", corner, size, bounds) }}
        }
{% endif %}
        let alpha = alpha_get();
        let beta = {{ "select(beta_get(), real(1.0), %s)"|format(continues) if continues else "beta_get()" }};
{% for i in range(size[0]) %}
    {% for j in range(size[1]) %}
        {% set entry = "c[%d][%d]"|format(i, j) %}
        {% set blended = "blend(alpha, %s[%d][%d], beta, %s)"|format(sums, i, j, entry) %}
        {{ entry }} = {{ "select(%s, %s, on_diagonal)"|format(blended, entry) if j > i and written == "lower" else blended }};
    {% endfor %}
{% endfor %}
{% if written == "mirrored" %}
        var mirror = c;
    {% for i in range(size[0]) %}{% for j in range(size[1]) %}
        mirror[{{ i }}][{{ j }}] = {{ "select(c[%d][%d], c[%d][%d], on_diagonal)"|format(j, i, i, j) if i > j else "c[%d][%d]"|format(j, i) }};
    {% endfor %}{% endfor %}
{{ block.store(operands.c, "mirror", [corner[1], corner[0]], size, bounds) }}
{% endif %}
        if {{ "!on_diagonal" if written == "mirrored" else "true" }} {
{{ block.store(operands.c, "c", corner, size, bounds) }}
        }
    }
{% endmacro %}
