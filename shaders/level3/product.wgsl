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

// The row and column of a lower triangle's entry `index`, counting by rows.
fn lower_pair(index: u32) -> vec2<u32> {
    var row = u32(sqrt(2.0 * f32(index)));
    row -= u32(row * (row + 1u) / 2u > index);
    return vec2(row, index - row * (row + 1u) / 2u);
}
{% endmacro %}

{# Entry (r, c) of the block of a symmetric matrix at (i, j), given the block that is stored at (max(i, j), min(i, j)). #}
{% macro symmetric_entry(stored, r, c, i, j) -%}
select({{ stored }}[{{ c }}][{{ r }}], {{ stored }}[{{ r }}][{{ c }}], {{ i }} {{ ">=" if r >= c else ">" }} {{ j }})
{%- endmacro %}

{#
Writes α·sums + β·C to a block of C, or adds α·sums to it where the WGSL condition `continues` holds. The other arguments
are those of common/block.wgsl.
#}
{% macro finish(sums, corner, size, bounds, continues=none) %}
    if {{ "true" if written == "all" else "%s >= %s"|format(corner[0], corner[1]) }} {
        var c: array<array<real, {{ size[1] }}>, {{ size[0] }}>;
        let on_diagonal = {{ corner[0] }} == {{ corner[1] }};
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
