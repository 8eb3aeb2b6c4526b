{# As position.wgsl, where each key brings its own index. #}
{% set is_paired = true %}
{% include "level1/folds/position.wgsl" %}
