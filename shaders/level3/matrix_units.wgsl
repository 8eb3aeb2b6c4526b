{#
Matrices of `side`×`side` that a subgroup holds between its lanes. With `emulated`, a subgroup is eight lanes that hold a
row each, so that the tests can run a kernel on any device. In an array of `Halves`, places and strides count runs
of eight f16. naga gives a loaded matrix the array's scalar type, so that must be f16.
#}
{% macro declare() %}
{% if emulated %}
alias Sums = mat2x4<f32>;
alias Halves = vec4<u32>;
const HALVES_PER_RUN = 1u;

fn unpacked(halves: vec4<u32>) -> Sums {
    return Sums({% for e in range(4) %}unpack2x16float(halves[{{ e }}]).x, unpack2x16float(halves[{{ e }}]).y, {% endfor %});
}

fn coopMultiplyAdd(row: Sums, columns: array<Sums, 8>, sums: Sums) -> Sums {
    return sums + Sums({% for c in range(8) %}dot(row[0], columns[{{ c }}][0]) + dot(row[1], columns[{{ c }}][1]), {% endfor %});
}
{% else %}
alias Sums = coop_mat{{ side }}x{{ side }}<f32, C>;
alias Halves = vec4<f16>;
const HALVES_PER_RUN = 2u;
{% endif %}
{% endmacro %}

{# Writes a run that comes as four words. #}
{% macro put(array, at, words) %}
{% if emulated %}
    {{ array }}[{{ at }}] = vec4({% for e in range(4) %}{{ words }}[{{ e }}], {% endfor %});
{% else %}
    {% for half in range(2) %}
    {{ array }}[2u * ({{ at }}) + {{ half }}u] = bitcast<Halves>(vec2({{ words }}[{{ 2 * half }}], {{ words }}[{{ 2 * half + 1 }}]));
    {% endfor %}
{% endif %}
{% endmacro %}

{# The left factor, whose rows of f16 start at `array[at]`. #}
{% macro rows(array, at, stride) %}
{% if emulated %}
unpacked({{ array }}[{{ at }} + lane % 8u * {{ stride }}u])
{% else %}
coopLoadT<coop_mat{{ side }}x{{ side }}<f16, A>>(&{{ array }}[2u * ({{ at }})], {{ 2 * stride }}u)
{% endif %}
{% endmacro %}

{# The right factor, by columns. #}
{% macro columns(array, at, stride) %}
{% if emulated %}
array({% for c in range(8) %}unpacked({{ array }}[{{ at }} + {{ c * stride }}u]), {% endfor %})
{% else %}
coopLoad<coop_mat{{ side }}x{{ side }}<f16, B>>(&{{ array }}[2u * ({{ at }})], {{ 2 * stride }}u)
{% endif %}
{% endmacro %}

{% macro store(sums, array, at, stride) %}
{% if emulated %}
    {% for half in range(2) %}
    {{ array }}[{{ at }} + lane % 8u * {{ stride }}u + {{ half }}u] = {{ sums }}[{{ half }}];
    {% endfor %}
{% else %}
    coopStoreT({{ sums }}, &{{ array }}[{{ at }}], {{ stride }}u);
{% endif %}
{% endmacro %}
