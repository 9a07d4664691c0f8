//! The steps that evaluate a row's polynomial, or its quotient of two.

use std::ops::Range;

use crate::options::ConstantTerm;
use crate::program::code::{Op, Program, Value};

const CENTER: usize = 1;
/// The column of the scale, or of the constant term's low part.
pub const EXTRA: usize = 2;

/// Where a row has one polynomial.
#[derive(Clone)]
pub struct Columns {
    pub coefficients: Range<usize>,
    /// The low parts of its first coefficients.
    pub lows: Range<usize>,
    /// What printed code calls it.
    pub letter: char,
}

/// A number, and any second one that is to be added to it.
pub type Pair = (Value, Option<Value>);

pub struct Evaluator<'a> {
    program: &'a mut Program,
    row: Value,
    form: ConstantTerm,
    is_wide: bool,
    /// z, z², and so on as far as they are needed yet.
    powers: Vec<Value>,
    /// What rounding took from z and from z², where that is known.
    errors: [Option<Value>; 2],
}

impl<'a> Evaluator<'a> {
    /// Starts with z = x − centre, and for compensated code its rounding error.
    pub fn new(
        program: &'a mut Program,
        [x, row]: [Value; 2],
        form: ConstantTerm,
        is_wide: bool,
        is_compensated: bool,
    ) -> Self {
        let mut own = Self { program, row, form, is_wide, powers: Vec::new(), errors: [None; 2] };
        let mut z = own.widened(x);
        if !own.is_always(CENTER, 0.0) {
            let center = own.load(CENTER);
            if is_compensated {
                let offset = own.program.push(Op::Negate, &[center]);
                let (sum, error) = own.two_sum("z", z, offset);
                (z, own.errors[0]) = (sum, Some(own.program.name(error, "z_error")));
            } else {
                z = own.program.bind("z", Op::Subtract, &[z, center]);
            }
        }
        own.powers.push(z);
        own
    }

    fn is_always(&self, column: usize, number: f64) -> bool {
        let rows = &self.program.tables[0];
        (0..rows.count()).all(|index| rows.row(index)[column] == number)
    }

    fn is_used(&self, columns: &Columns, power: usize) -> bool {
        !self.is_always(columns.coefficients.start + power, 0.0) || self.has_low(columns, power)
    }

    fn has_low(&self, columns: &Columns, power: usize) -> bool {
        power < columns.lows.len() && !self.is_always(columns.lows.start + power, 0.0)
    }

    fn is_one(&self, columns: &Columns, power: usize) -> bool {
        self.is_always(columns.coefficients.start + power, 1.0) && !self.has_low(columns, power)
    }

    fn widened(&mut self, x: Value) -> Value {
        if self.is_wide { self.program.push(Op::Convert, &[x]) } else { x }
    }

    fn load(&mut self, column: usize) -> Value {
        let number = self.program.push(Op::Load(column), &[self.row]);
        self.widened(number)
    }

    fn coefficient(&mut self, columns: &Columns, power: usize) -> Value {
        self.load(columns.coefficients.start + power)
    }

    /// The low part of a coefficient, if it has one.
    fn low(&mut self, columns: &Columns, power: usize) -> Option<Value> {
        match self.form {
            ConstantTerm::Split if power == 0 => Some(self.load(EXTRA)),
            ConstantTerm::Packed if power == 0 => {
                let program = &mut *self.program;
                let top = program.push(Op::Load(columns.coefficients.end - 1), &[self.row]);
                let pattern = program.push(Op::Pattern, &[top]);
                let pattern =
                    program.push(Op::ShiftLeft(program.float_type.width() / 2), &[pattern]);
                let low = program.bind("low", Op::FromPattern, &[pattern]);
                Some(self.widened(low))
            }
            _ => self.has_low(columns, power).then(|| self.load(columns.lows.start + power)),
        }
    }

    fn power(&mut self, exponent: usize) -> Value {
        while self.powers.len() < exponent {
            let (count, z) = (self.powers.len(), self.powers[0]);
            let next = self.program.bind(
                &format!("z{}", count + 1),
                Op::Multiply,
                &[self.powers[count - 1], z],
            );
            self.powers.push(next);
        }
        self.powers[exponent - 1]
    }

