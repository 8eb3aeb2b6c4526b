{#
LDLᵀ of a symmetric n×n matrix whose whole rows are in a team's registers. Rows never move: each keeps the number of the
place that the exchanges have taken it to. Columns are exchanged by selects. A 2×2 block takes two steps, each of rank
one, so that all teams run the same instructions: the first finds both columns of L, and the second makes the exchange.
#}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "factor/steps.wgsl" as steps %}
{% include "factor/block_pivot.wgsl" %}
{% include "factor/pivot_rule.wgsl" %}
{% set slots = range(plan.lane_rows)|list %}
{% set span = 1 if n <= 8 or (n <= 32 and not pivots) else 4 if n <= 32 else 8 %}
{% set span = 1 if lab|default(0) == 2 else 2 * span if lab|default(0) == 3 else span %}
alias Rows = array<array<real, {{ [n, 1]|max }}>, {{ plan.lane_rows }}>;
alias Indices = array<i32, {{ plan.lane_rows }}>;

struct Factored {
    // For each of this lane's rows: its place, or −1 past the last row;
    place: Indices,
    // and for the place with this row's number, the row that is there and `piv`.
    occupant: Column,
    piv: Indices,
    inertia: vec3<u32>,
    // 0, or the number of the first pivot that is zero or not finite.
    failed: u32,
}

// A key holds a row's place above its number, so that the first place wins among equals.
{% set row_bits = [1, 2, 4, 8, 16, 32]|select("lt", n)|list|length %}
const KEY_BASE = 1u << {{ row_bits }}u;
{{ pivoting.declare_quick_argmax(2 * row_bits) }}

fn ldlt_factor(a: ptr<function, Rows>) -> Factored {
    var state: Factored;
{% for slot in slots %}
    state.place[{{ slot }}] = select(-1, i32({{ team.row(slot) }}), {{ team.row(slot) }} < {{ n }}u);
    state.occupant[{{ slot }}] = real(min({{ team.row(slot) }}, {{ [n - 1, 0]|max }}u));
{% endfor %}
    // Whether the last step opened a 2×2 block, and then its key and the second column of L.
    var opens = false;
    var key = 0u;
    var late: Column;
{% call(window) steps.each(n, span) %}
    {% set later = range(window[0] + 1, n) %}
    {% set reached = slots if pivots else range(window[0] // plan.lanes, plan.lane_rows) %}
        let closes = opens;
        let own = Column({% for slot in slots %}{{ steps.at_k("(*a)[" ~ slot ~ "][%d]", window) }}, {% endfor %});
        var other = own;
        let own_row = {{ "u32(team_entry(state.occupant, k))" if pivots else "k" }};
        let diagonal = team_entry(own, own_row);
    {% if pivots and later %}
        let found = quick_argmax(own, Keys({% for slot in slots %}
            select(0u, u32({{ n }} - state.place[{{ slot }}]) * KEY_BASE + {{ team.row(slot) }}, state.place[{{ slot }}] > i32(k)),{% endfor %}));
        key = select(found, key, closes);
        let other_row = key % KEY_BASE;
        let other_place = {{ n }}u - key / KEY_BASE;
        {% for j in later %}
       {% for slot in slots %} other[{{ slot }}] = select(other[{{ slot }}], (*a)[{{ slot }}][{{ j }}], other_place == {{ j }}u);{% endfor %}

        {% endfor %}
        var largest = 0u;
        {% for slot in slots %}
        largest = max(largest, select(0u, size_bits(other[{{ slot }}]), state.place[{{ slot }}] >= i32(k) && {{ team.row(slot) }} != other_row));
        {% endfor %}
        let other_size = with_high_bits(0.0, team_max(largest));
        let other_diagonal = team_entry(other, other_row);
        let coupling = team_entry(own, other_row);
        let keeps = !closes && (key == 0u || keeps_diagonal(diagonal, abs(coupling), other_size));
        opens = !closes && !keeps && needs_pair(other_diagonal, other_size);
    {% else %}
        let other_row = own_row;
        let other_place = k;
        let other_diagonal = diagonal;
        let coupling = diagonal;
        let keeps = !closes;
        opens = false;
    {% endif %}
        let swaps = !keeps && !opens;
        let to = select(k, other_place, swaps);
        let pivot = select(diagonal, other_diagonal, swaps);
        var first = inverse_row(diagonal, other_diagonal, coupling);
        let divisor = select(pivot, first.determinant, opens);
        first.by = as_pivot(divisor);
        let second = BlockRow(first.coupling, over(diagonal, first.coupling), first.determinant, first.by);
        state.failed = select(state.failed, k + 1u, state.failed == 0u && !closes && !is_usable(divisor));
        state.inertia += select(step_inertia(pivot, opens), vec3(0u), closes);

        // The columns of L and of LD, with zeros in the rows that are finished, and what column k keeps.
        var l = Column();
        var w = Column();
        var kept = own;
    {% for slot in range(window[0] // plan.lanes, plan.lane_rows) %}
        state.occupant[{{ slot }}] = select(state.occupant[{{ slot }}], real(own_row), {{ team.row(slot) }} == to);
        {% if slot <= window[-1] // plan.lanes %}
        if {{ team.row(slot) }} == k {
            state.occupant[{{ slot }}] = real(select(own_row, other_row, swaps));
            state.piv[{{ slot }}] = select(i32(to), ~i32(other_place), opens || closes);
        }
        {% endif %}
    {% endfor %}
    {% for slot in reached %}
        {
            let was = state.place[{{ slot }}];
            let place = select(select(was, i32(k), was == i32(to)), i32(to), was == i32(k));
            state.place[{{ slot }}] = place;
            let entry = select(own[{{ slot }}], other[{{ slot }}], swaps);
            var factor = select(over(entry, first.by), late[{{ slot }}], closes);
            if opens {
                factor = through_block(first, entry, other[{{ slot }}]);
                late[{{ slot }}] = through_block(second, other[{{ slot }}], entry);
            }
            let is_below = place > i32(k) && !(opens && {{ team.row(slot) }} == other_row);
            l[{{ slot }}] = select(real(0.0), factor, is_below);
            w[{{ slot }}] = select(real(0.0), entry, is_below);
            kept[{{ slot }}] = select(entry, factor, is_below);
        }
    {% endfor %}
    {% if later %}
        var placed = w;
        {% for slot in range(later[0] // plan.lanes, plan.lane_rows) if pivots %}
        placed[{{ slot }}] = team_gather(w, u32(state.occupant[{{ slot }}]));
        {% endfor %}
{{ team.publish("placed", later[0]) }}
    {% endif %}
    {% for j in later %}
        let w{{ j }} = {{ team.entry("placed", j) }};
        {% for slot in reached if pivots or slot >= j // plan.lanes %}
        {% set entry = "(*a)[%d][%d]"|format(slot, j) %}
        {% set moved = "select(%s, own[%d], to == %du)"|format(entry, slot, j) if pivots else entry %}
        {% set updated = "fma(-l[%d], w%d, %s)"|format(slot, j, moved) %}
        {{ entry }} = {{ "select(%s, %s, k < %du)"|format(entry, updated, j) if j in window else updated }};
        {% endfor %}
    {% endfor %}
    {% for j in window %}
        if k == {{ j }}u { {% for slot in reached %}(*a)[{{ slot }}][{{ j }}] = kept[{{ slot }}]; {% endfor %}}
    {% endfor %}
{% endcall %}
    return state;
}
