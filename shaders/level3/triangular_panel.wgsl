{#
A triangular matrix of up to 4·`down` rows against a few columns. A team's rows are the blocks of B, `down` by `across`
of them, with 4×`width` entries each. In each step one row of blocks meets the diagonal and is passed to the others
through workgroup memory. Blocks of A are fetched `ahead` steps before their use.
#}
{% include "common/kernel.wgsl" %}
{% import "common/block.wgsl" as block %}
{% import "common/entry.wgsl" as entry %}
{% import "common/team.wgsl" as team %}
{% import "level3/triangular.wgsl" as triangular %}
{{ team.declare() }}
{{ triangular.declare() }}
{% set forwards = solves != upper %}
{% set order = [0, 1, 2, 3] if forwards else [3, 2, 1, 0] %}
{% set slots = plan.lane_rows %}
{% set bounds = ["params.n", "params.columns"] %}
alias Entries = array<array<real, {{ width }}>, 4>;

// Steps take turns between two areas, so one barrier each is enough.
var<workgroup> passed: array<array<array<array<vec4<real>, {{ across }}>, {{ width }}>, {{ plan.teams }}>, 2>;

// The first column of A in a step. It is past the last one when the steps are over.
fn column_of(step: u32) -> u32 {
    return 4u * {{ "step" if forwards else "((params.n - 1u) / 4u - step)" }};
}

fn fetch(a: ptr<function, Block>, i: u32, step: u32) {
    let l = column_of(step);
    if max(i, l) < params.n && i {{ "<=" if upper else ">=" }} l {
{{ block.load(operands.a, "(*a)", ["i", "l"], [4, 4], ["params.n", "params.n"]) }}
    }
}

fn pass_on(x: Entries, step: u32, place: u32) {
{% for c in range(width) %}
    passed[step % 2u][team][{{ c }}][place] = vec4(x[0][{{ c }}], x[1][{{ c }}], x[2][{{ c }}], x[3][{{ c }}]);
{% endfor %}
}

fn meet_diagonal(x: ptr<function, Entries>, a: Block, pivots: array<Pivot, 4>, step: u32, place: u32) {
    {{ "" if solves else "pass_on(*x, step, place);" }}
{% for j in order %}
    if {{ "column_of(step) + %du < params.n"|format(j) if ragged else "true" }} {
{{ triangular.apply_diagonal("(*x)", j, 4, width, "pivots[%d]"|format(j)) }}
    }
{% endfor %}
    {{ "pass_on(*x, step, place);" if solves else "" }}
}

fn receive(x: ptr<function, Entries>, a: Block, step: u32, place: u32) {
    var known: Entries;
{% for c in range(width) %}
    { let four = passed[step % 2u][team][{{ c }}][place];{% for r in range(4) %} known[{{ r }}][{{ c }}] = four[{{ r }}];{% endfor %} }
{% endfor %}
{% for j in order %}
    if {{ "column_of(step) + %du < params.n"|format(j) if ragged and upper else "true" }} {
{{ triangular.apply("(*x)", range(4), "known", j, width) }}
    }
{% endfor %}
}

{% call entry.main() %}
{{ triangular.begin_report() }}
{% for s in range(slots) %}
    let i{{ s }} = {{ team.row(s) }} / {{ across }}u * 4u;
    let place{{ s }} = {{ team.row(s) }} % {{ across }}u;
    let j{{ s }} = (group * {{ across }}u + place{{ s }}) * {{ width }}u;
    var x{{ s }}: Entries;
    var pivots{{ s }}: array<Pivot, 4>;
{{ block.load(operands.b, "x%d"|format(s), ["i%d"|format(s), "j%d"|format(s)], [4, width], bounds) }}
    {% for p in range(ahead) %}
    var a{{ s }}_{{ p }}: Block;
    fetch(&a{{ s }}_{{ p }}, i{{ s }}, {{ p }}u);
    {% endfor %}
    {% for r in range(4) %}
        {% if solves and not unit %}
    pivots{{ s }}[{{ r }}] = pivot_of(min(i{{ s }} + {{ r }}u, params.n - 1u));
        {% endif %}
    {% for c in range(width) %}x{{ s }}[{{ r }}][{{ c }}] = entered(x{{ s }}[{{ r }}][{{ c }}]); {% endfor %}
    {% endfor %}
{% endfor %}

    for (var first = 0u; 4u * first < params.n; first += {{ ahead }}u) {
{% for p in range(ahead) %}
        if 4u * (first + {{ p }}u) < params.n {
            let step = first + {{ p }}u;
    {% for s in range(slots) %}
            if i{{ s }} == column_of(step) { meet_diagonal(&x{{ s }}, a{{ s }}_{{ p }}, pivots{{ s }}, step, place{{ s }}); }
    {% endfor %}
            workgroupBarrier();
    {% for s in range(slots) %}
            if i{{ s }} {{ "<" if upper else ">" }} column_of(step) { receive(&x{{ s }}, a{{ s }}_{{ p }}, step, place{{ s }}); }
            fetch(&a{{ s }}_{{ p }}, i{{ s }}, step + {{ ahead }}u);
    {% endfor %}
        }
{% endfor %}
    }

{% for s in range(slots) %}
    {% for r in range(4) %}{% for c in range(width) %}
    x{{ s }}[{{ r }}][{{ c }}] = finished(x{{ s }}[{{ r }}][{{ c }}], (i{{ s }} + {{ r }}u < params.n) & (j{{ s }} + {{ c }}u < params.columns));
    {% endfor %}{% endfor %}
{{ block.store(operands.b, "x%d"|format(s), ["i%d"|format(s), "j%d"|format(s)], [4, width], bounds) }}
{% endfor %}
{{ triangular.report() }}
{% endcall %}
