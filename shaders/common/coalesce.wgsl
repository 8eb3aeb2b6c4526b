{#
Moves rows between a matrix operand and a team's registers. Where rows are contiguous, lanes that each walked their own
would touch a cache line each in every access. So a group of neighbouring lanes takes its rows in turn, a run for each
lane, and transposes the runs by shuffles, unless the kernel `walks_rows`. Every lane of the subgroup must reach these macros.
#}
{% import "common/team.wgsl" as team %}

{# The lanes in a group, for rows of `length` entries. #}
{% macro group_size(o, length) %}
{% set most = 1 if o.stage or o.unit != 1 or walks_rows|default(false) else plan.lanes if plan.tier == "subgroup" else [plan.lanes, plan.subgroup or 1]|min %}
{% set line = 128 // (8 if real == "f64" else 4) %}
{{- [1, 2, 4, 8, 16, 32]|select("le", most)|select("le", [line // o.width, 1]|max)|select("lt", 2 * [length // o.width, 1]|max)|last -}}
{% endmacro %}

{# Calls its body with the first column and the group size of each piece of a row. #}
{% macro each_piece(o, length) %}
{% set step = group_size(o, length)|int * o.width %}
{% for first in range(0, length, step) %}
{{ caller(first, group_size(o, [length - first, step]|min)|int) }}
{% endfor %}
{% endmacro %}

{% macro run_type(o) %}{{ "real" if o.width == 1 else "vec%d<real>"|format(o.width) }}{% endmacro %}
{% macro piece_type(o, size) %}array<{{ run_type(o) }}, {{ size }}>{% endmacro %}

{# Exchanges `runs[t]` with `runs[t ^ member]`. #}
{% macro exchange_runs(o, size) %}
    {% for bit in [1, 2, 4, 8, 16] if bit < size %}
    runs = {{ piece_type(o, size) }}({% for t in range(size) %}select(runs[{{ t }}], runs[{{ t - bit if t // bit % 2 else t + bit }}], (member & {{ bit }}u) != 0u), {% endfor %});
    {% endfor %}
{% endmacro %}

{#
Put this at module scope for each operand, whose rows have n entries. With `o.lower`, runs beyond the diagonal are not
touched. If `permuted`, columns are stored in another order.
#}
{% macro declare(o, n, permuted=false) %}
{% for size in [1, 2, 4, 8, 16, 32] if size <= group_size(o, n)|int %}
{% set piece = piece_type(o, size) %}
    {% if o.reads %}
// This lane's `row`, from the column `first` on. Places beyond the matrix repeat those within it.
fn {{ o.name }}_load_piece{{ size }}(row: u32, last_row: u32, first: u32) -> {{ piece }} {
    let member = lane % {{ size }}u;
    var runs: {{ piece }};
        {% for t in range(size) %}
    {
        let i = min(row - member + {{ t }}u, last_row);
        let run = {{ o.name }}_load(i, min(first + (member ^ {{ t }}u) * {{ o.width }}u, {{ "i" if o.lower and not o.stage else "%du"|format([n - 1, 0]|max) }}));
        runs[{{ t }}] = {{ run_type(o) }}({% for e in range(o.width) %}run[{{ e }}], {% endfor %});
    }
        {% endfor %}
{{ exchange_runs(o, size) }}
    return {{ piece }}(runs[0]{% for t in range(1, size) %}, subgroupShuffleXor(runs[{{ t }}], {{ t }}u){% endfor %});
}
    {% endif %}
    {% if o.writes %}
// Stores a piece in row `place`, if that is below `height`. `column` is that of the run which has this lane's number in the group.
fn {{ o.name }}_store_piece{{ size }}(piece: {{ piece }}, place: u32, height: u32, column: u32) {
    let member = lane % {{ size }}u;
    var runs = {{ piece }}(piece[0]{% for t in range(1, size) %}, subgroupShuffleXor(piece[{{ t }}], {{ t }}u){% endfor %});
{{ exchange_runs(o, size) }}
        {% for t in range(size) %}
    {
        let i = {{ "place - member + %du"|format(t) if o.lower or size == 1 else team.shuffle("place", "lane - member + %du"|format(t)) }};
        let j = {{ "subgroupShuffleXor(column, %du)"|format(t) if permuted and t else "column ^ %du"|format(t * o.width) }};
        if (i < height) & (j {{ "<= i" if o.lower else "< %du"|format(n) }}) {
            {{ o.name }}_store(i, j{% for e in range(o.width) %}, runs[{{ t }}]{{ "[%d]"|format(e) if o.width > 1 else "" }}{% endfor %});
        }
    }
        {% endfor %}
}
    {% endif %}
{% endfor %}
{% endmacro %}

{# Loads the first `length` entries of the row in `slot` of `rows`. #}
{% macro load(o, rows, slot, length, last_row) %}
{% call(first, size) each_piece(o, length) %}
    {
        let piece = {{ o.name }}_load_piece{{ size }}({{ team.row(slot) }}, {{ last_row }}, {{ first }}u);
       {% for j in range(first, [first + size * o.width, length]|min) %} {{ rows }}[{{ slot }}][{{ j }}] = piece[{{ (j - first) // o.width }}]{{ "[%d]"|format(j % o.width) if o.width > 1 else "" }};{% endfor %}

    }
{% endcall %}
{% endmacro %}

{# The piece of `size` runs from the column `first` on, of a row of `length` whose entry j is `entry(j)`. #}
{% macro piece(o, first, size, length) %}
{{ piece_type(o, size) }}({% for at in range(first, first + size * o.width, o.width) %}{{ run_type(o) }}(
{%- for j in range(at, at + o.width) %}{{ caller(j) if j < length else "real(0.0)" }}, {% endfor %}), {% endfor %})
{%- endmacro %}

{# Stores the first `length` entries of a row in row `place`, if that is below `height`. The body gives entry j. #}
{% macro store(o, length, place, height) %}
{% set entry = caller %}
{% call(first, size) each_piece(o, length) %}
    {{ o.name }}_store_piece{{ size }}({% call(j) piece(o, first, size, length) %}{{ entry(j) }}{% endcall %}, {{ place }}, {{ height }}, {{ first }}u + lane % {{ size }}u * {{ o.width }}u);
{% endcall %}
{% endmacro %}
