//! C ← αAB + βC on views of any size: cuts it until it fits the device, and picks the kernel that suits each piece.

use super::{kernels, long_sum, split, tiled};
use crate::gpu::{View, block, halves};
use crate::kernels::{Kernel, Launcher, Operand};
use crate::ops::level2::matrix_vector;
use crate::{Diag, Result, Uplo};
use std::ops::Range;

/// Mesa 22 silently ends a loop after 65,535 iterations, so a longer sum is cut.
const DEEPEST: usize = 1 << 18;

/// Every view has the same batch axes.
#[derive(Clone)]
pub(in crate::ops) struct Product {
    pub alpha: View,
    pub a: View,
    pub b: View,
    pub beta: View,
    pub c: View,
}

/// What sets a product apart from a plain one. Where C is a triangle, A is general, or diagonal with C square and lower.
#[derive(Clone, Default)]
pub(in crate::ops) struct Form {
    pub a: Structure,
    /// The only part of C that is used. C need not be square.
    pub triangle: Option<Uplo>,
    /// Whether a square C's triangle is also copied across the diagonal.
    pub mirrored: bool,
    /// Whether a square C's triangle gets α(AB + (AB)ᵀ).
    pub plus_transpose: bool,
    /// Problems whose entry is 0 are left untouched.
    pub active: Option<View>,
}

/// What A is. All but a general one are square.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in crate::ops) enum Structure {
    #[default]
    General,
    Symmetric(Uplo),
    /// Only for `Triangular::multiply`, which sees to small matrices and to those past a binding.
    Triangular(Uplo, Diag),
    /// Every column of A holds the diagonal. C may be B.
    Diagonal,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Size {
    M,
    N,
    K,
}

impl Structure {
    /// Tells a kernel what its operand A is.
    pub(super) fn describe(self, kernel: Kernel) -> Kernel {
        let structure = match self {
            Self::General => "general",
            Self::Symmetric(_) => "symmetric",
            Self::Triangular(uplo, _) => uplo.word(),
            Self::Diagonal => "diagonal",
        };
        kernel.constant("structure", structure).constant("unit", matches!(self, Self::Triangular(_, Diag::Unit)))
    }
}

impl Form {
    pub fn triangle(uplo: Uplo) -> Self {
        Self { triangle: Some(uplo), ..Self::default() }
    }

    pub fn structured(a: Structure) -> Self {
        Self { a, ..Self::default() }
    }

    pub(super) fn is_plain(&self) -> bool {
        self.a == Structure::General && self.triangle.is_none()
    }

    /// A plain product on the same problems.
    pub(in crate::ops) fn plain(&self) -> Self {
        Self { active: self.active.clone(), ..Self::default() }
    }
}

impl Product {
    pub fn launch(self, launcher: &mut Launcher) -> Result<()> {
        self.launch_as(launcher, &Form::default())
    }

    /// C ← α·`source` + βC, once launched with a diagonal A.
    pub(super) fn adding(alpha: View, source: View, beta: View, c: View) -> Self {
        let rows = source.axis(-2).len;
        let ones = View::filled(1.0, source.dtype(), &[alpha.shape(), vec![rows, rows]].concat());
        Self { alpha, a: ones, b: source, beta, c }
    }

    /// `target` ← `source`
    pub(super) fn copy(launcher: &mut Launcher, source: View, target: View, active: Option<View>) -> Result<()> {
        let scalar = |value| View::filled(value, source.dtype(), &source.shape()[..source.axes.len() - 2]);
        let form = Form { active, ..Form::structured(Structure::Diagonal) };
        Self::adding(scalar(1.0), source.clone(), scalar(0.0), target).launch_as(launcher, &form)
    }

