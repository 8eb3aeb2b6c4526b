//! Softmax and arg-reductions.

use super::checked::Checked;
use super::declare::{Family::Softmax as Family, Op};
use super::level1::map;
use super::level1::reduce::{Fold, SEGMENT, State, reducing_plan, segment_kernel, within_bindings};
use super::param::{ALPHA, Param};
use crate::kernels::{Hints, Launcher, Operand};
use crate::{DType, Error, Result, Scalar, Tensor};

const X: Param = Param::array("x", "n").spec("array").unread_if_zero("alpha");
const VALUES: Param = Param::array("x", "n").spec("array");
const KEYS: Param = Param::array("keys", "n");
const INDICES: Param = Param::array("indices", "n").of(DType::U32);
const RESULT: Param = Param::array("result", "").written("result");
const INDEX: Param = RESULT.of(DType::U32);
const VALUE: Param = Param::array("value", "").written("value");

const WEIGHTS: Fold = Fold { shader: "robot/softmax_fold.wgsl", variant: "", state: State::Reals };

const fn not_empty(launch: fn(&Checked, &mut Launcher) -> Result<()>) -> Op {
    Op {
        derive: |sizes| match sizes.get("n") {
            Some(0) => Err(Error::argument("n", "must be at least 1, since an empty vector has no largest element")),
            _ => Ok(()),
        },
        ..Op::usual(Family, launch)
    }
}

ops! {
    /// yᵢ = eᵢ / Σeⱼ, with eᵢ = exp(α(xᵢ − x*))
    ///
    /// x* is the largest x, or the smallest if α < 0. If it is infinite, the elements equal to it share the weight.
    /// α = 0 gives equal weights, and otherwise one NaN makes every weight NaN. y may be x. A vector of more than 1024
    /// elements is read twice.
    softmax(x: &Tensor<T> = X, y: &Tensor<T> = Param::array("y", "n").written("result").may_be(&["x"])) -> Softmax {
        /// The inverse temperature.
        alpha: impl Scalar<T> = ALPHA,
    } not_empty(|call, launcher| weigh(call, launcher, "y"));

    /// ln Σ exp(αxᵢ), with no overflow
    ///
    /// With x* as in `softmax`, it is αx* if that is infinite. α = 0 gives ln n.
    logsumexp(x: &Tensor<T> = X, result: &Tensor<T> = RESULT) -> Logsumexp {
        /// The inverse temperature.
        alpha: impl Scalar<T> = ALPHA,
    } not_empty(|call, launcher| weigh(call, launcher, "result"));

    /// The index of the largest xᵢ, from 0, and its value
    ///
    /// The lowest index wins a tie, and NaN is ignored. A vector that is all NaN gives 0 and NaN.
    argmax(x: &Tensor<T> = VALUES, result: &Tensor<u32> = INDEX, value: &Tensor<T> = VALUE) -> Argmax {}
    not_empty(|call, launcher| locate(call, launcher, "largest"));

    /// As `argmax`, for the smallest xᵢ
    argmin(x: &Tensor<T> = VALUES, result: &Tensor<u32> = INDEX, value: &Tensor<T> = VALUE) -> Argmin {}
    not_empty(|call, launcher| locate(call, launcher, "smallest"));

    /// The one of `indices` that goes with the largest of `keys`
    ///
    /// The lowest of the tied indices wins. A pair whose key is NaN or whose index is 0xFFFFFFFF is no candidate, and
    /// with no candidate the result is 0xFFFFFFFF.
    argmax_pair(keys: &Tensor<T> = KEYS, indices: &Tensor<u32> = INDICES, result: &Tensor<u32> = INDEX) -> ArgmaxPair {}
    Op::usual(Family, |call, launcher| Fold::pair("largest").of(&["keys", "indices"], call, launcher));

    /// As `argmax_pair`, for the smallest key
    argmin_pair(keys: &Tensor<T> = KEYS, indices: &Tensor<u32> = INDICES, result: &Tensor<u32> = INDEX) -> ArgminPair {}
    Op::usual(Family, |call, launcher| Fold::pair("smallest").of(&["keys", "indices"], call, launcher));
}

fn locate(call: &Checked, launcher: &mut Launcher, variant: &'static str) -> Result<()> {
    Fold::position(variant).launch(launcher, call.named(&["x"]), &[], &call.named(&["result", "value"]))
}

/// Stores must fill their cache lines. Neighbouring lanes make them, or for short odd lengths a stage does.
fn storing_plan(n: usize, y: Operand) -> (Hints, Operand) {
    let runs = n.div_ceil(4).next_power_of_two();
    let is_staged = (3..64).contains(&n) && !n.is_multiple_of(4);
    let lanes = if is_staged && runs <= 4 { 1 } else { (runs / 2).clamp(runs.min(2), 32) };
    (Hints { lanes: Some(lanes), staged: Some(true), ..Hints::default() }, if is_staged { y.stageable() } else { y })
}

/// The `output` is softmax's y, or logsumexp's result.
fn weigh(call: &Checked, launcher: &mut Launcher, output: &'static str) -> Result<()> {
    let (x, n) = (within_bindings(launcher, call.view("x"))?, call.sizes["n"]);
    let written = call.view(output);
    if n <= SEGMENT && launcher.axis_to_cut(&written, &written.axes[call.batch.len()..]).is_none() {
        let operand = Operand::write(output).wide();
        let (plan, operand) =
            if output == "y" { storing_plan(n, operand) } else { (reducing_plan(&x, call.batch.len()), operand) };
        let kernel = segment_kernel("robot/softmax_team.wgsl", call.batch.len(), n)
            .prefer(plan)
            .operand(Operand::read("x").wide(), x)
            .operand(Operand::read("alpha"), call.view("alpha"))
            .operand(operand, written);
        return launcher.run(kernel);
    }
    let (vectors, alpha) = (vec![("x", x)], call.named(&["alpha"]));
    if output == "result" {
        return WEIGHTS.launch(launcher, vectors, &alpha, &[(output, written)]);
    }
    let scratch = || launcher.gpu.allocate(launcher.real, &call.batch);
    let totals = vec![("top", scratch()?), ("rest", scratch()?)];
    WEIGHTS.launch(launcher, vectors.clone(), &alpha, &totals)?;
    let library = ["common/elementary.wgsl", "robot/softmax.wgsl"];
    map::apply(launcher, &library, "softmax", &[vectors, alpha, totals].concat(), &[(output, written)])
}
