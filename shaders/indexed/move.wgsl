{#
Moves matrices between `packed` and the slots of a pool that `indices` name: `direction` is gather, scatter or
accumulate. A lane takes `run` neighbouring entries. Only the window of slots from `params.first` is bound.
#}
{% include "common/kernel.wgsl" %}
{% include "indexed/order.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "level3/product.wgsl" as product %}
{{ product.declare() }}
alias Run = array<real, {{ run }}>;

{% for name in ["pool", "packed"] %}
{% set o = operands[name] %}
fn read_{{ name }}(slot: u32, i: u32, j: u32) -> Run {
    var entries: Run;
    {% for at in range(0, run, o.width) %}
    { let part = {{ name }}_load(slot, i, j + {{ at }}u);{% for e in range(o.width) %} entries[{{ at + e }}] = part[{{ e }}];{% endfor %} }
    {% endfor %}
    return entries;
}

    {% if o.writes %}
fn write_{{ name }}(slot: u32, i: u32, j: u32, entries: Run) {
        {% for at in range(0, run, o.width) %}
    {{ name }}_store(slot, i, j + {{ at }}u, {% for e in range(o.width) %}entries[{{ at + e }}], {% endfor %});
        {% endfor %}
}
    {% endif %}
{% endfor %}

{% call entry.main() %}
    let start = (group * {{ plan.lanes }}u + lane) * {{ run }}u;
    let position = start / (params.rows * params.columns);
    let i = start / params.columns % params.rows;
    let j = start % params.columns;
    if position >= params.items || info_get() != 0 { return; }
    let key = key_of(item_at(position));
    let slot = key - params.first;
    if key < params.first || slot >= params.slots { return; }
{% if direction == "gather" %}
    write_packed(position, i, j, read_pool(slot, i, j));
{% elif direction == "scatter" %}
    let beta = beta_get();
    var old = Run();
    if beta != 0.0 { old = read_pool(slot, i, j); }
    let terms = read_packed(position, i, j);
    write_pool(slot, i, j, Run({% for e in range(run) %}blend(1.0, terms[{{ e }}], beta, old[{{ e }}]), {% endfor %}));
{% else %}
    // The first item with a key adds all that have it.
    if position > 0u && key_of(item_at(position - 1u)) == key { return; }
    var sums = read_pool(slot, i, j);
    for (var next = position; next < params.items; next++) {
        let item = item_at(next);
        if key_of(item) != key { break; }
        let terms = read_packed(item / params.spread, i, j + item % params.spread);
        {% for e in range(run) %}sums[{{ e }}] += terms[{{ e }}]; {% endfor %}
    }
    write_pool(slot, i, j, sums);
{% endif %}
{% endcall %}
