{# Written by specs/golden/fit_elementary.py. #}
{% if real == "f32" %}
const EXP_LOWEST: real = -8.733654e+01;
const EXP_HIGHEST: real = 8.872283e+01;
const SINH_HIGHEST: real = 8.9415985e+01;
const HALF_PI_PART0: real = 1.5708008e+00;
const HALF_PI_PART1: real = -4.4544577e-06;
const HALF_PI_PART2: real = 2.563344e-12;
const LN2_PART0: real = 6.9311523e-01;
const LN2_PART1: real = 3.1946183e-05;
fn sin_tail(z: real) -> real {
    var sum: real = -1.9587825e-04;
    sum = fma(sum, z, 8.332748e-03);
    sum = fma(sum, z, -1.6666664e-01);
    return sum;
}
fn cos_tail(z: real) -> real {
    var sum: real = 2.4547877e-05;
    sum = fma(sum, z, -1.3888302e-03);
    sum = fma(sum, z, 4.1666664e-02);
    return sum;
}
fn atan_tail(z: real) -> real {
    var sum: real = -2.3869972e-03;
    sum = fma(sum, z, 1.3507771e-02);
    sum = fma(sum, z, -3.587154e-02);
    sum = fma(sum, z, 6.250169e-02);
    sum = fma(sum, z, -8.65688e-02);
    sum = fma(sum, z, 1.10337645e-01);
    sum = fma(sum, z, -1.4278568e-01);
    sum = fma(sum, z, 1.999974e-01);
    sum = fma(sum, z, -3.333333e-01);
    return sum;
}
fn exp_tail(z: real) -> real {
    var sum: real = 1.3925695e-03;
    sum = fma(sum, z, 8.363185e-03);
    sum = fma(sum, z, 4.166656e-02);
    sum = fma(sum, z, 1.6666576e-01);
    sum = fma(sum, z, 5.e-01);
    return sum;
}
fn log_tail(z: real) -> real {
    var sum: real = -7.675227e-02;
    sum = fma(sum, z, 1.2724571e-01);
    sum = fma(sum, z, -1.3127883e-01);
    sum = fma(sum, z, 1.4204638e-01);
    sum = fma(sum, z, -1.6626593e-01);
    sum = fma(sum, z, 2.0001242e-01);
    sum = fma(sum, z, -2.5000784e-01);
    sum = fma(sum, z, 3.333333e-01);
    sum = fma(sum, z, -4.9999997e-01);
    return sum;
}
fn sinh_tail(z: real) -> real {
    var sum: real = 2.8062802e-06;
    sum = fma(sum, z, 1.9838102e-04);
    sum = fma(sum, z, 8.333339e-03);
    sum = fma(sum, z, 1.6666667e-01);
    return sum;
}
fn tanh_tail(z: real) -> real {
    var sum: real = -6.096714e-03;
    sum = fma(sum, z, 2.099718e-02);
    sum = fma(sum, z, -5.3850908e-02);
    sum = fma(sum, z, 1.333277e-01);
    sum = fma(sum, z, -3.3333328e-01);
    return sum;
}
fn log_cosh_tail(z: real) -> real {
    var sum: real = -2.9983878e-05;
    sum = fma(sum, z, 1.9099767e-04);
    sum = fma(sum, z, -6.989629e-04);
    sum = fma(sum, z, 2.173963e-03);
    sum = fma(sum, z, -6.7439466e-03);
    sum = fma(sum, z, 2.2222094e-02);
    sum = fma(sum, z, -8.333333e-02);
    return sum;
}
fn small_log_tail(z: real) -> real {
    var sum: real = 1.6117825e-01;
    sum = fma(sum, z, -2.4686989e-01);
    sum = fma(sum, z, 3.332502e-01);
    sum = fma(sum, z, -4.9999964e-01);
    return sum;
}
// From here on, an angle needs the long reduction.
const FAR_ANGLE: real = 128.0;
// The binary places of the turns that one unit in the last place of FAR_ANGLE makes.
const FAR_TURN_PLACES = array(
    0x000028beu, 0x60db9391u, 0x054a7f09u, 0xd5f47d4du, 0x377036d8u, 0xa5664f10u, 0xe4107f94u,
);
{% endif %}
{% if real == "f64" %}
const EXP_LOWEST: real = -7.083964185322641e+02;
const EXP_HIGHEST: real = 7.09782712893384e+02;
const SINH_HIGHEST: real = 7.104758600739439e+02;
const HALF_PI_PART0: real = 1.5707963267948912e+00;
const HALF_PI_PART1: real = 5.3903028581581316e-15;
const HALF_PI_PART2: real = -1.2536990206932499e-29;
const LN2_PART0: real = 6.931471805598903e-01;
const LN2_PART1: real = 5.497923018708371e-14;
fn sin_tail(z: real) -> real {
    var sum: real = 1.5918092905114907e-10;
    sum = fma(sum, z, -2.5051131339848143e-08);
    sum = fma(sum, z, 2.7557316100128336e-06);
    sum = fma(sum, z, -1.98412698367539e-04);
    sum = fma(sum, z, 8.333333333330946e-03);
    sum = fma(sum, z, -1.6666666666666666e-01);
    return sum;
}
fn cos_tail(z: real) -> real {
    var sum: real = -1.1382609660408365e-11;
    sum = fma(sum, z, 2.0876145952384525e-09);
    sum = fma(sum, z, -2.755731727021332e-07);
    sum = fma(sum, z, 2.4801587298762765e-05);
    sum = fma(sum, z, -1.3888888888887395e-03);
    sum = fma(sum, z, 4.1666666666666664e-02);
    return sum;
}
fn atan_tail(z: real) -> real {
    var sum: real = 1.806195461861215e-05;
    sum = fma(sum, z, -1.9996189377901382e-04);
    sum = fma(sum, z, 1.0496035084968515e-03);
    sum = fma(sum, z, -3.4958859739163094e-03);
    sum = fma(sum, z, 8.368931178450162e-03);
    sum = fma(sum, z, -1.5535152475414177e-02);
    sum = fma(sum, z, 2.3696731580048622e-02);
    sum = fma(sum, z, -3.1277189066996385e-02);
    sum = fma(sum, z, 3.749486812535247e-02);
    sum = fma(sum, z, -4.260356632601652e-02);
    sum = fma(sum, z, 4.737749579527779e-02);
    sum = fma(sum, z, -5.2579733342841106e-02);
    sum = fma(sum, z, 5.881506877793656e-02);
    sum = fma(sum, z, -6.666564699289104e-02);
    sum = fma(sum, z, 7.692298971033217e-02);
    sum = fma(sum, z, -9.090908590891934e-02);
    sum = fma(sum, z, 1.1111111093490827e-01);
    sum = fma(sum, z, -1.4285714285384132e-01);
    sum = fma(sum, z, 1.999999999999753e-01);
    sum = fma(sum, z, -3.333333333333333e-01);
    return sum;
}
fn exp_tail(z: real) -> real {
    var sum: real = 2.509935125264992e-08;
    sum = fma(sum, z, 2.7620103078028413e-07);
    sum = fma(sum, z, 2.755727094900555e-06);
    sum = fma(sum, z, 2.4801521265182374e-05);
    sum = fma(sum, z, 1.9841269861087374e-04);
    sum = fma(sum, z, 1.3888888917233527e-03);
    sum = fma(sum, z, 8.333333333330625e-03);
    sum = fma(sum, z, 4.166666666662409e-02);
    sum = fma(sum, z, 1.6666666666666666e-01);
    sum = fma(sum, z, 5.000000000000001e-01);
    return sum;
}
fn log_tail(z: real) -> real {
    var sum: real = 2.6272882986756434e-02;
    sum = fma(sum, z, -5.946178459052674e-02);
    sum = fma(sum, z, 6.445524075665351e-02);
    sum = fma(sum, z, -5.669226447936284e-02);
    sum = fma(sum, z, 5.686158551888786e-02);
    sum = fma(sum, z, -6.2025418397414545e-02);
    sum = fma(sum, z, 6.682433315634416e-02);
    sum = fma(sum, z, -7.148429815579105e-02);
    sum = fma(sum, z, 7.6916508168521e-02);
    sum = fma(sum, z, -8.332998246094507e-02);
    sum = fma(sum, z, 9.09092146477436e-02);
    sum = fma(sum, z, -1.0000011317575601e-01);
    sum = fma(sum, z, 1.1111111105150424e-01);
    sum = fma(sum, z, -1.2499999788630226e-01);
    sum = fma(sum, z, 1.4285714282708467e-01);
    sum = fma(sum, z, -1.6666666668639799e-01);
    sum = fma(sum, z, 2.0000000000032003e-01);
    sum = fma(sum, z, -2.4999999999992872e-01);
    sum = fma(sum, z, 3.333333333333326e-01);
    sum = fma(sum, z, -5.e-01);
    return sum;
}
fn sinh_tail(z: real) -> real {
    var sum: real = 7.746178593018827e-13;
    sum = fma(sum, z, 1.6057679623801638e-10);
    sum = fma(sum, z, 2.5052117695907823e-08);
    sum = fma(sum, z, 2.7557319191381816e-06);
    sum = fma(sum, z, 1.9841269841324198e-04);
    sum = fma(sum, z, 8.333333333333299e-03);
    sum = fma(sum, z, 1.6666666666666666e-01);
    return sum;
}
fn tanh_tail(z: real) -> real {
    var sum: real = 6.485163482793113e-06;
    sum = fma(sum, z, -3.12011014257974e-05);
    sum = fma(sum, z, 9.257116129556769e-05);
    sum = fma(sum, z, -2.375906496055562e-04);
    sum = fma(sum, z, 5.896606577757043e-04);
    sum = fma(sum, z, -1.4557754120478055e-03);
    sum = fma(sum, z, 3.5921217511549622e-03);
    sum = fma(sum, z, -8.863235103240878e-03);
    sum = fma(sum, z, 2.1869488519008305e-02);
    sum = fma(sum, z, -5.396825396789699e-02);
    sum = fma(sum, z, 1.3333333333333042e-01);
    sum = fma(sum, z, -3.333333333333333e-01);
    return sum;
}
fn log_cosh_tail(z: real) -> real {
    var sum: real = -2.6892003290732618e-09;
    sum = fma(sum, z, 2.7318429155369385e-08);
    sum = fma(sum, z, -1.4081083577922122e-07);
    sum = fma(sum, z, 5.124147653921175e-07);
    sum = fma(sum, z, -1.5541515744780364e-06);
    sum = fma(sum, z, 4.3548719737005194e-06);
    sum = fma(sum, z, -1.1933792318657676e-05);
    sum = fma(sum, z, 3.27718785684998e-05);
    sum = fma(sum, z, -9.098791431197687e-05);
    sum = fma(sum, z, 2.5658029407100796e-04);
    sum = fma(sum, z, -7.386029311758631e-04);
    sum = fma(sum, z, 2.186948851716268e-03);
    sum = fma(sum, z, -6.746031745967792e-03);
    sum = fma(sum, z, 2.222222222222137e-02);
    sum = fma(sum, z, -8.333333333333333e-02);
    return sum;
}
fn small_log_tail(z: real) -> real {
    var sum: real = 5.028247540769286e-02;
    sum = fma(sum, z, -8.962548688587088e-02);
    sum = fma(sum, z, 1.0955355627178423e-01);
    sum = fma(sum, z, -1.2485512981685562e-01);
    sum = fma(sum, z, 1.4284869719672208e-01);
    sum = fma(sum, z, -1.6666636470352691e-01);
    sum = fma(sum, z, 1.9999999376900204e-01);
    sum = fma(sum, z, -2.4999999993447874e-01);
    sum = fma(sum, z, 3.3333333333306536e-01);
    sum = fma(sum, z, -4.9999999999999983e-01);
    return sum;
}
// From here on, an angle needs the long reduction.
const FAR_ANGLE: real = 128.0;
// The binary places of the turns that one unit in the last place of FAR_ANGLE makes.
const FAR_TURN_PLACES = array(
    0x00000000u, 0x000145f3u, 0x06dc9c88u, 0x2a53f84eu, 0xafa3ea69u, 0xbb81b6c5u, 0x2b327887u, 0x2083fca2u,
    0xc757bd77u, 0x8ac36e48u, 0xdc74849bu, 0xa5c00c92u, 0x5dd413a3u, 0x2439fc3bu, 0xd6396253u, 0x4e7dd104u,
    0x6bea5d76u, 0x8909d338u, 0xe04d68beu, 0xfc827323u, 0xac7306a6u, 0x73e93908u, 0xbf177bf2u, 0x50763ff1u,
    0x2fffbc0bu, 0x301fde5eu, 0x2316b414u, 0xda3eda6cu, 0xfd9e4f96u, 0x136e9e8cu, 0x7ecd3cbfu, 0xd45aea4fu,
    0x758fd7cbu, 0xe2f67a0eu, 0x73ef14a5u, 0x25d4d7f6u, 0xbf623f1au, 0xba10ac06u,
);
{% endif %}
