//! Infers a call's sizes and batch from its arrays.

use super::call::{Arg, Call};
use super::flags::Rhs;
use super::param::{Kind, Param, Part};
use crate::gpu::element_count;
use crate::{Error, Result};

/// The named sizes of one problem.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Sizes(Vec<(&'static str, usize)>);

impl Sizes {
    /// The size `name`, or the number that `name` spells.
    pub fn get(&self, name: &str) -> Option<usize> {
        self.0.iter().find(|size| size.0 == name).map(|size| size.1).or_else(|| name.parse().ok())
    }

    /// Sets a size, or refuses it if it already has another value.
    pub fn require(&mut self, name: &'static str, value: usize) -> Result<()> {
        match self.get(name) {
            None => self.0.push((name, value)),
            Some(known) if known == value => {}
            Some(known) => return Err(Error::argument(name, format_args!("must be {value}, but it is {known}"))),
        }
        Ok(())
    }

    /// Every size, in the order in which they became known.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, usize)> {
        self.0.iter().copied()
    }
}

impl std::ops::Index<&str> for Sizes {
    type Output = usize;

    fn index(&self, name: &str) -> &usize {
        &self.0.iter().find(|size| size.0 == name).expect("the op declares this size").1
    }
}

/// What a call's arrays say about its problems.
#[derive(Clone, Debug, Default)]
pub struct Shapes {
    /// The sizes of each problem.
    pub sizes: Sizes,
    /// The leading axes, broadcast over all operands.
    pub batch: Vec<usize>,
    /// Whether the right-hand side lacks its last axis.
    pub vector_rhs: bool,
}

/// A shape as NumPy prints it.
pub fn spelled<T: ToString>(shape: impl IntoIterator<Item = T>) -> String {
    let lens: Vec<String> = shape.into_iter().map(|len| len.to_string()).collect();
    format!("({}{})", lens.join(", "), if lens.len() == 1 { "," } else { "" })
}

impl Shapes {
    /// How many of the last axes of a parameter's array hold one problem.
    pub(crate) fn problem_rank(&self, param: &Param) -> usize {
        param.rank() - usize::from(param.is_rhs && self.vector_rhs)
    }

