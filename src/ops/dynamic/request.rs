//! Matches a dynamic call's names to an op and its parameters.

use super::array::brief;
use super::blas_form::{self, blas_arguments};
use super::{Given, HostCall, shaped_form};
use crate::ops::param::Kind;
use crate::registry::{self, Op};
use crate::{Arg, Call, DType, Error, Result, Rhs};
use serde_json::Value;
use std::collections::BTreeMap;

const MOST_MENTIONS: usize = 5;

/// The op that `name` means, and the precision that a letter as in `sgemm` or `idamax` gives.
pub fn resolve_op(name: &str) -> Result<(&'static Op, Option<DType>)> {
    let lower = name.to_ascii_lowercase();
    let lettered = [("s", DType::F32), ("d", DType::F64)].into_iter().find_map(|(letter, dtype)| {
        let index_op =
            lower.strip_prefix('i').and_then(|rest| rest.strip_prefix(letter)).map(|rest| format!("i{rest}"));
        let op = registry::find(&index_op.or(lower.strip_prefix(letter).map(String::from))?)?;
        Some((op, Some(dtype)))
    });
    registry::find(name).map(|op| (op, None)).or(lettered).ok_or_else(|| {
        let unlettered = lower.strip_prefix(['c', 'z', 'h']).and_then(registry::find);
        let known = registry::all().flat_map(Op::names);
        let advice = match unlettered {
            Some(_) => ". glass has no complex or half precision".into(),
            None => mentions(name)
                .or_else(|| suggestion(&lower, known))
                .unwrap_or_else(|| ". `glass ops` lists them".into()),
        };
        Error::argument("op", format_args!("{name:?} is unknown{advice}"))
    })
}

/// The few ops whose summary has `word`, as that of `geqrf` has QR.
fn mentions(word: &str) -> Option<String> {
    let has_word = |op: &&Op| op.summary().split([' ', ',', ':']).any(|other| other.eq_ignore_ascii_case(word));
    let names: Vec<_> = registry::all().filter(has_word).map(|op| op.name).collect();
    (word.len() > 1 && (1..=MOST_MENTIONS).contains(&names.len()))
        .then(|| format!(". Did you mean {}?", names.join(" or ")))
}

fn suggestion<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let distances = known.map(|known| (strsim::osa_distance(&name.to_lowercase(), &known.to_lowercase()), known));
    let (_, nearest) = distances.filter(|(distance, _)| *distance <= name.len().min(6) / 3).min()?;
    Some(format!(". Did you mean {nearest}?"))
}

/// A dynamic call as it was given.
#[derive(Clone, Debug)]
pub struct Request {
    /// The op's declaration.
    pub op: &'static Op,
    dtype: Option<DType>,
    /// By each argument's own spelling.
    pub(super) args: BTreeMap<String, Given>,
    unnamed: usize,
}

impl Request {
    /// A call of the op `name`, with no arguments yet.
    pub fn new(name: &str) -> Result<Self> {
        let (op, dtype) = resolve_op(name)?;
        Ok(Self { op, dtype, args: BTreeMap::new(), unnamed: 0 })
    }

    /// Reads `{"op": …, "args": […], NAME: VALUE…}`. The keys that make it a test case are passed over.
    pub fn from_json(json: Value) -> Result<Self> {
        let Value::Object(fields) = json else {
            return Err(Error::argument("a call", format_args!("must be a JSON object, but it is {}", brief(&json))));
        };
        let name = fields.iter().find(|(key, _)| key.eq_ignore_ascii_case("op")).and_then(|(_, name)| name.as_str());
        let mut request = Self::new(name.ok_or_else(|| Error::argument("op", "must give the op's name"))?)?;
        // An op may have a `tol` of its own, which only a test case takes for itself.
        let is_case = fields.contains_key("expect");
        for (key, value) in fields {
            match (key.to_ascii_lowercase().as_str(), value) {
                ("op" | "label" | "expect", _) => {}
                ("tol" | "relative", _) if is_case => {}
                ("args", Value::Array(args)) => args.into_iter().try_for_each(|arg| request.push(Given::Json(arg)))?,
                ("args", _) => return Err(Error::argument("args", "must be a list")),
                (_, value) => request.set(&key, Given::Json(value))?,
            }
        }
        Ok(request)
    }

