//! Exports an op's WGSL function, for the caller's own kernel.

use super::declare::{Convention, Family, Op};
use super::dynamic::resolve_op;
use super::param::Kind;
use super::shapes::Sizes;
use crate::kernels::{Export, Teams};
use crate::{Call, DType, Error, Result, Tier};
use minijinja::{Value, context, value::Serde};
use std::collections::BTreeMap;

const LONGEST_PREFIX: usize = 64;
/// A team keeps its matrix in registers, and the text grows with the entries of one lane.
const MOST_ROWS: usize = 64;
const MOST_LANE_ENTRIES: usize = 1024;
const MOST_SUBGROUP_LANES: usize = 128;
const MOST_WORKGROUP_LANES: usize = 256;
const MOST_THREADS: usize = 1024;
const USUAL_LANES: usize = 32;
const USUAL_THREADS: usize = 64;

/// Asks for an op's WGSL function: the text that the op itself runs, to be called from another kernel.
///
/// ```
/// use glass::{DType, Export, Shader};
/// let exports = [
///     Shader::new("quat_rotate")?.export()?,
///     Shader::new("posv")?.size("n", 6).export()?,
///     Shader::new("posv")?.size("n", 12).dtype(DType::F64).lanes(4).prefix("wide_").export()?,
/// ];
/// assert_eq!(exports[2].function, "wide_posv");
/// let source = Export::module(&exports) + "@compute @workgroup_size(64) fn main() { /* … */ }";
/// # Ok::<(), glass::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "a shader has no text until it is exported"]
pub struct Shader {
    op: &'static Op,
    dtype: DType,
    sizes: BTreeMap<String, usize>,
    prefix: String,
    tier: Option<Tier>,
    lanes: Option<usize>,
    threads: Option<usize>,
}

impl Shader {
    /// The function of the op `name`. It is in f32, unless the name has a letter as `dposv` does.
    pub fn new(name: &str) -> Result<Self> {
        let (op, dtype) = resolve_op(name)?;
        if op.convention.is_none() {
            let complaint = "has no function to export. `glass shader` lists the ops that do";
            return Err(Error::Argument { name: "op".into(), message: format!("{} {complaint}", op.name) });
        }
        let (dtype, sizes, prefix) = (dtype.unwrap_or(DType::F32), BTreeMap::new(), String::new());
        Ok(Self { op, dtype, sizes, prefix, tier: None, lanes: None, threads: None })
    }

    /// The precision.
    pub fn dtype(self, dtype: DType) -> Self {
        Self { dtype, ..self }
    }

    /// One of the sizes that [`Op::exported_sizes`] names.
    pub fn size(mut self, name: &str, value: usize) -> Self {
        self.sizes.insert(name.into(), value);
        self
    }

    /// What every name starts with, so that one module can hold several exports of one op.
    pub fn prefix(self, prefix: &str) -> Self {
        Self { prefix: prefix.into(), ..self }
    }

    /// How the lanes of a factorization talk. It is the thread tier, or with several lanes the workgroup tier.
    pub fn tier(self, tier: Tier) -> Self {
        Self { tier: Some(tier), ..self }
    }

    /// The invocations that share one factorization.
    pub fn lanes(self, lanes: usize) -> Self {
        Self { lanes: Some(lanes), ..self }
    }

    /// The size of the calling workgroup, in the workgroup tier. It is a multiple of the lanes.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Checks the request and makes the text. It needs no device.
    pub fn export(&self) -> Result<Export> {
        self.export_for(None)
    }

    /// As [`Self::export`], from the shaders as a test has changed them for `gpu`.
    #[doc(hidden)]
    pub fn export_for(&self, gpu: Option<&crate::Gpu>) -> Result<Export> {
        let op = self.op;
        if !DType::REALS.contains(&self.dtype) {
            return Err(Error::argument("dtype", format_args!("must be f32 or f64, but it is {}", self.dtype)));
        }
        self.check_prefix()?;
        let sizes = self.checked_sizes()?;
        let is_team = op.convention == Some(Convention::Team);
        if is_team {
            op.exported_sizes().into_iter().try_for_each(|name| require_within(name, sizes[name], MOST_ROWS))?;
        }
        let teams = if is_team { self.teams(sizes.get("m"), sizes["n"]) } else { self.teams(None, 1) }?;
        if !is_team && teams.tier != Tier::Thread {
            return Err(Error::argument("tier", format_args!("must be thread, since one invocation runs {}", op.name)));
        }
        // WGSL has functions of these ops' names.
        let root = if op.family == Family::Elementary { format!("precise_{}", op.name) } else { op.name.into() };
        let arguments = || op.params.iter().filter(|param| !is_team && !param.is_storage_only);
        let options = arguments().filter(|param| !param.doc.is_empty() && !param.is_written()).map(|param| {
            let choices = if let Kind::Flag(choices) = param.kind { choices } else { &[] };
            let words: Vec<_> = choices.iter().map(|choice| choice[0]).collect();
            context! { name => param.name, doc => param.doc.trim(), words }
        });
        let outputs = op.params.iter().filter(|param| param.is_written()).map(|param| param.output);
        let variables = context! {
            op => op.name,
            version => env!("CARGO_PKG_VERSION"),
            library => op.library.to_vec(),
            convention => Value::from(Serde(op.convention)),
            // What an op promises of a failed problem's operands is the work of its kernel, not of the function.
            description => if is_team { op.summary().into() } else { op.description() },
            options => options.collect::<Vec<_>>(),
            outputs => outputs.collect::<Vec<_>>(),
            ..Value::from(Serde(sizes.iter().collect::<BTreeMap<_, _>>()))
        };
        Export::new(&root, format!("{}{root}", self.prefix), self.dtype, teams, variables, gpu)
    }

