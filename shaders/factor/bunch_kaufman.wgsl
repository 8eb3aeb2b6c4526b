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
{% set span = 1 if n <= 8 else 4 if n <= 16 else 8 %}
{% set row_bits = [1, 2, 4, 8, 16, 32]|select("lt", n)|list|length %}
alias Rows = array<array<real, {{ [n, 1]|max }}>, {{ plan.lane_rows }}>;
alias Indices = array<i32, {{ plan.lane_rows }}>;

// A key holds a row's place above its number, so that the first place wins among equals.
const KEY_BASE = 1u << {{ row_bits }}u;
fn place_in(key: u32) -> u32 { return {{ n }}u - key / KEY_BASE; }
{{ pivoting.declare_quick_argmax(2 * row_bits) }}

// A row's number travels between lanes inside a real.
fn as_real(row: u32) -> real { return with_high_bits(0.0, high_bits(1.0) | row); }
fn row_in(carried: real) -> u32 { return high_bits(carried) % KEY_BASE; }

struct Factored {
    // For each of this lane's rows: its place, or −1 past the last row;
    place: Indices,
    // and for the place with this row's number, the row that is there and `piv`.
    occupant: Column,
    piv: Indices,
    // The numbers of positive, negative and zero eigenvalues, in a byte each.
    counts: u32,
    // The first step whose pivot is zero or not finite, or ~0.
    failed_step: u32,
    // The key of the row that the step may exchange with.
    key: u32,
    // Whether the last step opened a 2×2 block, and then the second column of L.
    is_open: bool,
    late: Column,
}

// 0, or the number of the first pivot that is zero or not finite.
fn failure(state: Factored) -> u32 { return state.failed_step + 1u; }

struct Step {
    // The place that column k goes to.
    to: u32,
    // The columns of L and of LD, with zeros in the rows that are finished, and what column k keeps.
    l: Column,
    w: Column,
    kept: Column,
}

fn find_other_row(state: ptr<function, Factored>, own: Column, k: u32) {
    let found = quick_argmax(own, Keys({% for slot in slots %}
        select(0u, SIGN_BIT + u32({{ n }} - (*state).place[{{ slot }}]) * KEY_BASE + {{ team.row(slot) }}, (*state).place[{{ slot }}] > i32(k)),{% endfor %}));
    (*state).key = select(found & ~SIGN_BIT, (*state).key, (*state).is_open);
}

// Chooses between column k, which is `own`, the `other` column, and the block of both.
fn take_pivot(state: ptr<function, Factored>, own: Column, other: Column, k: u32) -> Step {
    let closes = (*state).is_open;
    let own_row = {{ "row_in(team_entry((*state).occupant, k))" if pivots else "k" }};
    let diagonal = team_entry(own, own_row);
{% if pivots %}
    let other_row = (*state).key % KEY_BASE;
    let other_place = place_in((*state).key);
    var largest = 0u;
    {% for slot in slots %}
    largest = max(largest, select(0u, size_bits(other[{{ slot }}]), ((*state).place[{{ slot }}] >= i32(k)) & ({{ team.row(slot) }} != other_row)));
    {% endfor %}
    let other_size = with_high_bits(0.0, team_max(largest));
    let other_diagonal = team_entry(other, other_row);
    let coupling = team_entry(own, other_row);
    let keeps = !closes & (((*state).key == 0u) | keeps_diagonal(diagonal, abs(coupling), other_size));
    let opens = !closes & !keeps & needs_pair(other_diagonal, other_size);
{% else %}
    let other_row = k;
    let other_place = k;
    let other_diagonal = diagonal;
    let coupling = diagonal;
    let keeps = true;
    let opens = false;
{% endif %}
    let swaps = !keeps & !opens;
    let entries = Column({% for slot in slots %}select(own[{{ slot }}], other[{{ slot }}], swaps), {% endfor %});
    var pivot = select(diagonal, other_diagonal, swaps);
    var factors = (*state).late;
    if opens {
        let first = inverse_row(diagonal, other_diagonal, coupling);
        let second = BlockRow(first.coupling, over(diagonal, first.coupling), first.determinant, first.by);
{% for slot in slots %}
        factors[{{ slot }}] = through_block(first, own[{{ slot }}], other[{{ slot }}]);
        (*state).late[{{ slot }}] = through_block(second, other[{{ slot }}], own[{{ slot }}]);
{% endfor %}
        pivot = first.determinant;
    } else if !closes {
        let by = as_pivot(pivot);
        factors = Column({% for slot in slots %}over(entries[{{ slot }}], by), {% endfor %});
    }
    (*state).is_open = opens;
    (*state).failed_step = select(min((*state).failed_step, k), (*state).failed_step, closes | is_usable(pivot));
    (*state).counts += select(step_inertia(pivot, opens), 0u, closes);

    var step: Step;
    step.to = select(k, other_place, swaps);
    let pivot_row = as_real(select(own_row, other_row, swaps));
    let code = select(i32(step.to), ~i32(other_place), opens | closes);
{% for slot in slots %}
    {
        let row = {{ team.row(slot) }};
        (*state).occupant[{{ slot }}] = select(select((*state).occupant[{{ slot }}], as_real(own_row), row == step.to), pivot_row, row == k);
        (*state).piv[{{ slot }}] = select((*state).piv[{{ slot }}], code, row == k);
        let was = (*state).place[{{ slot }}];
        let place = {{ "select(select(was, i32(k), was == i32(step.to)), i32(step.to), was == i32(k))" if pivots else "was" }};
        (*state).place[{{ slot }}] = place;
        let is_below = (place > i32(k)) & !(opens & (row == other_row));
        step.l[{{ slot }}] = select(real(0.0), factors[{{ slot }}], is_below);
        step.w[{{ slot }}] = select(real(0.0), entries[{{ slot }}], is_below);
        step.kept[{{ slot }}] = select(entries[{{ slot }}], factors[{{ slot }}], is_below);
    }
{% endfor %}
    return step;
}

