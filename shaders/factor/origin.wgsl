{# Reads the pivots `piv_width` at a time, which is 0 if there are none. With `blocks`, they are those of LDLᵀ. #}
{% import "factor/steps.wgsl" as steps %}
// What the exchanges say about row i: the row that they bring there, and the other row of its 2×2 block, or else i.
struct Origin {
    source: u32,
    partner: u32,
    valid: bool,
}

fn trace(i: u32) -> Origin {
    var origin = Origin(i, i, true);
{% if piv_width %}
    var in_block = false;
    var later = 0;
    {% call(window) steps.each(n, 1 if n <= 64 else n, descending=true) %}
        let code = i32({{ "piv_load(k)[%d]"|format(window[0] % piv_width) if n <= 64 and piv_width > 1 else "piv_get(k)" }});
        var other = u32(code);
        {% if blocks %}
        // Going backwards, a block's second row comes first, and it alone is exchanged.
        let opens = !in_block & (code < 0);
        origin.valid &= select(!opens | (k > 0u), code == later, in_block);
        later = code;
        origin.partner = select(select(origin.partner, k + 1u, in_block & (i == k)), max(k, 1u) - 1u, opens & (i == k));
        other = select(select(other, k, in_block), ~other, opens);
        in_block = opens;
        {% endif %}
        origin.valid &= other < {{ n }}u;
        origin.source = select(select(origin.source, k, origin.source == other), other, origin.source == k);
    {% endcall %}
    origin.source = min(origin.source, {{ [n - 1, 0]|max }}u);
{% endif %}
    return origin;
}
