{#
What a team of the eigensolvers shares. It is in workgroup memory whatever the tier, since a lane reads several entries
there in one access. A team of one lane keeps it to itself.
#}
{% set alone = plan.lanes == 1 %}
{% set space, copies = ("private", 1) if alone else ("workgroup", plan.teams) %}
// Odd pitches keep neighbouring teams in different banks.
{% set pitch = plan.exchange %}
{% set pairs = n + 1 - n % 2 %}

// A reflector's vector, and the multiples of it that the rows lose.
var<{{ space }}> vector: array<array<real, {{ pitch }}>, {{ copies }}>;
var<{{ space }}> weights: array<array<real, {{ pitch }}>, {{ copies }}>;
// The reduced matrix. Entry i has the diagonal's in y, and the one above it in x.
var<{{ space }}> reduced: array<array<vec2<real>, {{ pairs }}>, {{ copies }}>;
// A whole number for each row.
var<{{ space }}> marks: array<array<u32, {{ pitch }}>, {{ copies }}>;

fn own() -> u32 { return {{ "0u" if alone else "team" }}; }

// Every lane of the workgroup must reach this.
fn team_sync() {
    {{ "" if alone else "workgroupBarrier();" }}
}
