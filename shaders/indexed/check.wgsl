{# Sets `info` if one of a product's indices is outside its pool. `pools` names each list of indices and its bound. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}

{% call entry.main() %}
{% for indices in pools %}
    if {{ indices }}_get() >= params.{{ indices }} { info_set(1); }
{% endfor %}
{% endcall %}
