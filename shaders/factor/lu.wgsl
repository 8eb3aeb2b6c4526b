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
{% for slot in slots %}
    state.place[{{ slot }}] = select(-1, i32({{ team.row(slot) }}), {{ team.row(slot) }} < height);
{% endfor %}
{% if job == "determinant" %}
    state.determinant = EMPTY_PRODUCT;
{% endif %}
{% call(window) steps.each(n, span) %}
    {% set columns = range(0 if inverts else window[0], n) %}
        let column = Column({% for slot in slots %}{{ steps.at_k("(*a)[" ~ slot ~ "][%d]", window) }}, {% endfor %});
    {% if pivots %}
        let key = team_argmax(column, Keys({% for slot in slots %}
            select(0u, key_of(state.place[{{ slot }}], {{ team.row(slot) }}), state.place[{{ slot }}] >= i32(k)),{% endfor %}));
    {% else %}
        let key = key_of(i32(k), k);
    {% endif %}
        let owner = key & ROW_MASK;
{{ pivoting.offer("(*a)", "owner", columns, slots) }}
    {% for j in window %}
        let u{{ j }} = {{ pivoting.offered("(*a)", "owner", j, slots) }};
    {% endfor %}
        let pivot = {{ steps.at_k("u%d", window) }};
        let by = as_pivot(pivot);
        state.failed = select(state.failed, k + 1u, state.failed == 0u && !is_usable(pivot));
    {% if job == "determinant" %}
        state.determinant = times_pivot(state.determinant, pivot, place_in(key) != i32(k));
    {% endif %}
    {% for slot in slots %}
        let owns{{ slot }} = {{ team.row(slot) }} == owner;
        let place{{ slot }} = select(select(state.place[{{ slot }}], place_in(key), state.place[{{ slot }}] == i32(k)), i32(k), owns{{ slot }});
        state.place[{{ slot }}] = place{{ slot }};
        state.pivot[{{ slot }}] = select(state.pivot[{{ slot }}], pivot, owns{{ slot }});
        {% if window[0] // plan.lanes <= slot and slot <= window[-1] // plan.lanes %}
        state.chosen[{{ slot }}] = select(state.chosen[{{ slot }}], key, {{ team.row(slot) }} == k);
        {% endif %}
        let reduced{{ slot }} = {{ "!owns%d"|format(slot) if inverts else "place%d > i32(k)"|format(slot) }};
        let l{{ slot }} = select(real(0.0), over(column[{{ slot }}], by), reduced{{ slot }});
        {% if inverts %}
        let kept{{ slot }} = select(real(1.0), -l{{ slot }}, reduced{{ slot }});
        {% else %}
        let kept{{ slot }} = select(column[{{ slot }}], l{{ slot }}, reduced{{ slot }});
        {% endif %}
    {% endfor %}
    {% for j in columns %}
        {% if j not in window %}
        let u{{ j }} = {{ pivoting.offered("(*a)", "owner", j, slots) }};
        {% endif %}
        {% for slot in slots %}
        {% set entry = "(*a)[%d][%d]"|format(slot, j) %}
        {% set updated = "fma(-l%d, u%d, %s)"|format(slot, j, entry) %}
        {% if j not in window %}
        {{ entry }} = {{ updated }};
        {% else %}
        {{ entry }} = select({{ updated if inverts else "select(%s, %s, k < %du)"|format(entry, updated, j) }}, kept{{ slot }}, k == {{ j }}u);
        {% endif %}
        {% endfor %}
    {% endfor %}
{% endcall %}
    return state;
}

// A key's row, inside a real that `team_broadcast` carries unharmed.
fn owner_as_real(key: u32) -> real { return with_high_bits(0.0, high_bits(1.0) | (key & ROW_MASK)); }
fn owner_in(carried: real) -> u32 { return high_bits(carried) & ROW_MASK; }
