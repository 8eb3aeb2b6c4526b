{#
One square tile of a large product with k = 1, or with `terms` = 2 of that product plus its transpose. Neighbouring lanes
take neighbouring runs of C, whatever their width, and each loads all its runs before it stores any.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{{ product.declare() }}
{% set width, by_columns = [operands.c.width, operands.c.unit == 0] %}
{% set size = [width, 1] if by_columns else [1, width] %}
{% set across = tile // width %}
{% set lines = range(0, tile, plan.lanes // across) %}
{% set bounds = ["params.m", "params.n"] %}

alias Run = array<array<real, {{ size[1] }}>, {{ size[0] }}>;

fn is_used(at: vec2<u32>) -> bool {
    return {{ "true" if written == "all" else "at.x + %du >= at.y"|format(size[0] - 1) }};
}

fn updated(old: Run, at: vec2<u32>) -> Run {
    var c = old;
{% for r in range(size[0]) %}{% for s in range(size[1]) %}
    {
        let i = min(at.x + {{ r }}u, params.m - 1u);
        let j = min(at.y + {{ s }}u, params.n - 1u);
        let term = a_get(i, 0u) * b_get(0u, j);
        let blended = blend(alpha_get(), {{ "term" if terms == 1 else "fma(a_get(j, 0u), b_get(0u, i), term)" }}, beta_get(), c[{{ r }}][{{ s }}]);
        c[{{ r }}][{{ s }}] = select(c[{{ r }}][{{ s }}], blended, {{ "true" if written == "all" else "i >= j" }});
    }
{% endfor %}{% endfor %}
    return c;
}

{% call entry.main() %}
    // Tiles follow each other as C's entries do.
    let tiles = (vec2(params.m, params.n) + {{ tile - 1 }}u) / {{ tile }}u;
{% if written == "all" %}
    let corner = {{ "vec2(group % tiles.x, group / tiles.x)" if by_columns else "vec2(group / tiles.y, group % tiles.y)" }};
{% else %}
    let corner = {{ "tiles - 1u - lower_pair(group).yx" if by_columns else "lower_pair(group)" }};
{% endif %}
{% for line in lines %}
    let at{{ line }} = corner * {{ tile }}u + vec2(lane / {{ across }}u + {{ line }}u, lane % {{ across }}u * {{ width }}u){{ ".yx" if by_columns else "" }};
    var c{{ line }} = Run();
    {% if operands.c.reads %}
{{ block.load(operands.c, "c%d"|format(line), ["at%d.x"|format(line), "at%d.y"|format(line)], size, bounds) }}
    {% endif %}
{% endfor %}
{% for line in lines %}
    c{{ line }} = updated(c{{ line }}, at{{ line }});
{% endfor %}
{% for line in lines %}
    if is_used(at{{ line }}) {
{{ block.store(operands.c, "c%d"|format(line), ["at%d.x"|format(line), "at%d.y"|format(line)], size, bounds) }}
    }
{% endfor %}
{% endcall %}
