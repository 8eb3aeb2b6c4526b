{# All that an exported function may need: the files of `library`, for the precision `real`, the `plan` and the op's sizes. #}
alias real = {{ real }};
{% include "common/real.wgsl" %}
{% for file in library %}
{% include file %}
{% endfor %}
