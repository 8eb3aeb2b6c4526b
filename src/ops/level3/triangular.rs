//! Solves with a triangular matrix, or multiplies by one, in place and on views of any size.

use super::product::{Form, Product, Structure};
use crate::gpu::{DType, View, block, halves};
use crate::kernels::{Hints, Kernel, Launcher, Operand};
use crate::ops::level2::substitution;
use crate::{Diag, Result, Side, Uplo};

/// Up to this order, a lane can hold a whole column of B.
const SMALL: usize = 64;
/// The order that one dispatch solves. Below it, the products between the halves would leave most cores idle.
const PANEL: usize = 256;
const PANEL_THREADS: usize = 256;
const COLUMN_THREADS: usize = 128;

/// Every view has the same batch axes. A and B may be blocks of one matrix.
#[derive(Clone)]
pub(in crate::ops) struct Triangular {
    pub alpha: View,
    /// For a transpose, exchange its axes and flip `uplo`.
    pub a: View,
    pub side: Side,
    pub uplo: Uplo,
    pub diag: Diag,
    pub b: View,
    /// Problems whose entry is 0 are left untouched.
    pub active: Option<View>,
}

/// Where a piece of a solve stands in the whole.
#[derive(Clone)]
struct Progress {
    info: Option<View>,
    /// The piece's first row in the whole matrix, and that one's order.
    first_row: usize,
    order: usize,
    /// Whether B has yet to be multiplied by α.
    scales: bool,
    /// Whether one team takes the whole problem, so that nothing else writes `info`.
    owns_info: bool,
}

/// How a dispatch shares out B.
#[derive(Clone, Copy)]
enum Sharing {
    /// A lane takes whole columns.
    Columns,
    /// A lane takes 4×`width` entries, and a team `down`×`across` of those.
    Panel { width: usize, down: usize, across: usize },
}

impl Sharing {
    fn of(n: usize, columns: usize) -> Self {
        if n <= SMALL && 4 * columns >= n {
            return Self::Columns;
        }
        let width = if columns < 4 { 1 } else { 4 };
        let down = if n <= SMALL { n.div_ceil(4) } else { n.next_power_of_two() / 4 };
        Self::Panel { width, down, across: columns.div_ceil(width).min(PANEL_THREADS / down).max(1) }
    }

    /// The most columns that one team takes.
    fn columns(self) -> usize {
        if let Self::Panel { width, across, .. } = self { width * across } else { COLUMN_THREADS }
    }
}

/// `info` ← 0
pub(in crate::ops) fn clear_info(launcher: &mut Launcher, info: View, active: Option<View>) -> Result<()> {
    let kernel = Kernel::new("level3/clear_info.wgsl", info.axes.len());
    launcher.run(kernel.operand(Operand::write("info"), info).operand(Operand::read("active"), active))
}

impl Triangular {
    /// B ← αA⁻¹B, or αBA⁻¹ from the right. `info` becomes 0; or k, if the k-th diagonal entry is the first that is not
    /// a normal number; or else n + 1, if the result is not finite.
    pub fn solve(self, launcher: &mut Launcher, info: Option<View>) -> Result<()> {
        let left = self.on_left();
        let [n, columns] = left.sizes();
        let is_one_dispatch =
            n <= PANEL && left.b.count() > 0 && !left.is_too_tall(launcher) && !left.is_too_wide(launcher);
        let owns_info = is_one_dispatch && columns <= Sharing::of(n, columns).columns();
        if let Some(info) = info.clone().filter(|_| !owns_info) {
            clear_info(launcher, info, left.active.clone())?;
        }
        left.solve_part(launcher, Progress { info, first_row: 0, order: n, scales: true, owns_info })
    }

    /// B ← αAB, or αBA from the right. Past order 64, more than one column takes a scratch copy of B.
    pub fn multiply(self, launcher: &mut Launcher) -> Result<()> {
        let left = self.on_left();
        let [n, columns] = left.sizes();
        if left.b.count() == 0 {
            Ok(())
        } else if left.is_too_tall(launcher) {
            let (source, update, target) = left.halves();
            target.multiply(launcher)?;
            Product { alpha: left.alpha.clone(), ..update }.launch_as(launcher, &left.form(Structure::General))?;
            source.multiply(launcher)
        } else if left.is_too_wide(launcher) {
            left.column_halves().into_iter().try_for_each(|half| half.multiply(launcher))
        } else if n <= SMALL {
            left.run(launcher, None)
        } else {
            let mut b = left.b.clone();
            if columns > 1 {
                let by_columns = b.axis(-2).stride.abs() < b.axis(-1).stride.abs();
                b = launcher
                    .gpu
                    .allocate(launcher.real, &b.transposed_if(by_columns).shape())?
                    .transposed_if(by_columns);
                Product::copy(launcher, left.b.clone(), b.clone(), None)?;
            }
            let form = left.form(Structure::Triangular(left.uplo, left.diag));
            Product { beta: left.scalar(0.0), alpha: left.alpha, a: left.a, b, c: left.b }.launch_as(launcher, &form)
        }
    }