    fn check_prefix(&self) -> Result<()> {
        let prefix = &self.prefix;
        Error::check_limit("bytes in the prefix", prefix.len() as u64, LONGEST_PREFIX as u64)?;
        let fits = |(at, c): (usize, char)| c.is_ascii_alphabetic() || (at > 0 && (c.is_ascii_digit() || c == '_'));
        if prefix.chars().enumerate().all(fits) {
            return Ok(());
        }
        let rule = "must be an ASCII letter, and then letters, digits or underscores";
        Err(Error::argument("prefix", format_args!("{rule}, but it is {prefix:?}")))
    }

    fn checked_sizes(&self) -> Result<Sizes> {
        let (op, names, mut sizes) = (self.op, self.op.exported_sizes(), Sizes::default());
        if let Some(unknown) = self.sizes.keys().find(|name| !names.contains(&name.as_str())) {
            let known = names.first().map_or("none".into(), |_| names.join(", "));
            let message = format!("{unknown:?} is no size of {}'s function, which has {known}", op.name);
            return Err(Error::Argument { name: unknown.clone(), message });
        }
        for name in names {
            let size = self.sizes.get(name).ok_or_else(|| Error::argument(name, format!("is missing, as in {name}=6")));
            sizes.require(name, *size?)?;
        }
        Call::<()>::new(op, self.dtype).complete_sizes(&mut sizes)?;
        Ok(sizes)
    }

    /// The teams for a matrix with `n` columns, which is square unless it has an `m`.
    fn teams(&self, m: Option<usize>, n: usize) -> Result<Teams> {
        let (long, short) = m.map_or((n, n), |m| (m.max(n), m.min(n)));
        // QR gives each column to a lane, and then the right-hand side.
        let rows = long.max(short + usize::from(m.is_some()));
        let shares = self.lanes.is_some_and(|lanes| lanes > 1);
        let tier = self.tier.unwrap_or(if shares { Tier::Workgroup } else { Tier::Thread });
        let most_lanes = match tier {
            Tier::Thread => 1,
            Tier::Subgroup => MOST_SUBGROUP_LANES,
            Tier::Workgroup => MOST_WORKGROUP_LANES,
        };
        let lanes = self.lanes.unwrap_or(long.next_power_of_two().min(USUAL_LANES).min(most_lanes));
        require_within("lanes", lanes, most_lanes)?;
        let threads = self.threads.unwrap_or(lanes * (USUAL_THREADS / lanes).max(1));
        require_within("threads", threads, MOST_THREADS)?;
        let entries = (long.div_ceil(lanes) * short).max(short.div_ceil(lanes) * long);
        let (name, complaint) = if tier == Tier::Subgroup && !lanes.is_power_of_two() {
            ("lanes", format!("must be a power of two in the subgroup tier, but it is {lanes}"))
        } else if !threads.is_multiple_of(lanes) {
            ("threads", format!("must be a multiple of the {lanes} lanes, but it is {threads}"))
        } else if entries > MOST_LANE_ENTRIES {
            (
                "lanes",
                format!(
                    "must be more than {lanes}: each would hold {entries} entries, and {MOST_LANE_ENTRIES} is the limit"
                ),
            )
        } else {
            return Ok(Teams { tier, lanes, teams: threads / lanes, rows });
        };
        Err(Error::argument(name, complaint))
    }
}

fn require_within(name: &str, value: usize, most: usize) -> Result<()> {
    if (1..=most).contains(&value) {
        return Ok(());
    }
    Err(Error::argument(name, format_args!("must be from 1 to {most} for this function, but it is {value}")))
}

impl Op {
    /// The sizes that an export of the op's function needs.
    pub fn exported_sizes(&self) -> Vec<&'static str> {
        // A function solves for one right-hand side, and the p of QR follows from m and n.
        self.size_names().into_iter().filter(|name| !["nrhs", "p"].contains(name)).collect()
    }
}