    /// The highest power in use, and its coefficient unless that is 1.
    fn top(&mut self, columns: &Columns) -> (usize, Option<Value>) {
        match (1..columns.coefficients.len()).rfind(|&power| self.is_used(columns, power)) {
            Some(top) => {
                (top, (!self.is_one(columns, top)).then(|| self.coefficient(columns, top)))
            }
            // A constant still gives NaN for NaN.
            None => (1, Some(self.program.number(0.0, self.powers[0]))),
        }
    }

    /// z^`gap`·`p` + `term`, where no `p` stands for 1.
    fn step(&mut self, gap: usize, p: Option<Value>, term: Value) -> Value {
        let z = self.powers[0];
        let factors = match p {
            Some(p) => [self.power(gap), p],
            None if gap > 1 => [self.power(gap - 1), z],
            None => return self.program.push(Op::Add, &[term, z]),
        };
        self.program.push(Op::MultiplyAdd, &[factors[0], factors[1], term])
    }

    /// Horner's rule over the powers in use, so that an even or an odd polynomial is one in z².
    pub fn plain(&mut self, columns: &Columns) -> Value {
        let (mut lowest, mut p) = self.top(columns);
        let is_constant =
            !(1..columns.coefficients.len()).any(|power| self.is_used(columns, power));
        let is_bare = self.form == ConstantTerm::Plain && !self.is_used(columns, 0) && !is_constant;
        // z + z·q rounds once at the size of the result, and z·(1 + q) twice.
        let starts_with_z = is_bare && lowest > 1 && self.is_one(columns, 1);
        let rest = usize::from(starts_with_z);
        for power in (rest + 1..lowest).rev() {
            if self.is_used(columns, power) {
                let term = self.coefficient(columns, power);
                let sum = self.step(lowest - power, p, term);
                (lowest, p) =
                    (power, Some(self.program.name(sum, &format!("{}{power}", columns.letter))));
            }
        }
        if is_bare {
            let (z, factor) = (self.powers[0], self.power(lowest - rest));
            let product = p.map_or(factor, |p| self.program.push(Op::Multiply, &[factor, p]));
            return if starts_with_z {
                self.program.push(Op::MultiplyAdd, &[z, product, z])
            } else {
                product
            };
        }
        let constant = self.coefficient(columns, 0);
        if let Some(low) = self.low(columns, 0) {
            let small = self.step(lowest, p, low);
            return self.program.push(Op::Add, &[constant, small]);
        }
        let sum = self.step(lowest, p, constant);
        if self.form == ConstantTerm::Plain {
            return sum;
        }
        let scale = self.load(EXTRA);
        self.program.push(Op::MultiplyAdd, &[scale, sum, scale])
    }

    /// a + b under this name, and its rounding error.
    fn two_sum(&mut self, name: &str, a: Value, b: Value) -> (Value, Value) {
        let sum = self.program.bind(name, Op::Add, &[a, b]);
        (sum, self.program.push(Op::SumError, &[a, b, sum]))
    }

    fn sum(&mut self, a: Option<Value>, b: Option<Value>) -> Option<Value> {
        a.into_iter().chain(b).reduce(|a, b| self.program.push(Op::Add, &[a, b]))
    }

    /// z or z², with its rounding error.
    fn exact_power(&mut self, exponent: usize) -> Pair {
        let (z, power) = (self.powers[0], self.power(exponent));
        if exponent == 2 && self.errors[1].is_none() {
            self.errors[1] = Some(self.program.bind("z2_error", Op::ProductError, &[z, z, power]));
        }
        (power, self.errors[exponent - 1])
    }

