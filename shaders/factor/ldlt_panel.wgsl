{#
The steps of a large LDLᵀ factorization from `params.first` to `params.end`, and one more where a 2×2 block needs it.
The matrix stays in memory, and the update of its rest is left to a product: `l` and `w` receive these columns of L and of LD.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{{ team.declare() }}
{{ pivoting.declare() }}
{% include "factor/pivot.wgsl" %}
{% include "factor/block_pivot.wgsl" %}
{% include "factor/pivot_rule.wgsl" %}
{% set slots = range(plan.lane_rows)|list %}
const N = {{ n }}u;
const LAST = {{ [n - 1, 0]|max }}u;

{% macro each_row() %}for (var i = lane; i < N; i += {{ plan.lanes }}u){% endmacro %}

// Entry (i, j) of what is left before step k.
fn remaining(i: u32, j: u32, k: u32) -> real {
    var value = a_get(max(i, j), min(i, j));
    for (var p = 0u; p < k - params.first; p++) { value = fma(-l_get(max(i, j), p), w_get(min(i, j), p), value); }
    return value;
}

struct Largest {
    row: u32,
    size: real,
    diagonal: real,
}

// The first of the largest off-diagonal entries in column j of what is left before step k.
fn search(j: u32, k: u32) -> Largest {
    var column: Column;
    var keys: Keys;
{% for slot in slots %}
    if {{ team.row(slot) }} >= k && {{ team.row(slot) }} < N {
        column[{{ slot }}] = abs(remaining({{ team.row(slot) }}, j, k));
        keys[{{ slot }}] = select(N - {{ team.row(slot) }}, 0u, {{ team.row(slot) }} == j);
    }
{% endfor %}
    let key = team_argmax(column, keys);
    let row = min(N - key, LAST);
    return Largest(row, select(real(0.0), team_gather(column, row), key != 0u), team_gather(column, j));
}

// The row that a step brings in, and whether it makes a 2×2 block.
struct Choice {
    row: u32,
    paired: bool,
}

fn choose(k: u32) -> Choice {
{% if pivots %}
    let own = search(k, k);
    let other = search(own.row, k);
    if keeps_diagonal(own.diagonal, own.size, other.size) { return Choice(k, false); }
    return Choice(own.row, needs_pair(other.diagonal, other.size));
{% else %}
    return Choice(k, false);
{% endif %}
}

{% macro swap(name, one, other) %}{ let held = {{ name }}_get({{ one }}); {{ name }}_set({{ one }}, {{ name }}_get({{ other }})); {{ name }}_set({{ other }}, held); }{% endmacro %}

// Exchanges rows and columns p and r, with p < r, in the lower triangle.
fn exchange_rows(p: u32, r: u32) {
    {{ each_row() }} {
        let other = select(i, r, i == p);
        if i != r {{ swap("a", "max(i, p), min(i, p)", "max(other, r), min(other, r)") }}
{% for name in ["l", "w"] %}
        if i < {{ pending }}u {{ swap(name, "p, i", "r, i") }}
{% endfor %}
    }
}

{% call entry.main() %}
    var failed = 0u;
    // The numbers of positive, negative and zero eigenvalues.
    var inertia = vec3(0u);
    // Whether step k is the second of a 2×2 block, and so already done.
    var idle = false;
    let first = params.first;
    let end = params.end;
    if first > 0u {
        failed = u32(info_get());
        inertia = vec3(inertia_get(0u), inertia_get(1u), inertia_get(2u));
    }
    for (var k = 0u; k < first; k++) { idle = !idle && piv_get(k) < 0; }
    {{ each_row() }} {
        for (var p = 0u; p < {{ pending }}u; p++) { l_set(i, p, 0.0); w_set(i, p, 0.0); }
    }
    storageBarrier();
    for (var k = first; k < end; k++) {
        let choice = choose(k);
        let paired = choice.paired && !idle;
        let last = k + u32(paired);
{% if pivots %}
        storageBarrier();
        if !idle && choice.row != last { exchange_rows(last, choice.row); }
        storageBarrier();
{% endif %}
        {{ each_row() }} {
            for (var j = k; !idle && j <= min(last, i); j++) { a_set(i, j, remaining(i, j, k)); }
        }
        storageBarrier();
        let pivot = a_get(k, k);
        let by = as_pivot(pivot);
        var rows: array<BlockRow, 2>;
        if paired { rows = array(block_row(k, last), block_row(last, k)); }
        var factors: array<vec2<real>, {{ plan.lane_rows }}>;
{% for slot in slots %}
        if !idle && {{ team.row(slot) }} > last && {{ team.row(slot) }} < N {
            let i = {{ team.row(slot) }};
            let w = vec2(a_get(i, k), a_get(i, last));
            var l = vec2(over(w.x, by), 0.0);
            if paired { l = vec2(through_block(rows[0], w.x, w.y), through_block(rows[1], w.y, w.x)); }
            factors[{{ slot }}] = l;
            for (var j = k; j <= last; j++) {
                l_set(i, j - first, l[j - k]);
                w_set(i, j - first, w[j - k]);
            }
        }
{% endfor %}
        storageBarrier();
{% for slot in slots %}
        if !idle && {{ team.row(slot) }} > last && {{ team.row(slot) }} < N {
            a_set({{ team.row(slot) }}, k, factors[{{ slot }}].x);
            if paired { a_set({{ team.row(slot) }}, last, factors[{{ slot }}].y); }
        }
{% endfor %}
        if !idle {
            if !is_usable(select(pivot, rows[0].determinant, paired)) { failed = earlier(failed, k + 1u); }
            inertia += unpack_inertia(step_inertia(pivot, paired));
            if lane == 0u {
                let code = select(i32(choice.row), ~i32(choice.row), paired);
                piv_set(k, code);
                piv_set(last, code);
            }
        }
        idle = paired;
        storageBarrier();
    }
    if lane == 0u {
        // A block that crosses the end has finished column `end`, which the product must leave alone.
        for (var p = 0u; idle && p < {{ pending }}u; p++) { w_set(end, p, 0.0); }
        info_set(i32(failed));
        for (var kind = 0u; kind < 3u; kind++) { inertia_set(kind, inertia[kind]); }
    }
{% endcall %}
