{#
Team primitives for rows that the data picks. As in team.wgsl, every lane of the workgroup must reach each of them, and
they are the only code that knows the tier.
#}
{% import "common/team.wgsl" as team %}

{# Put this once at module scope, after `team.declare()`. #}
{% macro declare() %}
{% set holders = [plan.lanes, plan.rows]|min %}
{% set classes = [4 if holders <= 16 else 8 if holders <= 64 else 16, holders]|min %}
{% set subgroups = (holders - 1) // plan.subgroup + 1 if plan.subgroup else 1 %}
{% set spans_subgroups = plan.subgroup and plan.lanes > plan.subgroup %}
{% if spans_subgroups %}
var<workgroup> subgroup_maxima: array<array<array<vec4<u32>, {{ subgroups }}>, {{ plan.teams }}>, 2>;
var<private> maxima_turn: u32;

// The last in dictionary order of the `words` that the team's subgroups give.
fn across_subgroups(words: vec3<u32>) -> vec3<u32> {
    maxima_turn ^= 1u;
    if lane % {{ plan.subgroup }}u == 0u && lane < {{ holders }}u {
        subgroup_maxima[maxima_turn][team][lane / {{ plan.subgroup }}u] = vec4(words, 0u);
    }
    workgroupBarrier();
    var most = subgroup_maxima[maxima_turn][team][0].xyz;
    {% for index in range(1, subgroups) %}
    {
        let other = subgroup_maxima[maxima_turn][team][{{ index }}].xyz;
        let later = other > most;
        most = select(most, other, select(later.x, select(later.y, later.z, other.y == most.y), other.x == most.x));
    }
    {% endfor %}
    return most;
}
{% elif plan.tier == "workgroup" and not plan.subgroup %}
var<workgroup> lane_maxima: array<array<u32, {{ holders }}>, {{ plan.teams }}>;
var<workgroup> class_maxima: array<array<u32, {{ classes }}>, {{ plan.teams }}>;
{% endif %}

// The largest `value` in the team or, if that spans subgroups, in this lane's subgroup.
fn near_max(value: u32) -> u32 {
    var most = value;
{% if plan.subgroup or plan.tier == "subgroup" %}
    {# NVIDIA's driver 580 can make a subroutine of the built-in maximum, which leaves out lanes by a stale predicate. #}
    {% for half in [64, 32, 16, 8, 4, 2, 1] if half < [plan.lanes, plan.subgroup or plan.lanes]|min %}
    most = max(most, subgroupShuffleXor(most, {{ half }}u));
    {% endfor %}
{% elif plan.tier == "workgroup" %}
    if lane < {{ holders }}u { lane_maxima[team][lane] = most; }
    workgroupBarrier();
    if lane < {{ classes }}u {
    {% for first in range(classes, holders, classes) %}
        most = max(most, lane_maxima[team][min(lane + {{ first }}u, {{ holders - 1 }}u)]);
    {% endfor %}
        class_maxima[team][lane] = most;
    }
    workgroupBarrier();
    {% for index in range(classes) %}
    most = max(most, class_maxima[team][{{ index }}]);
    {% endfor %}
{% endif %}
    return most;
}

// The largest `value` in the team, on every lane. A lane that holds no row must give 0.
fn team_max(value: u32) -> u32 {
    return {{ "across_subgroups(vec3(0u, 0u, near_max(value))).z" if spans_subgroups else "near_max(value)" }};
}

// The smallest `code` in the team that is not 0, or else 0.
fn team_first(code: u32) -> u32 {
    return 0u - team_max(0u - code);
}

alias Keys = array<u32, {{ plan.lane_rows }}>;

// The largest key among the rows of greatest magnitude, where NaN is the greatest. Rows whose key is 0 take no part.
fn team_argmax(values: Column, keys: Keys) -> u32 {
    var left = keys;
    var most = vec3(0u);
{% for word, mask, part in [["high_bits", "~SIGN_BIT", "x"], ["low_bits", "~0u", "y"]][:2 if real == "f64" else 1] %}
    {
        var mine = 0u;
    {% for slot in range(plan.lane_rows) %}
        let word{{ slot }} = select(0u, {{ word }}(values[{{ slot }}]) & {{ mask }}, left[{{ slot }}] != 0u);
        mine = max(mine, word{{ slot }});
    {% endfor %}
        most.{{ part }} = near_max(mine);
    {% for slot in range(plan.lane_rows) %}
        left[{{ slot }}] = select(0u, left[{{ slot }}], word{{ slot }} == most.{{ part }});
    {% endfor %}
    }
{% endfor %}
    var key = 0u;
{% for slot in range(plan.lane_rows) %}
    key = max(key, left[{{ slot }}]);
{% endfor %}
    most.z = near_max(key);
    return {{ "across_subgroups(most)" if spans_subgroups else "most" }}.z;
}

// Row `i` of a column, where the whole team asks for the same row.
fn team_entry(column: Column, i: u32) -> real {
    var own = column[0];
{% for slot in range(1, plan.lane_rows) %}
    own = select(own, column[{{ slot }}], i >= {{ slot * plan.lanes }}u);
{% endfor %}
    return team_broadcast(own, i % {{ plan.lanes }}u);
}

// Row `i` of a column. Each lane may ask for another row, which must exist.
fn team_gather(column: Column, i: u32) -> real {
{{ team.publish("column") }}
{% if plan.tier == "workgroup" %}
    return exchange[turn][team][i];
{% else %}
    var found = real(0.0);
    {% for slot in range(plan.lane_rows) %}
    {% set own = "column[%d]"|format(slot) %}
    found = select(found, {{ from_lane(own, "i") }}, i / {{ plan.lanes }}u == {{ slot }}u);
    {% endfor %}
    return found;
{% endif %}
}
{% endmacro %}

{#
Declares `quick_argmax`, which is `team_argmax` for keys of `key_bits` bits and a sign bit, which is set in the rows that
take part. Within a subgroup the keys take the place of the values' last bits, so one reduction is enough unless another
row comes that close to the greatest.
#}
{% macro declare_quick_argmax(key_bits) %}
{% set exact %}team_argmax(values, Keys({% for slot in range(plan.lane_rows) %}select(0u, keys[{{ slot }}], keys[{{ slot }}] >= SIGN_BIT), {% endfor %})){% endset %}
fn quick_argmax(values: Column, keys: Keys) -> u32 {
{% if plan.lanes <= plan.subgroup %}
    const KEY_MASK = (1u << {{ key_bits }}u) - 1u;
    var mine = 0u;
    {% for slot in range(plan.lane_rows) %}
    let word{{ slot }} = (high_bits(values[{{ slot }}]) & ~(SIGN_BIT | KEY_MASK)) | keys[{{ slot }}];
    mine = max(mine, word{{ slot }});
    {% endfor %}
    let most = near_max(mine);
    var key = most & (SIGN_BIT | KEY_MASK);
    let least = most & ~KEY_MASK;
    if subgroupAny({% for slot in range(plan.lane_rows) %}{{ "" if loop.first else " | " }}((word{{ slot }} >= least) & (word{{ slot }} != most)){% endfor %}) {
        key = {{ exact }};
    }
    return key;
{% else %}
    return {{ exact }};
{% endif %}
}
{% endmacro %}

{% macro from_lane(value, row) %}
{{- "subgroupShuffle(%s, first_in_subgroup + %s %% %du)"|format(value, row, plan.lanes) if plan.tier == "subgroup" else value -}}
{% endmacro %}

{# Entry j in whichever of this lane's `slots` row `row` would have. #}
{% macro pick(rows, row, j, slots) %}
{%- for slot in slots[1:] %}select({% endfor -%}
{{ rows }}[{{ slots[0] }}][{{ j }}]
{%- for slot in slots[1:] %}, {{ rows }}[{{ slot }}][{{ j }}], {{ row }} >= {{ slot * plan.lanes }}u){% endfor -%}
{% endmacro %}

{#
Offers the entries `indices` of the row `row`, which lies in one of `slots`, to `offered`. The indices are below
`plan.rows`. An entry's offer stands until the next primitive, or until the entry changes.
#}
{% macro offer(rows, row, indices, slots) %}
{% call offering(row) %}
    {% for j in indices %}
{{ put(rows, row, j, slots) }}
    {% endfor %}
{% endcall %}
{% endmacro %}

{# As `offer`, with a body that `put`s the entries. #}
{% macro offering(row) %}
{% if plan.tier == "workgroup" %}
    turn ^= 1u;
    if lane == {{ row }} % {{ plan.lanes }}u {
{{ caller() }}
    }
    workgroupBarrier();
{% endif %}
{% endmacro %}

{% macro put(rows, row, j, slots) %}
{% if plan.tier == "workgroup" %}
    exchange[turn][team][{{ j }}] = {{ pick(rows, row, j, slots) }};
{% endif %}
{% endmacro %}

{# Entry j of the offered row, on every lane. #}
{% macro offered(rows, row, j, slots) %}
{{- "exchange[turn][team][%d]"|format(j) if plan.tier == "workgroup" else from_lane(pick(rows, row, j, slots), row) -}}
{% endmacro %}
