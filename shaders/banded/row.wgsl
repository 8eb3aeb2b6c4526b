{% import "workspace/steps.wgsl" as steps %}

{# Adds row `i` of block `k` of the operand `o`, times a vector whose entries are the WGSL expression `x` of `j`, to `sum`. #}
{% macro add_product(o, x) %}
{% call steps.in_order(d // o.width) %}
        let run = {{ o.name }}_load(k, i, l * {{ o.width }}u);
    {% for e in range(o.width) %}
        { let j = l * {{ o.width }}u + {{ e }}u; sum = fma(run[{{ e }}], {{ x }}, sum); }
    {% endfor %}
{% endcall %}
{% endmacro %}
