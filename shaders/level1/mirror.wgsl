// What an entry becomes, given its mirror image. A mean is the same bits in either order.
fn mirrored(own: real, image: real) -> real {
{% if averages %}
    let sum = own + image;
    return select(fma(real(0.5), own, 0.5 * image), 0.5 * sum, is_finite(sum));
{% else %}
    return image;
{% endif %}
}
