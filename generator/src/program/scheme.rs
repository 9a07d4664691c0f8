//! The program that evaluates a table by a given scheme.

use crate::options::{ConstantTerm, FloatType};
use crate::program::code::{Fusing, Op, Program, Rows, Value};
use crate::program::index;
use crate::program::recentre::recentred;
use crate::table::Table;
use crate::table::proof::{Evaluation, Scheme};

impl Scheme {
    /// The form of the rows that the code reads.
    pub fn constant_term(self, table: &Table) -> ConstantTerm {
        if self.evaluation == Evaluation::Recentred {
            ConstantTerm::Plain
        } else {
            table.constant_term
        }
    }

    pub fn is_mirrored(self) -> bool {
        self.oddness.is_some_and(|oddness| oddness.is_mirrored)
    }

    pub fn program(self, table: &Table) -> Program {
        let mut program = Program::new(table.float_type, Fusing::Either, vec![self.rows(table)]);
        let (mut x, mut is_negative) = (Program::ARGUMENT, None);
        if self.is_mirrored() {
            let test = program.with_number(Op::Less, x, 0.0);
            is_negative = Some(program.name(test, "is_negative"));
            x = negated_if(&mut program, test, x);
            program.name(x, "size");
        }
        let hi = table.pieces[table.pieces.len() - 1].hi;
        let row = index::find_row(&mut program, x, table.partition, hi);
        let is_wide = table.float_type == FloatType::F32
            && matches!(self.evaluation, Evaluation::Widened | Evaluation::Compensated(_));
        let form = self.constant_term(table);
        let mut evaluator = Evaluator { program: &mut program, row, form, is_wide };
        let mut y = match self.evaluation {
            Evaluation::Compensated(steps) => evaluator.compensated(x, steps),
            _ => evaluator.horner(x),
        };
        if is_wide {
            y = program.push(Op::Convert, &[y]);
        }
        if let Some(is_negative) = is_negative {
            program.name(y, "y");
            negated_if(&mut program, is_negative, y);
        }
        if let Some(oddness) = self.oddness {
            keep_zero(&mut program, oddness.falls);
        }
        program
    }

    /// Each piece's low end, centre, any scale or low part, and coefficients.
    fn rows(self, table: &Table) -> Rows {
        let row = |(index, piece): (usize, &crate::Piece)| {
            // A cut's mirror image belongs to the piece on its inner side, so the better of the two
            // pieces takes the cut.
            let yields = self.is_mirrored()
                && piece.lo > 0.0
                && table.pieces[index - 1].error < piece.error / 2.0;
            let mut row = vec![if yields { table.float_type.step(piece.lo, 1) } else { piece.lo }];
            if self.evaluation == Evaluation::Recentred {
                row.extend(recentred(piece, table.float_type, table.measure));
            } else {
                let low = piece.constant_low.filter(|_| table.constant_term == ConstantTerm::Split);
                row.extend(
                    [piece.center]
                        .iter()
                        .chain(&piece.scale)
                        .chain(&low)
                        .chain(&piece.coefficients),
                );
            }
            row
        };
        Rows::new(table.pieces.iter().enumerate().map(row).collect())
    }
}

fn negated_if(program: &mut Program, condition: Value, x: Value) -> Value {
    let negated = program.push(Op::Negate, &[x]);
    program.push(Op::Select, &[condition, negated, x])
}

/// Makes each zero give the zero of the right sign, unless it already does.
fn keep_zero(program: &mut Program, falls: bool) {
    let is_kept = |zero: f64| {
        let expected = if falls { -zero } else { zero };
        program.at(zero).float().is_some_and(|y| y.to_bits() == expected.to_bits())
    };
    if !(is_kept(0.0) && is_kept(-0.0)) {
        let (x, y) = (Program::ARGUMENT, program.result());
        program.name(y, "nonzero");
        let is_zero = program.with_number(Op::Equal, x, 0.0);
        let zero = if falls { program.push(Op::Negate, &[x]) } else { x };
        program.push(Op::Select, &[is_zero, zero, y]);
    }
}

const CENTER: usize = 1;
/// The column of the scale, or of the constant term's low part.
const EXTRA: usize = 2;

struct Evaluator<'a> {
    program: &'a mut Program,
    row: Value,
    form: ConstantTerm,
    is_wide: bool,
}

