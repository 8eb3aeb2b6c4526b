{#
What laswp.wgsl does, for an `m`×`n` matrix that fits a team's registers. The exchanges become one permutation, so each
entry moves once, and all the loads are in flight together.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% include "factor/pivot.wgsl" %}
{% set a = operands.a %}
{% set by_columns = a.unit == 0 %}
{% set runs = (m if by_columns else n) // a.width %}
{% set items = m * n // a.width %}
{% set firsts = range(0, m, plan.lanes) %}

// The row that ends up in each place. An odd length puts neighbouring teams in different banks.
var<workgroup> sources: array<array<u32, {{ m // 2 * 2 + 1 }}>, {{ plan.teams }}>;

// The row and column where a run starts, counting in the order of the addresses.
fn corner(item: u32) -> vec2<u32> {
    return vec2(item / {{ runs }}u, item % {{ runs }}u * {{ a.width }}u){{ ".yx" if by_columns else "" }};
}

fn gather(at: vec2<u32>) -> array<{{ a.scalar }}, {{ a.width }}> {
{% if by_columns %}
    return array({% for e in range(a.width) %}a_get(sources[team][at.x + {{ e }}u], at.y), {% endfor %});
{% else %}
    return a_load(sources[team][at.x], at.y);
{% endif %}
}

{% call entry.main() %}
    var valid = true;
    var source = array({% for first in firsts %}lane + {{ first }}u, {% endfor %});
    for (var done = params.start; done < params.end; done++) {
        let k = {{ "done" if descending else "params.end - 1u - (done - params.start)" }};
        let other = piv_get(k);
        valid &= other < {{ m }}u;
{% for _ in firsts %}
        {% set own = "source[%d]"|format(loop.index0) %}
        {{ own }} = select(select({{ own }}, k, {{ own }} == other), other, {{ own }} == k);
{% endfor %}
    }
{% for first in firsts %}
    if lane + {{ first }}u < {{ m }}u { sources[team][lane + {{ first }}u] = min(source[{{ loop.index0 }}], {{ m - 1 }}u); }
{% endfor %}
    workgroupBarrier();
{% for first in range(0, items, plan.lanes) %}
    let at{{ first }} = corner(min(lane + {{ first }}u, {{ items - 1 }}u));
    let run{{ first }} = gather(at{{ first }});
{% endfor %}
    storageBarrier();
{% for first in range(0, items, plan.lanes) %}
    if valid && lane + {{ first }}u < {{ items }}u {
        a_store(at{{ first }}.x, at{{ first }}.y, {% for e in range(a.width) %}run{{ first }}[{{ e }}], {% endfor %});
    }
{% endfor %}
{% if "info" in operands %}
    if lane == 0u { info_set(select(BAD_INDEX, 0, valid)); }
{% endif %}
{% endcall %}
