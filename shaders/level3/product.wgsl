{# What the gemm kernels share. Both add the products in the order of k, so they give the same bytes. #}
{% import "common/block.wgsl" as block %}

{% macro declare() %}
fn blend(alpha: real, product: real, beta: real, old: real) -> real {
    let kept = select(beta * old, real(0.0), beta == 0.0);
    return select(fma(alpha, product, kept), kept, alpha == 0.0);
}
{% endmacro %}

{# Writes α·sums + β·C to a block of C. The arguments are those of common/block.wgsl. #}
{% macro finish(sums, corner, size, bounds) %}
    {
        var c: array<array<real, {{ size[1] }}>, {{ size[0] }}>;
{% if operands.c.reads %}
{{ block.load(operands.c, "c", corner, size, bounds) }}
{% endif %}
        let alpha = alpha_get();
        let beta = beta_get();
{% for i in range(size[0]) %}
    {% for j in range(size[1]) %}
        c[{{ i }}][{{ j }}] = blend(alpha, {{ sums }}[{{ i }}][{{ j }}], beta, c[{{ i }}][{{ j }}]);
    {% endfor %}
{% endfor %}
{{ block.store(operands.c, "c", corner, size, bounds) }}
    }
{% endmacro %}
