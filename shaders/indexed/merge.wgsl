{#
One pass of a stable merge sort: every `ways` sorted runs of `params.run` items become one. An item's new position is
the number of those before it, which a search in each run finds.
#}
{% include "common/kernel.wgsl" %}
{% include "indexed/order.wgsl" %}
{% import "common/entry.wgsl" as entry %}

{% call entry.main() %}
    let position = group * {{ plan.lanes }}u + lane;
    if position >= params.items { return; }
    let item = item_at(position);
    let key = key_of(item);
    let first = position - position % ({{ ways }}u * params.run);
    let end = min(first + {{ ways }}u * params.run, params.items);
    var rank = first;
    for (var start = first; start < end; start += params.run) {
        var low = start;
        var high = min(start + params.run, end);
        while low < high {
            let middle = (low + high) / 2u;
            let other = item_at(middle);
            let other_key = key_of(other);
            if other_key < key || (other_key == key && other < item) { low = middle + 1u; } else { high = middle; }
        }
        rank += low - start;
    }
    merged_set(rank, item);
{% endcall %}
