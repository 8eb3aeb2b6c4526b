{# A box QP by projected Newton steps, from iteration `params.first` to `params.last`. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "workspace/solve.wgsl" as solve %}
{#
Each step solves for the free variables, and follows the direction's projection onto the box to its first minimum.
Bounds are let go only after a step that met none, which is at the minimum of a face. So no face comes twice.
#}
{{ solve.declare_factor(n, n + 1) }}
{{ solve.declare_substitute(n, 1) }}
{% set has_tol = "tol" in operands %}
const CONVERGED = 0;
const UNFINISHED = 1;
const BROKEN = 2;
const EMPTY = 3;
// Raising the diagonal by this share lets a semidefinite matrix be factored.
const RIDGE: real = {{ 2 * n + 4 }}.0 * EPSILON;

var<private> status: i32;
var<private> count: u32;
var<private> releases: bool;
// An unbounded problem's x grows until its gradient is lost in rounding. So a solution's rounding errors must also be
// small beside the terms of the first gradient.
var<private> first_size: real;
// A power of two that lifts a small P and q to unit size, where the last steps' products are not flushed to zero.
var<private> boost: real;
const SMALL_SHARE: real = {{ "0x1p-6" if real == "f32" else "0x1p-13" }};

fn hessian_source(i: u32, j: u32) -> real { return p_get(max(i, j), min(i, j)) * boost; }
{{ steps.declare_copy("hessian", n, n) }}

fn bounded(bound: real) -> real { return select(negated_if(LARGEST_REAL, has_sign_bit(bound)), bound, is_finite(bound)); }

fn team_start() {
{{ steps.bring(["hessian"]) }}
{% call steps.each(n, 1) %}
        let given = vec2(l_get(item), u_get(item));
        let low = bounded(given.x);
        let high = bounded(given.y);
        let unreachable = !(is_finite(given.x) || has_sign_bit(given.x)) || (!is_finite(given.y) && has_sign_bit(given.y));
        require_or(!is_nan(given.x) && !is_nan(given.y) && is_finite(x_get(item)) {{ "&& is_finite(tol_get())" if has_tol else "" }}, u32(BROKEN));
        require_or(low <= high && !unreachable, u32(EMPTY));
        var start = min(max(x_get(item), low), high);
        // In a semidefinite matrix, a zero on the diagonal has a row of zeros. That variable goes straight to its bound.
        let diagonal = p_get(item, item);
        if !is_positive_normal(diagonal) && q_get(item) != 0.0 {
            start = select(high, low, q_get(item) > 0.0);
            require_or(abs(start) != LARGEST_REAL, u32(BROKEN));
        }
        require_or(!is_positive_normal(-diagonal), u32(BROKEN));
        set_lower(item, low);
        set_upper(item, high);
        set_point(item, start);
{% endcall %}
    team_sync();
    status = select(i32(fault()), UNFINISHED, fault() == 0u);
    releases = true;
}

fn pressed(i: u32, slope: real) -> bool {
    return (point(i) <= lower(i) && slope >= 0.0) || (point(i) >= upper(i) && slope <= 0.0);
}

// Works out the gradient and the free variables, updates `status`, and returns the residual.
fn team_assess() -> real {
{% call steps.each(n, 1) %}
        var sum = q_get(item) * boost;
        var size = abs(sum);
    {% call steps.in_order(n) %}
        sum = fma(hessian(item, l), point(l), sum);
        size = fma(abs(hessian(item, l)), abs(point(l)), size);
    {% endcall %}
        let held = select(pressed(item, 0.0), pressed(item, sum), releases) || !is_positive_normal(hessian(item, item));
        set_gradient(item, sum);
        set_terms(item, size);
        set_free(item, real(!held));
{% endcall %}
    team_sync();
    let unboost = inverse_scale(boost);
    var residual = real(0.0);
    var doubt = real(0.0);
    var finite = true;
    var settled = true;
    for (var i = 0u; i < {{ n }}u; i++) {
        let projected = select(abs(gradient(i)), real(0.0), pressed(i, gradient(i)));
        let noise = EPSILON * terms(i);
        finite &= is_finite(terms(i));
        settled &= projected <= 8.0 * noise || !is_positive_normal(projected);
        doubt = max(doubt, {{ "noise" if has_tol else "max(noise, projected)" }});
        if count == 0u { first_size = max(first_size, terms(i)); }
        // This is x − clamp(x − g), with no cancellation.
        residual = max(residual, abs(min(max(gradient(i) * unboost, point(i) - upper(i)), point(i) - lower(i))));
    }
    let converged = {{ "residual <= tol_get()" if has_tol else "settled" }} && doubt <= SMALL_SHARE * first_size;
    if status == UNFINISHED { status = select(BROKEN, select(UNFINISHED, CONVERGED, converged), finite); }
    return residual;
}

fn team_find_direction() {
{% call steps.each_entry(n, n) %}
        let entry = select(hessian(i, j), fma(RIDGE, hessian(i, j), hessian(i, j)), i == j);
        set_tall(i, j, select(real(i == j), entry, free(i) != 0.0 && free(j) != 0.0));
{% endcall %}
{% call steps.each(n) %}set_tall({{ n }}u, item, select(real(0.0), -gradient(item), free(item) != 0.0));{% endcall %}
    team_sync();
    team_factor(u32(BROKEN), 0u);
    if status == UNFINISHED && fault() != 0u { status = BROKEN; }
    team_substitute();
{% call steps.each(n) %}set_direction(item, solution(0u, item));{% endcall %}
}

fn bound_ahead(i: u32) -> real { return select(lower(i), upper(i), direction(i) > 0.0); }

// Moves to the first minimum on the path, or to the first bound, whose variable then stops. Tells if it met one.
fn team_advance(moves: bool) -> bool {
{% call steps.each(n, 1) %}
        var sum = real(0.0);
    {% call steps.in_order(n) %}sum = fma(hessian(item, l), direction(l), sum);{% endcall %}
        set_image(item, sum);
        let gap = abs(bound_ahead(item) - point(item));
        let speed = abs(direction(item));
        set_room(item, select(real(2.0), gap / speed, is_positive_normal(speed) && gap <= speed));
{% endcall %}
    team_sync();
    var slope = real(0.0);
    var curvature = real(0.0);
    var nearest = real(2.0);
    var blocker = 0u;
{% call steps.in_order(n) %}
        slope = fma(gradient(l), direction(l), slope);
        curvature = fma(image(l), direction(l), curvature);
        blocker = select(blocker, l, room(l) < nearest);
        nearest = min(nearest, room(l));
{% endcall %}
    let best = select(real(1.0), -slope / curvature, curvature > -slope);
    let descends = moves && slope < 0.0;
    let blocked = descends && nearest <= best;
    let length = min(best, nearest);
    team_sync();
    if descends {
{% call steps.each(n, 1) %}
        set_gradient(item, fma(length, image(item), gradient(item)));
        if blocked && item == blocker {
            set_point(item, bound_ahead(item));
            set_direction(item, 0.0);
        } else {
            set_point(item, min(max(fma(length, direction(item), point(item)), lower(item)), upper(item)));
        }
{% endcall %}
    }
    return blocked;
}

{% call entry.main() %}
    team_clear_faults();
    var largest = SMALLEST_NORMAL_BITS;
    for (var i = 0u; i < {{ n }}u; i++) {
        largest = max(largest, max(size_bits(p_get(i, i)), size_bits(q_get(i))));
    }
    boost = unit_scale(with_high_bits(0.0, min(largest, high_bits(1.0))));
    if params.first == 0u {
        team_start();
    } else {
        live &= info_get() == UNFINISHED;
        status = UNFINISHED;
        count = params.first;
        releases = state(0u) != 0.0;
        first_size = state(1u);
    }
    var residual = real(0.0);
    for (var iteration = params.first; ; iteration++) {
        let assessed = status == UNFINISHED;
        residual = select(residual, team_assess(), assessed);
        if !team_any(live && status == UNFINISHED && iteration < params.last) { break; }
        team_find_direction();
        var moves = live && status == UNFINISHED;
        count += u32(moves);
        releases = true;
        for (var stopped = 0u; team_any(moves && stopped <= {{ n }}u); stopped++) {
            moves = team_advance(moves);
            releases &= !moves;
        }
    }
    if status <= UNFINISHED {
{% call steps.each(n) %}x_set(item, point(item));{% endcall %}
    }
    if lane == 0u {
        set_state(0u, real(releases));
        set_state(1u, first_size);
        info_set(status);
        iterations_set(count);
        residual_set(select(infinity(), residual, status <= UNFINISHED));
    }
{% endcall %}
