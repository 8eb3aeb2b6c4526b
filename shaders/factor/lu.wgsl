{#
Gaussian elimination with partial pivoting, for `height` rows of n entries in a team's registers. Rows never move: each
keeps the number of the place that the exchanges have taken it to. With `job == "invert"` it is Gauss–Jordan elimination.
With `one_column`, a right-hand side is carried along.

Every `span` steps share their text, in a loop that rotates their columns: each step moves them down one register and
puts its own column last. Column k is then always first, and all are back in order at the end.
#}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "factor/steps.wgsl" as steps %}
{% set slots = range(plan.lane_rows)|list %}
{% set carries = one_column|default(false) %}
{% set inverts = job == "invert" %}
alias Rows = array<array<real, {{ [n, 1]|max }}>, {{ plan.lane_rows }}>;
alias Indices = array<i32, {{ plan.lane_rows }}>;

// A row's key holds its place above its number, so that the first place wins among equals. Once the row has been a pivot,
// its key loses the sign bit, and the number of that step takes the place of its own.
{% set row_bits = [1, 2, 4, 8, 16, 32, 64, 128, 256, 512]|select("lt", plan.rows)|list|length %}
const ROW_BITS = {{ row_bits }}u;
const ROW_MASK = (1u << ROW_BITS) - 1u;
fn key_of(place: u32, row: u32) -> u32 { return SIGN_BIT | ((ROW_MASK - place) << ROW_BITS) | row; }
fn place_in(key: u32) -> u32 { return ~(key >> ROW_BITS) & ROW_MASK; }
{{ pivoting.declare_quick_argmax(2 * row_bits) }}

struct Elimination {
    // For each of this lane's rows: its key; its last place, or −1 past the last row; its pivot;
    keys: Keys,
    place: Indices,
    pivot: Column,
    // and the key of the pivot row of the step that has this row's number.
    chosen: Keys,
    // The first step whose pivot is zero or not finite, or ~0.
    failed_step: u32,
{% if job == "determinant" %}
    determinant: Determinant,
{% endif %}
{% if carries %}
    carried: Column,
{% endif %}
}

// For each of a lane's rows: the multiple of the pivot row that it loses, and what takes the place of its entry.
struct Multiples {
    lost: Column,
    kept: Column,
}

// Notes that the row of `key` is the pivot row of step k.
fn take_pivot(state: ptr<function, Elimination>, column: Column, k: u32, key: u32, pivot: real{{ ", known: real" if carries else "" }}) -> Multiples {
    var multiples: Multiples;
    let by = as_pivot(pivot);
    (*state).failed_step = select(min((*state).failed_step, k), (*state).failed_step, is_usable(pivot));
{% if job == "determinant" %}
    (*state).determinant = times_pivot((*state).determinant, pivot, place_in(key) != k);
{% endif %}
{% for slot in slots %}
    {
        let own = (*state).keys[{{ slot }}];
        let owns = own == key;
    {% if not inverts %}
        // The row in place k goes to the pivot's place. An inverse has no use for the order of equals.
        let moved = select(own, (key & ~ROW_MASK) | {{ team.row(slot) }}, own >= key_of(k, 0u));
    {% endif %}
        (*state).keys[{{ slot }}] = select({{ "own" if inverts else "moved" }}, (key & (ROW_MASK << ROW_BITS)) | k, owns);
        (*state).pivot[{{ slot }}] = select((*state).pivot[{{ slot }}], pivot, owns);
        let reduced = {{ "!owns" if inverts else "(own >= SIGN_BIT) & !owns" }};
        let l = select(real(0.0), over(column[{{ slot }}], by), reduced);
        multiples.lost[{{ slot }}] = l;
        multiples.kept[{{ slot }}] = select({{ "real(1.0), -l" if inverts else "column[%d], l"|format(slot) }}, reduced);
    {% if carries %}
        (*state).carried[{{ slot }}] = select((*state).carried[{{ slot }}], fma(-l, known, (*state).carried[{{ slot }}]), reduced);
    {% endif %}
    }
{% endfor %}
    return multiples;
}

{% if plan.tier == "workgroup" %}
{% call(j) steps.declare_tails("offer_from", [["owner", "u32"]], 0, n) %}
{{ pivoting.put("(*a)", "owner", j, slots) }}
{% endcall %}
{% endif %}

{% call(j) steps.declare_tails("reduce_from", [["owner", "u32"], ["l", "Column"]], 0, n) %}
    let u = {{ pivoting.offered("(*a)", "owner", j, slots) }};
    {% for slot in slots %}
    (*a)[{{ slot }}][{{ j }}] = fma(-l[{{ slot }}], u, (*a)[{{ slot }}][{{ j }}]);
    {% endfor %}
{% endcall %}

{% for first in range(0, n, span) %}
{% set last = [first + span, n]|min - 1 %}
// The step for a column k from {{ first }} to {{ last }}, which is in register {{ first }}.
fn eliminate_from_{{ first }}(a: ptr<function, Rows>, state: ptr<function, Elimination>, k: u32) {
    let column = Column({% for slot in slots %}(*a)[{{ slot }}][{{ first }}], {% endfor %});
    let key = {{ "quick_argmax(column, (*state).keys)" if pivots else "key_of(k, k)" }};
    let owner = key & ROW_MASK;
    {% if carries %}
    let known = team_entry((*state).carried, owner);
    {% endif %}
{% call pivoting.offering("owner") %}
        offer_from_{{ 0 if inverts else first }}(a, owner);
{% endcall %}
    let multiples = take_pivot(state, column, k, key, {{ pivoting.offered("(*a)", "owner", first, slots) }}{{ ", known" if carries else "" }});
    {% for slot in range(first // plan.lanes, last // plan.lanes + 1) %}
    (*state).chosen[{{ slot }}] = select((*state).chosen[{{ slot }}], key, {{ team.row(slot) }} == k);
    {% endfor %}
    {% if inverts %}
    reduce_from_0(a, owner, multiples.lost);
    {% endif %}
    {% for j in range(first + 1, last + 1) %}
        {% set u, is_to_come = pivoting.offered("(*a)", "owner", j, slots), "k <= %du"|format(last - (j - first)) %}
        {% if not inverts and real == "f64" and plan.tier == "subgroup" %}
    {# Shuffles bound the speed here, so a finished column takes none. #}
    var u{{ j }} = real(0.0);
    if {{ is_to_come }} { u{{ j }} = {{ u }}; }
        {% elif not inverts %}
    let u{{ j }} = select(real(0.0), {{ u }}, {{ is_to_come }});
        {% endif %}
        {% for slot in slots %}
        {% set entry = "(*a)[%d][%d]"|format(slot, j) %}
    (*a)[{{ slot }}][{{ j - 1 }}] = {{ entry if inverts else "fma(-multiples.lost[%d], u%d, %s)"|format(slot, j, entry) }};
        {% endfor %}
    {% endfor %}
    {% for slot in slots %}
    (*a)[{{ slot }}][{{ last }}] = multiples.kept[{{ slot }}];
    {% endfor %}
    {% if not inverts %}
    reduce_from_{{ last + 1 }}(a, owner, multiples.lost);
    {% endif %}
}
{% endfor %}

// 0, or the number of the first pivot that is zero or not finite.
fn failure(state: Elimination) -> u32 { return state.failed_step + 1u; }

fn eliminate(a: ptr<function, Rows>, height: u32{{ ", carried: Column" if carries else "" }}) -> Elimination {
    var state: Elimination;
    state.failed_step = ~0u;
{% for slot in slots %}
    state.keys[{{ slot }}] = select(0u, key_of({{ team.row(slot) }}, {{ team.row(slot) }}), {{ team.row(slot) }} < height);
{% endfor %}
{% if job == "determinant" %}
    state.determinant = EMPTY_PRODUCT;
{% endif %}
{% if carries %}
    state.carried = carried;
{% endif %}
{% call(window) steps.each(n, span) %}
        eliminate_from_{{ window[0] }}(a, &state, k);
{% endcall %}
{% for slot in slots %}
    {
        let key = state.keys[{{ slot }}];
        let place = {{ "select(key & ROW_MASK, place_in(key), key >= SIGN_BIT)" if job == "panel" else "key & ROW_MASK" }};
        state.place[{{ slot }}] = select(-1, i32(place), {{ team.row(slot) }} < height);
    }
{% endfor %}
    return state;
}
