{# Conjugate gradients, from iteration `params.first` to `params.last`. Vectors are scaled so that ρ₀ is near 1. #}
{% include "workspace/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% import "workspace/steps.wgsl" as steps %}
{% import "banded/row.wgsl" as row %}
{% set n = blocks * d %}
const CONVERGED = 0;
const UNFINISHED = 1;
const BROKEN = 2;
// `residual` and `direction` have a block of zeros at each end, and this is where their entries start.
const PAD = {{ d }}u;

{# Declares a function that sets `image` to a vector's product with the blocks of those `slots` that the call has. #}
{% macro declare_product(name, slots, vector) %}
fn team_{{ name }}() {
{% call steps.each(n, 1) %}
        let k = item / PAD;
        let i = item % PAD;
        var sum = real(0.0);
    {% for slot in slots %}{% if slot in operands %}
{{ row.add_product(operands[slot], "%s((k + %du) * PAD + j)"|format(vector, loop.index0)) }}
    {% endif %}{% endfor %}
        set_image(item, sum);
{% endcall %}
    team_sync();
}
{% endmacro %}
{{ declare_product("multiply", ["left", "main", "right"], "direction") }}
{{ declare_product("precondition", ["inverse_left", "inverse_main", "inverse_right"], "residual") }}

{# Declares a function that folds the entries `i` into `total` with `fold`, in `parts` parts that `join` then merges. #}
{% macro declare_fold(name, fold, join) %}
fn team_{{ name }}() -> real {
{% call steps.each(parts, 1) %}
        var total = real(0.0);
    {% call steps.in_order(n // parts) %}let i = item + l * {{ parts }}u; total = {{ fold }};{% endcall %}
        if item < {{ n % parts }}u { let i = {{ [n - 1, 0]|max }}u - item; total = {{ fold }}; }
        set_partial(item, total);
{% endcall %}
    team_sync();
    var total = real(0.0);
{% call steps.in_order(parts) %}total = {{ join }};{% endcall %}
    return total;
}
{% endmacro %}
{{ declare_fold("curvature", "fma(direction(PAD + i), image(i), total)", "total + partial(l)") }}
{{ declare_fold("rho", "fma(residual(PAD + i), image(i), total)", "total + partial(l)") }}
{{ declare_fold("largest", "max(total, abs(image(i)))", "max(total, partial(l))") }}

// What the iterations carry, beside the vectors.
var<private> rho: real;
var<private> goal: real;
var<private> unscale: real;
var<private> last_curvature: real;
var<private> status: i32;
var<private> count: u32;
{% set carried = ["rho", "goal", "unscale", "last_curvature"] %}

fn verdict() -> i32 {
    return select(BROKEN, select(UNFINISHED, CONVERGED, abs(rho) <= goal), is_finite(rho));
}

fn team_start() {
{% call steps.each(d) %}
        set_direction(item, 0.0); set_direction({{ n + d }}u + item, 0.0);
        set_residual(item, 0.0); set_residual({{ n + d }}u + item, 0.0);
{% endcall %}
{% call steps.each(n, 1) %}set_direction(PAD + item, x_get(item / PAD, item % PAD));{% endcall %}
    team_clear_faults();
    team_multiply();
{% call steps.each(n, 1) %}
        set_image(item, b_get(item / PAD, item % PAD) - image(item));
    {% if jacobi %}
        // A block that is not definite has zeros for its inverse.
        require_or(inverse_main_get(item / PAD, item % PAD, item % PAD) != 0.0, 1u);
    {% endif %}
{% endcall %}
    team_sync();
    let largest_residual = team_largest();
    let first = unit_scale(largest_residual);
{% call steps.each(n, 1) %}set_residual(PAD + item, first * image(item));{% endcall %}
    team_sync();
    team_precondition();
    let largest_image = team_largest();
    let second = select(real(1.0), unit_scale(sqrt(largest_image)), is_positive_normal(largest_image));
{% call steps.each(n, 1) %}
        set_residual(PAD + item, second * residual(PAD + item));
        set_image(item, second * image(item));
        set_direction(PAD + item, image(item));
{% endcall %}
    team_sync();
    rho = team_rho();
    unscale = unit_scale(first) * unit_scale(second);
    let floor = abs_tol_get() * first * second * second * first;
    goal = fma(rel_tol_get(), abs(rho), select(floor, real(0.0), abs_tol_get() == 0.0));
    let annihilated = is_positive_normal(largest_residual) && !is_positive_normal(largest_image);
    let sound = fault() == 0u && !annihilated && is_finite(abs_tol_get()) && is_finite(rel_tol_get());
    status = select(BROKEN, verdict(), sound);
}

fn team_iterate() {
    team_multiply();
    let curvature = team_curvature();
    let turned = count > 0u && (curvature < 0.0) != (last_curvature < 0.0);
    if status == UNFINISHED && (turned || !is_positive_normal(abs(curvature))) { status = BROKEN; }
    last_curvature = curvature;
    let alpha = rho / curvature;
    if status == UNFINISHED {
{% call steps.each(n, 1) %}
        let moved = fma(alpha * direction(PAD + item), unscale, x_get(item / PAD, item % PAD));
        require_or(is_finite(moved), 1u);
        x_set(item / PAD, item % PAD, moved);
        set_residual(PAD + item, fma(-alpha, image(item), residual(PAD + item)));
{% endcall %}
    }
    team_sync();
    team_precondition();
    let next = team_rho();
    let beta = next / rho;
{% call steps.each(n, 1) %}set_direction(PAD + item, fma(beta, direction(PAD + item), image(item)));{% endcall %}
    if status == UNFINISHED {
        rho = next;
        count++;
        status = select(BROKEN, verdict(), fault() == 0u);
    }
}

{% call entry.main() %}
    if params.first == 0u {
        team_start();
    } else {
        {% for name in carried %}{{ name }} = state({{ loop.index0 }}u); {% endfor %}
        status = info_get();
        count = iterations_get();
        team_clear_faults();
    }
    for (var iteration = params.first; team_any(live && status == UNFINISHED && iteration < params.last); iteration++) {
        team_iterate();
    }
    if lane == 0u {
        {% for name in carried %}set_state({{ loop.index0 }}u, {{ name }}); {% endfor %}
        info_set(status);
        iterations_set(count);
    }
{% endcall %}