    fn solve_part(self, launcher: &mut Launcher, progress: Progress) -> Result<()> {
        let [n, columns] = self.sizes();
        if self.b.count() == 0 {
            Ok(())
        } else if n > PANEL && n <= substitution::LARGEST && columns == 1 && !self.is_too_tall(launcher) {
            self.solve_by_panels(launcher, progress)
        } else if n > PANEL || self.is_too_tall(launcher) {
            let (source, update, target) = self.halves();
            let rows_above = |is_top: bool| progress.first_row + if is_top { 0 } else { halves(n)[1].start };
            let is_lower = self.uplo == Uplo::Lower;
            source.solve_part(launcher, Progress { first_row: rows_above(is_lower), ..progress.clone() })?;
            let beta = if progress.scales { self.alpha.clone() } else { self.scalar(1.0) };
            Product { beta, ..update }.launch_as(launcher, &self.form(Structure::General))?;
            target
                .solve_part(launcher, Progress { first_row: rows_above(!is_lower), scales: false, ..progress.clone() })
        } else if self.is_too_wide(launcher) {
            self.column_halves().into_iter().try_for_each(|half| half.solve_part(launcher, progress.clone()))
        } else {
            self.run(launcher, Some(progress))
        }
    }

    /// Workgroups read a panel's right-hand side while one writes its solution, so that goes to scratch first.
    fn solve_by_panels(self, launcher: &mut Launcher, mut progress: Progress) -> Result<()> {
        let x = launcher.gpu.allocate(launcher.real, &self.b.shape())?;
        for kernel in substitution::panels(launcher, self.alpha.axes.len(), self.sizes()[0], self.uplo == Uplo::Upper) {
            let kernel = kernel.operand(Operand::update("b"), self.b.clone()).operand(Operand::update("x"), x.clone());
            self.clone().run_kernel(launcher, kernel, Some(progress.clone()))?;
            progress.scales = false;
        }
        Product::copy(launcher, x, self.b, self.active)
    }

    fn on_left(self) -> Self {
        let flips = self.side == Side::Right;
        let (a, b) = (self.a.transposed_if(flips), self.b.transposed_if(flips));
        Self { a, b, side: Side::Left, uplo: self.uplo.flipped_if(flips), ..self }
    }

    fn sizes(&self) -> [usize; 2] {
        [self.b.axis(-2).len, self.b.axis(-1).len]
    }

    fn scalar(&self, value: f64) -> View {
        View::filled(value, self.alpha.dtype(), &self.alpha.shape())
    }

    fn form(&self, a: Structure) -> Form {
        Form { active: self.active.clone(), ..Form::structured(a) }
    }

    fn axis_to_cut(&self, launcher: &Launcher, view: &View) -> Option<usize> {
        launcher.axis_to_cut(view, &view.axes[self.alpha.axes.len()..])
    }

    fn is_too_tall(&self, launcher: &Launcher) -> bool {
        self.axis_to_cut(launcher, &self.a).is_some() || self.axis_to_cut(launcher, &self.b) == Some(0)
    }

    fn is_too_wide(&self, launcher: &Launcher) -> bool {
        let [n, columns] = self.sizes();
        let groups = columns.div_ceil(Sharing::of(n.min(PANEL), columns).columns());
        self.axis_to_cut(launcher, &self.b).is_some() || groups > launcher.most_workgroups()
    }

    /// The half of the rows that acts on the other, the product that subtracts its effect, and the other half.
    fn halves(&self) -> (Self, Product, Self) {
        let [top, bottom] = halves(self.sizes()[0]);
        let (from, to) = if self.uplo == Uplo::Lower { (top, bottom) } else { (bottom, top) };
        let [source, target] = [&from, &to].map(|rows| Self {
            a: block(&self.a, rows, rows),
            b: self.b.clone().slice(-2, rows.clone()),
            ..self.clone()
        });
        let (a, b, c) = (block(&self.a, &to, &from), source.b.clone(), target.b.clone());
        (source, Product { alpha: self.scalar(-1.0), a, b, beta: self.scalar(1.0), c }, target)
    }

