{# Reports success, ahead of kernels that write `info` only on failure. #}
{% include "common/kernel.wgsl" %}
{% import "common/entry.wgsl" as entry %}

{% call entry.main() %}
    info_set(0);
{% endcall %}