    /// Gives the next operand in the op's order.
    pub fn push(&mut self, given: Given) -> Result<()> {
        let Some(param) = self.op.operands().nth(self.unnamed) else {
            let names: Vec<_> = self.op.operands().map(|param| param.name).collect();
            return Err(Error::argument(
                self.op.name,
                format_args!("has too many operands: it takes {}", names.join(", ")),
            ));
        };
        self.unnamed += 1;
        self.set(param.name, given)
    }

    /// Gives an argument by name. Letter case matters only where the op has both spellings.
    pub fn set(&mut self, name: &str, given: Given) -> Result<()> {
        if name.eq_ignore_ascii_case("dtype") {
            let word = given.word("dtype", &[&["f32", "float32"], &["f64", "float64"]])?;
            let dtype = if word == "f32" { DType::F32 } else { DType::F64 };
            return match self.dtype.replace(dtype) {
                Some(earlier) if earlier != dtype => {
                    Err(Error::argument("dtype", format_args!("is {dtype}, but the call already asks for {earlier}")))
                }
                _ => Ok(()),
            };
        }
        let declared = self.op.params.iter().map(|param| param.name.to_string());
        let known: Vec<String> = declared.chain(blas_arguments(self.op).into_iter().map(|arg| arg.name)).collect();
        let exact = known.iter().find(|known| *known == name);
        let Some(spelling) = exact.or_else(|| known.iter().find(|known| known.eq_ignore_ascii_case(name))) else {
            let advice = suggestion(name, known.iter().map(String::as_str));
            let advice = advice.unwrap_or_else(|| format!(". It takes {}", known.join(", ")));
            return Err(Error::argument(name, format_args!("is not an argument of {}{advice}", self.op.name)));
        };
        match self.args.insert(spelling.clone(), given) {
            Some(_) => Err(Error::argument(spelling, "is given twice")),
            None => Ok(()),
        }
    }

    /// The precision that the call names, or else its typed arrays' own, promoted as in NumPy. `None` asks for the
    /// device's best.
    pub fn precision(&self) -> Option<DType> {
        let reals = || self.op.params.iter().filter(|p| p.dtype.is_none()).filter_map(|p| self.args.get(p.name));
        let has = |dtype| reals().any(|given| matches!(given, Given::Typed(array) if array.values.dtype() == dtype));
        let needs_more_than_f32 = |given: &Given| match given {
            Given::Typed(array) => array.values.dtype() != DType::F32,
            Given::Text(_) | Given::Table(_) => true,
            Given::Json(_) | Given::Narrow(_) => false,
        };
        let single = has(DType::F32) && !reals().any(needs_more_than_f32);
        self.dtype.or(has(DType::F64).then_some(DType::F64)).or(single.then_some(DType::F32))
    }

    /// Checks every argument, for a call in `dtype`.
    pub fn check(mut self, dtype: DType) -> Result<HostCall> {
        let mut host = HostCall::new(Call::new(self.op, dtype));
        let names_triangle = self.args.contains_key("uplo");
        let names_matrix =
            self.args.get("rhs").is_some_and(|rhs| rhs.word("rhs", Rhs::CHOICES) == Ok(Rhs::Matrix.word()));
        let blas_form = self.op.family.has_blas_form() && self.args.contains_key("n");
        for param in self.op.params {
            let Some(given) = self.args.remove(param.name) else { continue };
            let may_be_flat = blas_form || (param.is_rhs && !names_matrix);
            let given = given.squeezed(if may_be_flat { param.rank().min(1) } else { param.rank() });
            let arg = match param.kind {
                Kind::Flag(choices) => Arg::Word(given.word(param.name, choices)?),
                Kind::Integer(_) => Arg::Integer(given.count(param.name)?),
                Kind::Scalar(_) if given.is_single() => Arg::Float(given.float(param.name)?),
                Kind::Scalar(_) | Kind::Array => {
                    let array = given.into_array(param.name, host.call.dtype_of(param))?;
                    Arg::Array(host.adopt(array))
                }
            };
            host.call.set(param.name, arg);
        }
        if blas_form {
            blas_form::arrange(&mut host, &self.args)?;
        } else {
            blas_form::refuse_arguments(&self.args)?;
            shaped_form::arrange(&mut host, names_triangle)?;
        }
        host.call.check_kinds()?;
        host.check_extents()?;
        Ok(host)
    }
}
