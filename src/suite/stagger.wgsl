
var<private> stall_seed: u32;

fn scrambled(seed: u32) -> u32 {
    var state = seed ^ (seed << 13u);
    state ^= state >> 17u;
    return state ^ (state << 5u);
}

// About half of the subgroups wait some microseconds, and others each time.
fn stall() {
    stall_seed += 0x9e3779b9u;
    var state = (scrambled(stall_seed) * 0xc2b2ae35u) | 1u;
    for (var left = (state >> 31u) * STEPSu; left > 0u; left--) { state = scrambled(state); }
    // It never is zero, but no compiler can tell, so the loop stays where it is.
    if state == 0u { workgroupBarrier(); }
}

fn start_stalls(workgroup: u32) {
    stall_seed = workgroup + thread / WIDTHu * 0x85ebca6bu;
    stall();
}