{% for first in range(0, n, span) %}
{% set window = range(first, [first + span, n]|min)|list %}
{% set later = range(first + 1, n) %}
// The step for a column k from {{ first }} to {{ window[-1] }}.
fn eliminate_from_{{ first }}(a: ptr<function, Rows>, state: ptr<function, Factored>, k: u32) {
    let own = Column({% for slot in slots %}{{ steps.at_k("(*a)[" ~ slot ~ "][%d]", window) }}, {% endfor %});
    var other = own;
    {% if pivots and later %}
    find_other_row(state, own, k);
    let other_place = place_in((*state).key);
        {% for j in later %}
   {% for slot in slots %} other[{{ slot }}] = select(other[{{ slot }}], (*a)[{{ slot }}][{{ j }}], other_place == {{ j }}u);{% endfor %}

        {% endfor %}
    {% elif pivots %}
    (*state).key = select(0u, (*state).key, (*state).is_open);
    {% endif %}
    let step = take_pivot(state, own, other, k);
    {% if later %}
    var placed = step.w;
        {% for slot in range(later[0] // plan.lanes, plan.lane_rows) if pivots %}
    placed[{{ slot }}] = team_gather(step.w, row_in((*state).occupant[{{ slot }}]));
        {% endfor %}
{{ team.publish("placed", later[0]) }}
    {% endif %}
    {% for j in later %}
    let w{{ j }} = {{ team.entry("placed", j) }};
        {% for slot in range(0 if pivots else j // plan.lanes, plan.lane_rows) %}
        {% set entry = "(*a)[%d][%d]"|format(slot, j) %}
    {{ entry }} = fma(-step.l[{{ slot }}], w{{ j }}, {{ "select(%s, own[%d], step.to == %du)"|format(entry, slot, j) if pivots else entry }});
        {% endfor %}
    {% endfor %}
    {% for j in window %}
   {% for slot in slots %} (*a)[{{ slot }}][{{ j }}] = select((*a)[{{ slot }}][{{ j }}], step.kept[{{ slot }}], k == {{ j }}u);{% endfor %}

    {% endfor %}
}
{% endfor %}

fn ldlt_factor(a: ptr<function, Rows>) -> Factored {
    var state: Factored;
    state.failed_step = ~0u;
{% for slot in slots %}
    state.place[{{ slot }}] = select(-1, i32({{ team.row(slot) }}), {{ team.row(slot) }} < {{ n }}u);
    state.occupant[{{ slot }}] = as_real(min({{ team.row(slot) }}, {{ [n - 1, 0]|max }}u));
{% endfor %}
{% call(window) steps.each(n, span) %}
        eliminate_from_{{ window[0] }}(a, &state, k);
{% endcall %}
    return state;
}
