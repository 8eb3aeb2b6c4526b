{# Pairs a tile of a with its mirror image in b, through workgroup memory, so that both are read and written by rows. #}
{% include "common/kernel.wgsl" %}
{% include "level1/mirror.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% set lines = range(0, tile, plan.lanes // tile) %}
{% set sides = [("a", "b", "corner", "size"), ("b", "a", "corner.yx", "size.yx")] %}

{% for name in ["a", "b"] if operands[name].reads %}
var<workgroup> {{ name }}_tile: array<real, {{ tile * tile }}>;
{% endfor %}

// Both a row and a column cover all banks. Padding would do that too, but two f64 tiles already fill 16 KiB.
fn in_tile(at: vec2<u32>) -> u32 { return at.x * {{ tile }}u + (at.x ^ at.y); }

{% call entry.main() %}
    let size = vec2(params.rows, params.columns);
    // Tiles follow each other along b's rows: scattered reads cost less than scattered writes.
    let down = (params.rows + {{ tile - 1 }}u) / {{ tile }}u;
    let corner = vec2(group % down, group / down) * {{ tile }}u;
{% if is_one_block %}
    if corner.x > corner.y { return; }
{% endif %}
{% for line in lines %}
    let at{{ line }} = vec2(lane / {{ tile }}u + {{ line }}u, lane % {{ tile }}u);
{% endfor %}
{% for name, _, corner, size in sides %}
    {% for line in lines %}
    let {{ name }}_place{{ line }} = min({{ corner }} + at{{ line }}, {{ size }} - 1u);
    let {{ name }}{{ line }} = {{ "%s_get(%s_place%d.x, %s_place%d.y)"|format(name, name, line, name, line) if operands[name].reads else "real()" }};
    {% endfor %}
{% endfor %}
{% for name in ["a", "b"] if operands[name].reads %}
    {% for line in lines %}
    {{ name }}_tile[in_tile(at{{ line }})] = {{ name }}{{ line }};
    {% endfor %}
{% endfor %}
    workgroupBarrier();
{% for name, other, corner, size in sides if operands[name].writes %}
    {% for line in lines %}
    if all({{ corner }} + at{{ line }} < {{ size }}) {
        let value = mirrored({{ name }}{{ line }}, {{ other }}_tile[in_tile(at{{ line }}.yx)]);
        {{ name }}_set({{ name }}_place{{ line }}.x, {{ name }}_place{{ line }}.y, value);
    }
    {% endfor %}
{% endfor %}
{% endcall %}
