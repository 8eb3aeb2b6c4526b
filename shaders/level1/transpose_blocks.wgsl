{#
Pairs a tile of a with its mirror image in b. Each lane turns one block over in its registers. Lanes stand in patches of
4×8, so that neighbours cover whole sectors of memory along the rows of both.
#}
{% include "common/kernel.wgsl" %}
{% include "level1/mirror.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% set bounds = ["params.rows", "params.columns"] %}
{% set sides = [("a", "b", ["at.x", "at.y"], bounds), ("b", "a", ["at.y", "at.x"], bounds|reverse|list)] %}

{% call entry.main() %}
    let across = (params.columns + {{ tile - 1 }}u) / {{ tile }}u;
{% if lab % 100 == 13 %}
    let place = vec2(lane % 8u + 8u * (lane / 32u % 2u), lane / 8u % 4u + 4u * (lane / 64u));
{% else %}
    let place = vec2(lane / 8u % 4u + 4u * (lane / 64u), lane % 8u + 8u * (lane / 32u % 2u));
{% endif %}
{% if order > 1 %}
    const BAND = {{ 4 ** (order - 1) }}u;
    let at = vec2(group / (BAND * across) * BAND + group % BAND, group / BAND % across) * {{ tile }}u + {{ side }}u * place;
{% elif order == 1 %}
    let down = (params.rows + {{ tile - 1 }}u) / {{ tile }}u;
    let at = vec2(group % down, group / down) * {{ tile }}u + {{ side }}u * place;
{% else %}
    let at = vec2(group / across, group % across) * {{ tile }}u + {{ side }}u * place;
{% endif %}
{% if is_one_block %}
    if at.x > at.y { return; }
{% endif %}
{% for name, _, corner, bounds in sides %}
    var {{ name }}: array<array<real, {{ side }}>, {{ side }}>;
{{ block.load(operands[name], name, corner, [side, side], bounds) if operands[name].reads else "" }}
{% endfor %}
{% for name, other, corner, bounds in sides if operands[name].writes %}
    var new_{{ name }} = {{ name }};
    {% for r in range(side) %}{% for c in range(side) %}
    new_{{ name }}[{{ r }}][{{ c }}] = mirrored({{ name }}[{{ r }}][{{ c }}], {{ other }}[{{ c }}][{{ r }}]);
    {% endfor %}{% endfor %}
{{ block.store(operands[name], "new_" ~ name, corner, [side, side], bounds) }}
{% endfor %}
{% endcall %}