    pub fn launch_as(mut self, launcher: &mut Launcher, form: &Form) -> Result<()> {
        let [m, n, k] = self.sizes();
        if self.c.count() == 0 {
            return Ok(());
        }
        if self.alpha.value() == Some(0.0) && k > 0 {
            return self
                .part(&(0..m), &(0..n), &(0..0))
                .launch_as(launcher, &Form { a: Structure::General, ..form.clone() });
        }
        match (form.a, form.triangle) {
            (_, Some(Uplo::Upper)) => {
                return self.transposed().launch_as(launcher, &Form { triangle: Some(Uplo::Lower), ..form.clone() });
            }
            (_, Some(Uplo::Lower)) if m != n => {
                let square = 0..m.min(n);
                self.part(&square, &square, &(0..k)).launch_as(launcher, form)?;
                return self.part(&(square.end..m), &square, &(0..k)).launch_as(launcher, &form.plain());
            }
            (Structure::Symmetric(Uplo::Upper), _) => {
                self.a = self.a.swap(-2, -1);
                return self.launch_as(launcher, &Form { a: Structure::Symmetric(Uplo::Lower), ..form.clone() });
            }
            (Structure::General, None) if m == 1 && n > 1 => return self.transposed().launch_as(launcher, form),
            _ => {}
        }
        if let Some(size) = self.size_to_cut(launcher) {
            return self.launch_cut(launcher, form, size);
        }

        let small = m.max(n).max(k) <= kernels::SMALL;
        if form.a == Structure::Diagonal || k == 0 || (k == 1 && (!small || form.plus_transpose)) {
            kernels::thin(self, launcher, form)
        } else if form.plus_transpose && !small {
            self.launch_with_transpose(launcher, &self.transposed_factors(), form)
        } else if n == 1 && !small {
            matrix_vector::launch(self, launcher, form)
        } else if let Some(depth) = long_sum::slice_depth(m, n, k) {
            long_sum::launch(self, launcher, form, depth)
        } else if let Some(units) = split::units_for(&self, launcher, form) {
            match split::size_to_cut(&self, launcher, units) {
                Some(size) => self.launch_cut(launcher, form, size),
                None => split::launch(self, launcher, form, units),
            }
        } else if k > DEEPEST {
            self.launch_cut(launcher, form, Size::K)
        } else {
            kernels::blocked(self, launcher, form)
        }
    }

    pub(in crate::ops) fn sizes(&self) -> [usize; 3] {
        [self.c.axis(-2).len, self.c.axis(-1).len, self.a.axis(-1).len]
    }

    /// One number for every problem.
    pub(in crate::ops) fn scalar(&self, value: f64) -> View {
        View::filled(value, self.alpha.dtype(), &self.alpha.shape())
    }

    /// Gives a kernel that ends with `finish` of `level3/product.wgsl` its operands, and runs it.
    pub(in crate::ops) fn run(
        self,
        launcher: &mut Launcher,
        kernel: Kernel,
        form: &Form,
        stageable: bool,
    ) -> Result<()> {
        let reach = |operand: Operand| if stageable { operand.wide().stageable() } else { operand.wide() };
        self.run_reaching(launcher, kernel, form, |operands| operands.map(reach))
    }

    /// As [`Self::run`], where `reach` says how the kernel gets at A, B and C.
    pub(super) fn run_reaching(
        self,
        launcher: &mut Launcher,
        kernel: Kernel,
        form: &Form,
        reach: impl Fn([Operand; 3]) -> [Operand; 3],
    ) -> Result<()> {
        let written = form.triangle.map_or("all", |uplo| if form.mirrored { "mirrored" } else { uplo.word() });
        let blends = self.beta.value() != Some(0.0);
        let c = match written {
            "lower" => Operand::update("c").lower(),
            _ if blends => Operand::update("c"),
            _ => Operand::write("c"),
        };
        let a = if matches!(form.a, Structure::Symmetric(_)) { Operand::read("a").lower() } else { Operand::read("a") };
        let [a, b, c] = reach([a, Operand::read("b"), c]);
        launcher.run(
            form.a
                .describe(kernel)
                .constant("written", written)
                .constant("blends", blends)
                .operand(a, self.a)
                .operand(b, self.b)
                .operand(c, self.c)
                .operand(Operand::read("alpha"), self.alpha)
                .operand(Operand::read("beta"), self.beta)
                .operand(Operand::read("active"), form.active.clone()),
        )
    }

    /// Cᵀ ← αBᵀAᵀ + βCᵀ
    pub(super) fn transposed(&self) -> Self {
        Self { c: self.c.clone().swap(-2, -1), ..self.transposed_factors() }
    }

    fn transposed_factors(&self) -> Self {
        Self { a: self.b.clone().swap(-2, -1), b: self.a.clone().swap(-2, -1), ..self.clone() }
    }

    fn part(&self, rows: &Range<usize>, columns: &Range<usize>, terms: &Range<usize>) -> Self {
        let (a, b, c) = (block(&self.a, rows, terms), block(&self.b, terms, columns), block(&self.c, rows, columns));
        Self { a, b, c, ..self.clone() }
    }