    fn column_halves(&self) -> [Self; 2] {
        halves(self.sizes()[1]).map(|columns| Self { b: self.b.clone().slice(-1, columns), ..self.clone() })
    }

    /// One dispatch, which solves if it has a `progress` and else multiplies.
    fn run(self, launcher: &mut Launcher, progress: Option<Progress>) -> Result<()> {
        let [n, columns] = self.sizes();
        let kernel = match Sharing::of(n, columns) {
            Sharing::Columns => self.column_kernel(launcher),
            Sharing::Panel { width, down, across } => self.panel_kernel(launcher.real, width, down, across),
        };
        self.run_kernel(launcher, kernel, progress)
    }

    /// Gives a kernel that has B its other operands, and runs it.
    fn run_kernel(self, launcher: &mut Launcher, kernel: Kernel, progress: Option<Progress>) -> Result<()> {
        let ([n, columns], solves) = (self.sizes(), progress.is_some());
        let progress =
            progress.unwrap_or(Progress { info: None, first_row: 0, order: n, scales: true, owns_info: false });
        let stages_a = n <= SMALL && matches!(Sharing::of(n, columns), Sharing::Panel { .. });
        let a = if stages_a { Operand::read("a").stageable() } else { Operand::read("a") };
        launcher.run(
            kernel
                .constant("solves", solves)
                .constant("upper", self.uplo == Uplo::Upper)
                .constant("unit", self.diag == Diag::Unit)
                .constant("scales", progress.scales && self.alpha.value() != Some(1.0))
                .constant("alpha_may_be_zero", self.alpha.value().is_none_or(|alpha| alpha == 0.0))
                .constant("owns_info", progress.owns_info)
                .size("columns", columns)
                .size("first_row", progress.first_row)
                .size("not_finite", progress.order + 1)
                .operand(if self.uplo == Uplo::Lower { a.wide().lower() } else { a.wide() }, self.a)
                .operand(Operand::read("alpha"), self.alpha)
                .operand(Operand::update("info"), progress.info)
                .operand(Operand::read("active"), self.active),
        )
    }

    fn column_kernel(&self, launcher: &Launcher) -> Kernel {
        let ([n, columns], real) = (self.sizes(), launcher.real);
        // The triangle's 4×4 blocks with a line of padding, the pivots, and a fault.
        let bytes = (8 * n.div_ceil(4) * (n.div_ceil(4) + 1) + 4 + 4 * (n | 1) + 1) * real.size();
        let room = launcher.gpu.limits().max_compute_workgroup_storage_size as usize;
        let kernel = Kernel::new("level3/triangular_columns.wgsl", self.alpha.axes.len())
            .constant("n", n)
            .constant("triangles_that_fit", room / bytes)
            .team_bytes(bytes);
        let b = Operand::update("b").in_blocks([4, 1]);
        if columns > COLUMN_THREADS {
            return kernel.operand(b, self.b.clone()).groups(columns.div_ceil(COLUMN_THREADS), COLUMN_THREADS);
        }
        // Staging takes the room of other teams, so it pays only where lanes would walk long columns far apart.
        let staged = real == DType::F32 && (9..=32).contains(&n) && self.b.axis(-1).stride != 1;
        // Small workgroups wait less at barriers, but the smallest problems would outrun their launch.
        let threads = if n <= 4 || (real == DType::F32 && n < 16 && !staged) { 128 } else { 32 };
        let hints = Hints { lanes: Some(columns), threads: Some(threads), staged: Some(staged), ..Hints::default() };
        kernel.operand(b.stageable(), self.b.clone()).team(columns).prefer(hints)
    }

    fn panel_kernel(&self, real: DType, width: usize, down: usize, across: usize) -> Kernel {
        let [n, columns] = self.sizes();
        // Each block in flight takes 16 registers, or 32 in f64.
        let ahead = if width > 1 && n > SMALL {
            1
        } else if width == 1 {
            16 / real.size()
        } else {
            8 / real.size()
        };
        let kernel = Kernel::new("level3/triangular_panel.wgsl", self.alpha.axes.len())
            .constant("width", width)
            .constant("across", across)
            .constant("ahead", ahead.min(down))
            .constant("ragged", !n.is_multiple_of(4))
            .size("n", n)
            .team_bytes((8 * width * across + 1) * real.size());
        let b = if width == 1 && columns > 1 { Operand::update("b") } else { Operand::update("b").wide() };
        let (kernel, lanes) = (kernel.operand(b, self.b.clone()), down * across);
        if n > SMALL {
            kernel.groups(columns.div_ceil(width * across), lanes)
        } else {
            kernel.team(lanes).prefer(Hints { lanes: Some(lanes), ..Hints::default() })
        }
    }
}
