{#
Gaussian elimination with partial pivoting, for `height` rows of n entries in a team's registers. Rows never move: each
keeps the number of the place that the exchanges have taken it to. With `job == "invert"` it is Gauss–Jordan elimination.
#}
{% import "common/team.wgsl" as team %}
{% import "common/pivoting.wgsl" as pivoting %}
{% import "factor/steps.wgsl" as steps %}
{% set slots = range(plan.lane_rows)|list %}
{% set inverts = job == "invert" %}
alias Rows = array<array<real, {{ [n, 1]|max }}>, {{ plan.lane_rows }}>;
alias Indices = array<i32, {{ plan.lane_rows }}>;

// A row's key holds its place above its number, so that the first place wins among equals.
const ROW_BITS = 10u;
const ROW_MASK = (1u << ROW_BITS) - 1u;
fn key_of(place: i32, row: u32) -> u32 { return ((ROW_MASK - u32(place)) << ROW_BITS) | row; }
fn place_in(key: u32) -> i32 { return i32(ROW_MASK - (key >> ROW_BITS)); }

struct Elimination {
    // For each of this lane's rows: its place, or −1 past the last row; its pivot;
    place: Indices,
    pivot: Column,
    // and the key of the pivot row of the step that has this row's number.
    chosen: Keys,
    // 0, or the number of the first pivot that is zero or not finite.
    failed: u32,
{% if job == "determinant" %}
    determinant: Determinant,
{% endif %}
}

fn eliminate(a: ptr<function, Rows>, height: u32) -> Elimination {
    var state: Elimination;
    // 0 for the rows that have been pivots, or do not exist.
    var keys: Keys;
    var before_failure = ~0u;
{% for slot in slots %}
    keys[{{ slot }}] = select(0u, key_of(i32({{ team.row(slot) }}), {{ team.row(slot) }}), {{ team.row(slot) }} < height);
    state.place[{{ slot }}] = -1;
{% endfor %}
{% if job == "determinant" %}
    state.determinant = EMPTY_PRODUCT;
{% endif %}
{% set profile = (lab|default(0)) // 100 % 10 %}
{% call(window) steps.each(n if profile != 2 else 0, span) %}
    {% set columns = range(0 if inverts else window[0], n) %}
        let column = Column({% for slot in slots %}(*a)[{{ slot }}][{{ window[0] }}], {% endfor %});
        let key = {{ "team_argmax(column, keys)" if pivots and profile != 1 else "key_of(i32(k), k)" }};
        let owner = key & ROW_MASK;
{{ pivoting.offer("(*a)", "owner", columns, slots) }}
        let pivot = {{ pivoting.offered("(*a)", "owner", window[0], slots) }};
        let by = as_pivot(pivot);
        before_failure = select(min(before_failure, k), before_failure, is_usable(pivot));
    {% if job == "determinant" %}
        state.determinant = times_pivot(state.determinant, pivot, place_in(key) != i32(k));
    {% endif %}
    {% for slot in slots %}
        let owns{{ slot }} = keys[{{ slot }}] == key;
        // The row in place k goes to the pivot's place.
        let moved{{ slot }} = select(keys[{{ slot }}], (key & ~ROW_MASK) | {{ team.row(slot) }}, keys[{{ slot }}] >= key_of(i32(k), 0u));
        keys[{{ slot }}] = select(moved{{ slot }}, 0u, owns{{ slot }});
        state.place[{{ slot }}] = select(state.place[{{ slot }}], i32(k), owns{{ slot }});
        state.pivot[{{ slot }}] = select(state.pivot[{{ slot }}], pivot, owns{{ slot }});
        {% if window[0] // plan.lanes <= slot and slot <= window[-1] // plan.lanes %}
        state.chosen[{{ slot }}] = select(state.chosen[{{ slot }}], key, {{ team.row(slot) }} == k);
        {% endif %}
        let reduced{{ slot }} = {{ "!owns%d"|format(slot) if inverts else "keys[%d] != 0u"|format(slot) }};
        let l{{ slot }} = select(real(0.0), over(column[{{ slot }}], by), reduced{{ slot }});
    {% endfor %}
    {% for j in columns if j != window[0] %}
        let u{{ j }} = {{ pivoting.offered("(*a)", "owner", j, slots) }};
        {% for slot in slots %}
        {% set entry = "(*a)[%d][%d]"|format(slot, j) %}
        {% set updated = "fma(-l%d, u%d, %s)"|format(slot, j, entry) %}
        {% if j not in window %}
        {{ entry }} = {{ updated }};
        {% else %}
        (*a)[{{ slot }}][{{ j - 1 }}] = {{ updated if inverts else "select(%s, %s, %s)"|format(entry, updated, steps.is_ahead(j, window)) }};
        {% endif %}
        {% endfor %}
    {% endfor %}
    {% for slot in slots %}
        {% set kept = "real(1.0), -l%d"|format(slot) if inverts else "column[%d], l%d"|format(slot, slot) %}
        (*a)[{{ slot }}][{{ window[-1] }}] = select({{ kept }}, reduced{{ slot }});
    {% endfor %}
{% endcall %}
{% if job == "panel" or profile == 2 %}
    {% for slot in slots %}
    state.place[{{ slot }}] = select(state.place[{{ slot }}], place_in(keys[{{ slot }}]), keys[{{ slot }}] != 0u);
    {% if profile == 2 %}
    state.chosen[{{ slot }}] = keys[{{ slot }}];
    {% endif %}
    {% endfor %}
{% endif %}
    state.failed = before_failure + 1u;
    return state;
}

// A key's row, inside a real that `team_broadcast` carries unharmed.
fn owner_as_real(key: u32) -> real { return with_high_bits(0.0, high_bits(1.0) | (key & ROW_MASK)); }
fn owner_in(carried: real) -> u32 { return high_bits(carried) & ROW_MASK; }
