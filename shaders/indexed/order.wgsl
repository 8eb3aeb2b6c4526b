{# Each index stands for `params.spread` items, whose keys count up from it. `order` lists the items, unless they are in order. #}

fn key_of(item: u32) -> u32 {
    return indices_get(item / params.spread) + item % params.spread;
}

fn item_at(position: u32) -> u32 {
    return {{ "order_get(position)" if "order" in operands else "position" }};
}
