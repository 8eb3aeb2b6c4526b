{#
Each workgroup holds `width` columns of `c` in registers, with row i on the lanes of class i mod `classes`, and applies
`params.reflectors` reflectors to them: those in `v` and `tau`, or without `v` the ones that factor these very columns.
#}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}
{% include "factor/pivot.wgsl" %}
{% include "factor/reflector.wgsl" %}
const WIDTH = {{ width }}u;
const CLASSES = {{ classes }}u;

var<workgroup> direction: array<real, {{ slots * classes }}>;
var<workgroup> shared_tau: real;
var<workgroup> partial: array<array<real, WIDTH>, CLASSES>;

{# Folds one value from each class of a column, in a fixed order. #}
{% for name, combined in [["column_sum", "total + next"], ["column_max", "max(total, next)"]] %}
fn {{ name }}(value: real) -> real {
    partial[lane / WIDTH][lane % WIDTH] = value;
    workgroupBarrier();
    var total = partial[0][lane % WIDTH];
    {% for index in range(1, classes) %}
    { let next = partial[{{ index }}][lane % WIDTH]; total = {{ combined }}; }
    {% endfor %}
    workgroupBarrier();
    return total;
}
{% endfor %}

{% call entry.main() %}
    let j = group * WIDTH + lane % WIDTH;
    var c: array<real, {{ slots }}>;
{% for slot in range(slots) %}
    let i{{ slot }} = lane / WIDTH + {{ slot * classes }}u;
    if i{{ slot }} < params.rows && j < params.columns { c[{{ slot }}] = c_get(i{{ slot }}, j); }
{% endfor %}
    for (var done = 0u; done < params.reflectors; done++) {
        let k = {{ "params.reflectors - 1u - done" if descending else "done" }};
{% if "v" in operands %}
        for (var i = lane; i < {{ slots * classes }}u; i += WIDTH * CLASSES) {
            direction[i] = real(i == k);
            if i > k && i < params.rows { direction[i] = v_get(i, k); }
        }
        if lane == 0u { shared_tau = tau_get(k); }
{% else %}
        var own_alpha = real(0.0);
        var own_largest = 0u;
    {% for slot in range(slots) %}
        own_alpha = select(own_alpha, c[{{ slot }}], i{{ slot }} == k);
        own_largest = max(own_largest, select(0u, size_bits(c[{{ slot }}]), i{{ slot }} > k));
    {% endfor %}
        let alpha = column_sum(own_alpha);
        // `max` would drop NaN, so it goes as a huge number, and then shows in the sum of squares.
        let largest = high_bits(column_max(with_high_bits(0.0, min(own_largest, EXPONENT_BITS - 1u))));
        let scale = reflector_scale(alpha, largest);
        var squares = real(0.0);
    {% for slot in range(slots) %}
        { let scaled = select(real(0.0), c[{{ slot }}] * scale, i{{ slot }} > k); squares = fma(scaled, scaled, squares); }
    {% endfor %}
        let h = scaled_reflector(alpha, largest, column_sum(squares));
        if j == k {
    {% for slot in range(slots) %}
            if i{{ slot }} >= k { c[{{ slot }}] = select((c[{{ slot }}] * scale) * h.inverse, h.beta, i{{ slot }} == k); }
            direction[i{{ slot }}] = select(real(i{{ slot }} == k), c[{{ slot }}], i{{ slot }} > k);
    {% endfor %}
            if lane < WIDTH {
                shared_tau = h.tau;
                tau_set(k, h.tau);
            }
        }
{% endif %}
        workgroupBarrier();
        var along = real(0.0);
{% for slot in range(slots) %}
        along = fma(direction[i{{ slot }}], c[{{ slot }}], along);
{% endfor %}
        let weight = -shared_tau * column_sum(along);
        {{ "" if "v" in operands else "if j > k" }} {
{% for slot in range(slots) %}
            c[{{ slot }}] = fma(weight, direction[i{{ slot }}], c[{{ slot }}]);
{% endfor %}
        }
        workgroupBarrier();
    }
{% for slot in range(slots) %}
    if i{{ slot }} < params.rows && j < params.columns { c_set(i{{ slot }}, j, c[{{ slot }}]); }
{% endfor %}
{% endcall %}
