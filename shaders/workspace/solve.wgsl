{#
Cholesky solves in the workspace matrix `tall`, whose top n rows hold a symmetric H in their lower triangle, and whose
further rows are right-hand sides. The factor's diagonal goes to the vectors `root` and `inverse_root`.
#}
{% import "workspace/steps.wgsl" as steps %}

{#
Declares `team_factor(code, step)`, which turns H into L, and each further row bᵀ into (L⁻¹b)ᵀ at no extra barrier.
If pivot j is not a positive normal number, that is the fault `code + step·j`.
#}
{% macro declare_factor(n, rows) %}
fn team_factor(code: u32, step: u32) {
{% if n <= 16 %}
    {% set slots = range((rows + plan.lanes - 1) // plan.lanes) %}
    // Rows wait in registers, so that one product parts a barrier from the next pivot.
    var first_fault = NO_FAULT;
    {% for j in range(n) %}
    var pivot{{ j }} = tall({{ j }}u, {{ j }}u);
        {% for slot in slots %}
    var sum{{ slot }}_{{ j }} = tall(min(lane + {{ slot * plan.lanes }}u, {{ rows - 1 }}u), {{ j }}u);
        {% endfor %}
    {% endfor %}
    {% for j in range(n) %}
    {
        let divisor = square_root(pivot{{ j }});
        {% for slot in slots if (slot + 1) * plan.lanes > j + 1 %}
        let own{{ slot }} = divide(sum{{ slot }}_{{ j }}, divisor);
        { let i = lane + {{ slot * plan.lanes }}u; if i - {{ j + 1 }}u < {{ rows - j - 1 }}u { set_tall(i, {{ j }}u, own{{ slot }}); } }
        {% endfor %}
        first_fault = min(first_fault, select(code + step * {{ j }}u, NO_FAULT, is_positive_normal(pivot{{ j }})));
        if lane == 0u {
            set_root({{ j }}u, divisor.value);
            set_inverse_root({{ j }}u, divisor.inverse);
            {{ "require_or(first_fault == NO_FAULT, first_fault);" if loop.last else "" }}
        }
        team_sync();
        {% for later in range(j + 1, n) %}
        {
            let above = tall({{ later }}u, {{ j }}u);
            pivot{{ later }} = fma(-above, above, pivot{{ later }});
            {% for slot in slots if (slot + 1) * plan.lanes > later + 1 %}
            sum{{ slot }}_{{ later }} = fma(-own{{ slot }}, above, sum{{ slot }}_{{ later }});
            {% endfor %}
        }
        {% endfor %}
    }
    {% endfor %}
{% else %}
    for (var j = 0u; j < {{ n }}u; j++) {
{% call steps.each(rows, 1) %}
        if item >= j {
            // Every lane works out the pivot, which saves an exchange.
            var pivot = tall(j, j);
            var sum = tall(item, j);
    {% call steps.in_order("j") %}
            let above = tall(j, l);
            pivot = fma(-above, above, pivot);
            sum = fma(-tall(item, l), above, sum);
    {% endcall %}
            let divisor = square_root(pivot);
            if item == j {
                set_root(j, divisor.value);
                set_inverse_root(j, divisor.inverse);
                require_or(is_positive_normal(pivot), code + step * j);
            } else {
                set_tall(item, j, divide(sum, divisor));
            }
        }
{% endcall %}
        team_sync();
    }
{% endif %}
}
{% endmacro %}

{# Declares `team_substitute()`, after which `solution(r, j)` is entry j of L⁻ᵀy, for yᵀ the r-th of `count` rows. #}
{% macro declare_substitute(n, count) %}
{% if n <= 16 %}
fn solution(r: u32, j: u32) -> real { return tall({{ n }}u + r, j); }

// One lane solves a short row, since a barrier takes longer than a column's products.
fn team_substitute() {
{% call steps.each(count, 1) %}
    {% for j in range(n) %}
        var sum{{ j }} = tall({{ n }}u + item, {{ j }}u);
    {% endfor %}
    {% for j in range(n)|reverse %}
        let solved{{ j }} = divide(sum{{ j }}, Divisor(root({{ j }}u), inverse_root({{ j }}u)));
        {% for i in range(j)|reverse %}
        sum{{ i }} = fma(-tall({{ j }}u, {{ i }}u), solved{{ j }}, sum{{ i }});
        {% endfor %}
    {% endfor %}
    {% for j in range(n) %}
        set_tall({{ n }}u + item, {{ j }}u, solved{{ j }});
    {% endfor %}
{% endcall %}
    team_sync();
}
{% else %}
fn solution(r: u32, j: u32) -> real {
    return divide(tall({{ n }}u + r, j), Divisor(root(j), inverse_root(j)));
}

fn eliminate(j: u32, item: u32) {
    let r = item % {{ [count, 1]|max }}u;
    let i = item / {{ [count, 1]|max }}u;
    set_tall({{ n }}u + r, i, fma(-tall(j, i), solution(r, j), tall({{ n }}u + r, i)));
}

fn team_substitute() {
    for (var j = {{ n - 1 }}u; j > 0u; j--) {
        for (var item = lane; item < {{ count }}u * j; item += {{ plan.lanes }}u) { eliminate(j, item); }
        team_sync();
    }
}
{% endif %}
{% endmacro %}
