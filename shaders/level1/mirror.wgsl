// On the bits, or a compiler would halve the sum in place of its terms.
fn half_of_large(x: real) -> real { return with_high_bits(x, high_bits(x) - SMALLEST_NORMAL_BITS); }

// What an entry becomes, given its mirror image. A mean is the same bits in either order.
fn mirrored(own: real, image: real) -> real {
{% if averages %}
    let sum = own + image;
    let overflows = !is_finite(sum) & is_finite(own) & is_finite(image);
    return select(0.5 * sum, half_of_large(own) + half_of_large(image), overflows);
{% else %}
    return image;
{% endif %}
}
