{#
Matrices of `side`×`side` that a subgroup holds between its lanes. With `emulated`, a subgroup is eight lanes that hold a
row each, so that the tests can run a kernel on any device. Strides count the array's vectors.
#}
{% macro declare() %}
{% if emulated %}
alias Sums = mat2x4<f32>;

fn unpacked(halves: vec4<u32>) -> Sums {
    return Sums({% for e in range(4) %}unpack2x16float(halves[{{ e }}]).x, unpack2x16float(halves[{{ e }}]).y, {% endfor %});
}

fn coopMultiplyAdd(row: Sums, columns: array<Sums, 8>, sums: Sums) -> Sums {
    return sums + Sums({% for c in range(8) %}dot(row[0], columns[{{ c }}][0]) + dot(row[1], columns[{{ c }}][1]), {% endfor %});
}
{% else %}
alias Sums = coop_mat{{ side }}x{{ side }}<f32, C>;
{% endif %}
{% endmacro %}

{# The left factor, whose rows of f16 start at `array[at]`. #}
{% macro rows(array, at, stride) %}
{% if emulated %}
unpacked({{ array }}[{{ at }} + lane % 8u * {{ stride }}u])
{% else %}
coopLoadT<coop_mat{{ side }}x{{ side }}<f16, A>>(&{{ array }}[{{ at }}], {{ stride }}u)
{% endif %}
{% endmacro %}

{# The right factor, by columns. #}
{% macro columns(array, at, stride) %}
{% if emulated %}
array({% for c in range(8) %}unpacked({{ array }}[{{ at }} + {{ c * stride }}u]), {% endfor %})
{% else %}
coopLoad<coop_mat{{ side }}x{{ side }}<f16, B>>(&{{ array }}[{{ at }}], {{ stride }}u)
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