    /// The same product, added to what an earlier one left in C.
    pub fn continued(self) -> Self {
        Self { beta: self.scalar(1.0), ..self }
    }

    fn launch_with_transpose(&self, launcher: &mut Launcher, transpose: &Self, form: &Form) -> Result<()> {
        let single = Form { plus_transpose: false, ..form.clone() };
        self.clone().launch_as(launcher, &Form { mirrored: false, ..single.clone() })?;
        transpose.clone().continued().launch_as(launcher, &single)
    }

    /// The size to halve, if a problem is past a binding or the grid.
    fn size_to_cut(&self, launcher: &Launcher) -> Option<Size> {
        let [m, n, _] = self.sizes();
        let sizes = [(&self.a, [Size::M, Size::K]), (&self.b, [Size::K, Size::N]), (&self.c, [Size::M, Size::N])];
        let too_long = sizes.iter().find_map(|(view, sizes)| {
            launcher.axis_to_cut(view, &view.axes[self.alpha.axes.len()..]).map(|axis| sizes[axis])
        });
        let tiles = m.div_ceil(tiled::SMALLEST_TILE) * n.div_ceil(tiled::SMALLEST_TILE);
        too_long.or((tiles > launcher.most_workgroups()).then_some(if m > n { Size::M } else { Size::N }))
    }

    fn launch_cut(self, launcher: &mut Launcher, form: &Form, size: Size) -> Result<()> {
        let [rows, columns, terms] = self.sizes().map(|len| 0..len);
        match size {
            _ if form.triangle.is_some() && (size != Size::K || form.a == Structure::Diagonal) => {
                self.launch_cut_triangle(launcher, form)
            }
            Size::M | Size::K if form.a != Structure::General => self.launch_cut_structure(launcher, form),
            Size::M => {
                halves(rows.end).iter().try_for_each(|half| self.part(half, &columns, &terms).launch_as(launcher, form))
            }
            Size::N => {
                halves(columns.end).iter().try_for_each(|half| self.part(&rows, half, &terms).launch_as(launcher, form))
            }
            Size::K => {
                let [first, second] = halves(terms.end).map(|half| self.part(&rows, &columns, &half));
                first.launch_as(launcher, form)?;
                second.continued().launch_as(launcher, form)
            }
        }
    }

    /// A lower triangle of C is two triangles and a rectangle.
    fn launch_cut_triangle(self, launcher: &mut Launcher, form: &Form) -> Result<()> {
        let [m, _, k] = self.sizes();
        let [top, bottom] = halves(m);
        let terms = |rows: &Range<usize>| if form.a == Structure::Diagonal { rows.clone() } else { 0..k };
        self.part(&top, &top, &terms(&top)).launch_as(launcher, form)?;
        self.part(&bottom, &bottom, &terms(&bottom)).launch_as(launcher, form)?;
        let (rectangle, whole) = (self.part(&bottom, &top, &terms(&bottom)), Form { a: form.a, ..form.plain() });
        if form.plus_transpose {
            rectangle.launch_with_transpose(
                launcher,
                &self.transposed_factors().part(&bottom, &top, &(0..k)),
                &whole,
            )?;
        } else {
            rectangle.clone().launch_as(launcher, &whole)?;
        }
        if form.mirrored {
            Self::copy(launcher, rectangle.c, block(&self.c, &top, &bottom).swap(-2, -1), form.active.clone())?;
        }
        Ok(())
    }

    /// A structured A is two like it on the diagonal, and the rectangles beside them.
    fn launch_cut_structure(self, launcher: &mut Launcher, form: &Form) -> Result<()> {
        let [m, n, _] = self.sizes();
        let ([top, bottom], columns) = (halves(m), 0..n);
        self.part(&top, &columns, &top).launch_as(launcher, form)?;
        self.part(&bottom, &columns, &bottom).launch_as(launcher, form)?;
        let (below, above) = (self.part(&bottom, &columns, &top), self.part(&top, &columns, &bottom));
        let rectangles = match form.a {
            Structure::Symmetric(_) => vec![Self { a: below.a.clone().swap(-2, -1), ..above }, below],
            Structure::Triangular(Uplo::Lower, _) => vec![below],
            Structure::Triangular(Uplo::Upper, _) => vec![above],
            Structure::General | Structure::Diagonal => Vec::new(),
        };
        rectangles.into_iter().try_for_each(|rectangle| rectangle.continued().launch_as(launcher, &form.plain()))
    }
}