impl Evaluator<'_> {
    /// The column of the constant term.
    fn first(&self) -> usize {
        EXTRA + usize::from(matches!(self.form, ConstantTerm::Split | ConstantTerm::Factored))
    }

    fn degree(&self) -> usize {
        self.program.tables[0].width - self.first() - 1
    }

    fn is_always(&self, column: usize, number: f64) -> bool {
        let rows = &self.program.tables[0];
        (0..rows.count()).all(|index| rows.row(index)[column] == number)
    }

    fn is_used(&self, power: usize) -> bool {
        !self.is_always(self.first() + power, 0.0)
    }

    fn widened(&mut self, x: Value) -> Value {
        if self.is_wide { self.program.push(Op::Convert, &[x]) } else { x }
    }

    fn load(&mut self, column: usize) -> Value {
        let number = self.program.push(Op::Load(column), &[self.row]);
        self.widened(number)
    }

    fn coefficient(&mut self, power: usize) -> Value {
        self.load(self.first() + power)
    }

    /// The low part of the constant term, in the forms that have one.
    fn low(&mut self) -> Option<Value> {
        match self.form {
            ConstantTerm::Plain | ConstantTerm::Factored => None,
            ConstantTerm::Split => Some(self.load(EXTRA)),
            ConstantTerm::Packed => {
                let (top, program) = (EXTRA + self.degree(), &mut *self.program);
                let top = program.push(Op::Load(top), &[self.row]);
                let pattern = program.push(Op::Pattern, &[top]);
                let pattern =
                    program.push(Op::ShiftLeft(program.float_type.width() / 2), &[pattern]);
                let low = program.bind("low", Op::FromPattern, &[pattern]);
                Some(self.widened(low))
            }
        }
    }

    fn power(&mut self, z: Value, exponent: usize, known: &mut Vec<Value>) -> Value {
        while known.len() < exponent {
            let name = format!("z{}", known.len() + 1);
            known.push(match known.last() {
                Some(&last) => self.program.bind(&name, Op::Multiply, &[last, z]),
                None => z,
            });
        }
        known[exponent - 1]
    }

    /// Horner's rule over the powers in use, so that an even or an odd polynomial is one in z².
    fn horner(&mut self, x: Value) -> Value {
        let mut z = self.widened(x);
        if !self.is_always(CENTER, 0.0) {
            let center = self.load(CENTER);
            z = self.program.bind("z", Op::Subtract, &[z, center]);
        }
        let mut powers = Vec::from_iter((1..=self.degree()).filter(|&power| self.is_used(power)));
        let is_bare = self.form == ConstantTerm::Plain && !self.is_used(0) && !powers.is_empty();
        // z + z·q rounds once at the size of the result, and z·(1 + q) twice.
        let starts_with_z = is_bare && powers.len() > 1 && self.is_always(self.first() + 1, 1.0);
        let (known, rest) = (&mut Vec::new(), usize::from(starts_with_z));
        powers.drain(..rest);
        let (mut lowest, mut p) = match powers.pop() {
            Some(top) => (top, self.coefficient(top)),
            // A constant still gives NaN for NaN.
            None => (1, self.program.number(0.0, z)),
        };
        for power in powers.into_iter().rev() {
            let operands = [self.power(z, lowest - power, known), p, self.coefficient(power)];
            (lowest, p) =
                (power, self.program.bind(&format!("p{power}"), Op::MultiplyAdd, &operands));
        }
        let factor = self.power(z, lowest - rest, known);
        if is_bare {
            let product = self.program.push(Op::Multiply, &[factor, p]);
            return if starts_with_z {
                self.program.push(Op::MultiplyAdd, &[z, product, z])
            } else {
                product
            };
        }
        let constant = self.coefficient(0);
        if let Some(low) = self.low() {
            let small = self.program.push(Op::MultiplyAdd, &[factor, p, low]);
            return self.program.push(Op::Add, &[constant, small]);
        } else if self.form == ConstantTerm::Plain {
            return self.program.push(Op::MultiplyAdd, &[factor, p, constant]);
        }
        let scale = self.load(EXTRA);
        let excess = self.program.push(Op::MultiplyAdd, &[factor, p, constant]);
        self.program.push(Op::MultiplyAdd, &[scale, excess, scale])
    }

    /// a + b under this name, and its rounding error.
    fn two_sum(&mut self, name: &str, a: Value, b: Value) -> (Value, Value) {
        let sum = self.program.bind(name, Op::Add, &[a, b]);
        (sum, self.program.push(Op::SumError, &[a, b, sum]))
    }

    fn add(&mut self, a: Value, b: Option<Value>) -> Value {
        b.map_or(a, |b| self.program.push(Op::Add, &[a, b]))
    }

    /// Horner's rule with a second sum beside it for the rounding errors of its last `steps` steps
    /// (Graillat, Langlois and Louvet).
    fn compensated(&mut self, x: Value, steps: usize) -> Value {
        let (mut z, mut z_error) = (self.widened(x), None);
        if !self.is_always(CENTER, 0.0) {
            let center = self.load(CENTER);
            let offset = self.program.push(Op::Negate, &[center]);
            let (sum, error) = self.two_sum("z", z, offset);
            (z, z_error) = (sum, Some(self.program.name(error, "z_error")));
        }
        let degree = self.degree();
        let (mut p, mut error) = (self.coefficient(degree), None);
        for power in (0..degree).rev() {
            let (mut coefficient, name) = (self.coefficient(power), format!("p{power}"));
            if power >= steps {
                p = self.program.bind(&name, Op::MultiplyAdd, &[z, p, coefficient]);
                continue;
            }
            let product = self.program.bind(&format!("product{power}"), Op::Multiply, &[z, p]);
            let mut fresh = self.program.push(Op::ProductError, &[z, p, product]);
            if let Some(z_error) = z_error {
                fresh = self.program.push(Op::MultiplyAdd, &[z_error, p, fresh]);
            }
            let mut low = if power == 0 { self.low() } else { None };
            if power == 0 && self.form == ConstantTerm::Factored {
                let one = self.program.number(1.0, z);
                let (sum, error) = self.two_sum("constant", one, coefficient);
                (coefficient, low) = (sum, Some(error));
            }
            let (sum, lost) = self.two_sum(&name, product, coefficient);
            let lost = self.add(lost, low);
            fresh = self.add(fresh, Some(lost));
            let total =
                error.map_or(fresh, |error| self.program.push(Op::MultiplyAdd, &[z, error, fresh]));
            (p, error) = (sum, Some(self.program.name(total, &format!("error{power}"))));
        }
        let sum = self.add(p, error);
        if self.form != ConstantTerm::Factored {
            return sum;
        }
        let scale = self.load(EXTRA);
        self.program.push(Op::Multiply, &[scale, sum])
    }
}