    /// Horner's rule with a second sum beside it, for the low parts and for the rounding errors of the
    /// steps below the power `steps` (Graillat, Langlois and Louvet).
    pub fn compensated(&mut self, columns: &Columns, steps: usize) -> Pair {
        let (mut power, mut p) = self.top(columns);
        let mut error = self.low(columns, power);
        while power > 0 {
            let skips = power > 1 && self.errors[0].is_none() && !self.is_used(columns, power - 1);
            let gap = 1 + usize::from(skips);
            power -= gap;
            let (mut coefficient, name) =
                (self.coefficient(columns, power), format!("{}{power}", columns.letter));
            if power >= steps {
                let sum = self.step(gap, p, coefficient);
                p = Some(self.program.name(sum, &name));
                continue;
            }
            let (factor, factor_error) = self.exact_power(gap);
            let (mut value, mut fresh) = (factor, factor_error);
            if let Some(p) = p {
                value = self.program.bind(&format!("{name}_product"), Op::Multiply, &[factor, p]);
                let lost = self.program.push(Op::ProductError, &[factor, p, value]);
                fresh =
                    Some(factor_error.map_or(lost, |error| {
                        self.program.push(Op::MultiplyAdd, &[error, p, lost])
                    }));
            }
            let (mut low, is_factored) =
                (self.low(columns, power), power == 0 && self.form == ConstantTerm::Factored);
            if is_factored {
                let one = self.program.number(1.0, factor);
                let (sum, error) = self.two_sum("constant", one, coefficient);
                (coefficient, low) = (sum, Some(error));
            }
            if is_factored || self.is_used(columns, power) {
                let (sum, lost) = self.two_sum(&name, value, coefficient);
                (value, low) = (sum, self.sum(Some(lost), low));
            }
            fresh = self.sum(fresh, low);
            let total = fresh.map(|fresh| {
                error.map_or(fresh, |error| {
                    self.program.push(Op::MultiplyAdd, &[factor, error, fresh])
                })
            });
            (p, error) =
                (Some(value), total.map(|total| self.named(total, &format!("{name}_error"))));
        }
        let p = p.expect("there is at least one step");
        if self.form != ConstantTerm::Factored {
            return (p, error);
        }
        let (sum, scale) = (self.rounded((p, error)), self.load(EXTRA));
        (self.program.push(Op::Multiply, &[scale, sum]), None)
    }

    /// Names a value, unless it has a name or is the argument.
    fn named(&mut self, value: Value, name: &str) -> Value {
        let is_named = value == Program::ARGUMENT || self.program.names[value.0].is_some();
        if is_named { value } else { self.program.name(value, name) }
    }

    pub fn rounded(&mut self, (high, low): Pair) -> Value {
        low.map_or(high, |low| self.program.push(Op::Add, &[high, low]))
    }

    /// The same sum, with the first number its rounding.
    pub fn normalised(&mut self, name: &str, (high, low): Pair) -> [Value; 2] {
        let high = self.named(high, &format!("{name}_high"));
        let Some(low) = low else { return [high, self.program.number(0.0, high)] };
        let (sum, error) = self.two_sum(name, high, low);
        [sum, self.program.name(error, &format!("{name}_low"))]
    }

    pub fn quotient(&mut self, above: Pair, below: Pair) -> Value {
        let operands = [(above, "p"), (below, "q")].map(|(pair, name)| {
            let value = self.rounded(pair);
            self.named(value, name)
        });
        self.program.push(Op::Divide, &operands)
    }

    /// The rounded quotient, and what is left of the numerator over the denominator.
    pub fn long_quotient(&mut self, above: Pair, below: Pair) -> Pair {
        let ([p, p_low], [q, q_low]) = (self.normalised("p", above), self.normalised("q", below));
        let program = &mut *self.program;
        let ratio = program.bind("ratio", Op::Divide, &[p, q]);
        let product = program.bind("product", Op::Multiply, &[ratio, q]);
        let (gap, lost) = (
            program.push(Op::Subtract, &[p, product]),
            program.push(Op::ProductError, &[ratio, q, product]),
        );
        let (rest, negated) =
            (program.push(Op::Subtract, &[gap, lost]), program.push(Op::Negate, &[ratio]));
        let lows = program.push(Op::MultiplyAdd, &[negated, q_low, p_low]);
        let rest = program.bind("rest", Op::Add, &[rest, lows]);
        (ratio, Some(program.bind("correction", Op::Divide, &[rest, q])))
    }
}
