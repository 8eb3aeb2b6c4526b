{# Copies one element of any type per problem. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}

{% call entry.main() %}
    to_set(from_get());
{% endcall %}
