{# A kernel with a workspace includes this first. #}
{% include "common/kernel.wgsl" %}
{% include "workspace/memory.wgsl" %}
{% include "common/elementary.wgsl" %}