    /// Takes in an array of `shape`, whose last axes are `names`.
    fn absorb(&mut self, param: &Param, names: &[&'static str], shape: &[usize]) -> Result<()> {
        let refuse =
            |reason: String| Error::argument(param.name, format!("has shape {}, but {reason}", spelled(shape)));
        let mismatch = |sizes: &Sizes| {
            let known = sizes.iter().filter(|size| names.contains(&size.0));
            let known: Vec<_> = known.map(|(name, value)| format!("{name} = {value}")).collect();
            let with = if known.is_empty() { String::new() } else { format!(" with {}", known.join(" and ")) };
            refuse(format!("its last axes must be {}{with}", spelled(names)))
        };
        let before = self.sizes.clone();
        let (batch, core) = shape.split_at(shape.len().checked_sub(names.len()).ok_or_else(|| mismatch(&before))?);
        for (name, &len) in names.iter().zip(core) {
            self.sizes.require(name, len).map_err(|_| mismatch(&before))?;
        }
        let fits = |(mine, theirs): (&usize, &usize)| mine == theirs || *mine == 1 || *theirs == 1;
        if !batch.iter().rev().zip(self.batch.iter().rev()).all(fits) {
            let (mine, theirs) = (spelled(batch), spelled(&self.batch));
            return Err(refuse(format!("its batch axes {mine} do not broadcast with the other operands' {theirs}")));
        }
        self.batch.splice(..0, std::iter::repeat_n(1, batch.len().saturating_sub(self.batch.len())));
        self.batch
            .iter_mut()
            .rev()
            .zip(batch.iter().rev())
            .filter(|(len, _)| **len == 1)
            .for_each(|(len, new)| *len = *new);
        Ok(())
    }

    /// Takes in a right-hand side as vectors or as matrices. `matrix_axes` is the number of axes of its matrix.
    fn absorb_rhs(
        &self,
        param: &Param,
        names: &[&'static str],
        shape: &[usize],
        rhs: &str,
        matrix_axes: usize,
    ) -> Result<Self> {
        let read_as = |vector_rhs: bool| {
            let mut shapes = Self { vector_rhs, ..self.clone() };
            let (kept, columns) = names.split_at(names.len() - usize::from(vector_rhs));
            shapes.absorb(param, kept, shape)?;
            columns.iter().try_for_each(|name| shapes.sizes.require(name, 1))?;
            Ok(shapes)
        };
        let refuse = |reason: &str| Err(Error::argument(param.name, format!("has shape {}, {reason}", spelled(shape))));
        match (read_as(true), read_as(false)) {
            (vectors, _) if rhs == Rhs::Vectors.word() => vectors,
            (_, matrices) if rhs == Rhs::Matrix.word() => matrices,
            (Ok(_), Err(_)) if shape.len() == matrix_axes => refuse(
                "with as many axes as its matrix, so it holds matrices, but those do not fit. If it holds vectors, say rhs=vectors",
            ),
            (_, matrices) if shape.len() == matrix_axes => matrices,
            (Ok(_), Ok(_)) => refuse("which fits both vectors and matrices. Say which with rhs=vectors or rhs=matrix"),
            (Err(_), Ok(matrices)) => Ok(matrices),
            (vectors, Err(_)) => vectors,
        }
    }
}

impl<S> Call<S> {
    /// The names of one problem's axes for a parameter, under the call's flags.
    pub fn axis_names(&self, param: &Param) -> Vec<&'static str> {
        let other = param.other_shapes.into_iter().flatten().find(|[flag, value, _]| self.word(flag) == Some(value));
        other.map_or(param.shape, |[_, _, shape]| shape).split_whitespace().collect()
    }

    /// One problem's shape for a parameter.
    pub fn problem_shape(&self, param: &Param, sizes: &Sizes) -> Result<Vec<usize>> {
        let unknown =
            |name| Error::argument(param.name, format_args!("is missing, and nothing else gives its size {name}"));
        self.axis_names(param).into_iter().map(|name| sizes.get(name).ok_or_else(|| unknown(name))).collect()
    }

    /// Adds the sizes that integer arguments give or that follow from others, and applies the op's limits.
    pub fn complete_sizes(&self, sizes: &mut Sizes) -> Result<()> {
        for param in self.op.params {
            if let Some(&Arg::Integer(value)) = self.get(param.name) {
                sizes.require(param.name, value)?;
            }
        }
        (self.op.derive)(sizes)?;
        for &(name, limit) in self.op.limits {
            let size = sizes.get(name).unwrap_or(0);
            if size > limit {
                return Err(Error::argument(
                    name,
                    format_args!("is {size}, but {} takes at most {limit}", self.op.name),
                ));
            }
        }
        Ok(())
    }

    /// The sizes and the batch that the arrays agree on.
    pub fn shapes(&self) -> Result<Shapes> {
        let mut shapes = Shapes::default();
        let matrix_axes = self.arrays().next().map_or(0, |(_, array)| array.axes.len().max(2));
        let mut rhs = self.word("rhs");
        for (param, array) in self.arrays() {
            let (names, shape) = (self.axis_names(param), array.shape());
            match rhs.filter(|_| param.is_rhs) {
                Some(word) => {
                    shapes = shapes.absorb_rhs(param, &names, &shape, word, matrix_axes)?;
                    // A separate solution holds what its right-hand side does.
                    rhs = Some(if shapes.vector_rhs { Rhs::Vectors } else { Rhs::Matrix }.word());
                }
                None => shapes.absorb(param, &names, &shape)?,
            }
        }
        self.complete_sizes(&mut shapes.sizes)?;
        Ok(shapes)
    }

    /// The fewest bytes that one problem moves to and from memory.
    pub fn problem_bytes(&self, sizes: &Sizes) -> Result<usize> {
        let mut bytes = 0;
        for (param, _) in self.arrays().filter(|(param, _)| param.kind == Kind::Array) {
            let shape = self.problem_shape(param, sizes)?;
            let all = element_count(shape.iter().copied());
            let used = match param.part {
                Part::Full | Part::EndsInQuaternion => all,
                Part::Rotation => 9,
                _ => (all + all / shape[shape.len() - 1].max(1)) / 2,
            };
            let reads = param.access != super::param::Access::Write && !self.skips(param);
            bytes += used * self.dtype_of(param).size() * (usize::from(reads) + usize::from(param.is_written()));
        }
        Ok(bytes)
    }
}
