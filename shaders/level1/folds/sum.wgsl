alias State = real;

fn empty() -> State { return 0.0; }
fn combine(a: State, b: State) -> State { return a + b; }

{% if variant == "products" %}
fn absorb(total: State, index: u32, x: real, y: real) -> State { return fma(x, y, total); }
{% elif variant == "distances" %}
fn absorb(total: State, index: u32, x: real, y: real) -> State { return total + abs(x - y); }
{% elif variant == "magnitudes" %}
fn absorb(total: State, index: u32, x: real) -> State { return total + abs(x); }
{% else %}
fn absorb(total: State, index: u32, x: real) -> State { return total + x; }
{% endif %}

{% if is_last %}
fn finish(total: State) { result_set(total); }
{% endif %}
