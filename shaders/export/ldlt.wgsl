{% import "common/pivoting.wgsl" as pivoting %}
{% import "export/team.wgsl" as exported %}
{{ exported.declare() }}
{{ pivoting.declare() }}
{% set pivots = true %}
{% include "factor/pivot.wgsl" %}
{% include "factor/bunch_kaufman.wgsl" %}
{{ exported.declare_transposition(n) }}

// Reads the lower triangle of `a`, and leaves D and L there and their transpose in the upper one. `piv` is as the op
// gives it, and every lane's `inertia` gets the numbers of positive, negative and zero eigenvalues.
// Returns 0, or k if the k-th pivot is the first that is zero or not finite.
fn ldlt(a: ptr<function, Rows>, piv: ptr<function, Indices>, inertia: ptr<function, array<u32, 3>>{{ exported.index() }}) -> i32 {
{{ exported.join() }}
{{ exported.mirror("(*a)") }}
    let state = ldlt_factor(a);
{% for j in range(n) %}
    {
        let column = Column({% for slot in slots %}(*a)[{{ slot }}][{{ j }}], {% endfor %});
    {% for slot in range(j // plan.lanes, plan.lane_rows) %}
        (*a)[{{ slot }}][{{ j }}] = team_gather(column, row_in(state.occupant[{{ slot }}]));
    {% endfor %}
    }
{% endfor %}
{{ exported.mirror("(*a)") }}
    *piv = state.piv;
    let counts = unpack_inertia(state.counts);
    *inertia = array(counts.x, counts.y, counts.z);
    return i32(failure(state));
}
