//! Power series with interval coefficients, cut off after `terms` of them.
//!
//! A series is never empty. One that is shorter than `terms` goes on with zeros, so constants and
//! polynomials cost next to nothing.

use rug::Float;

use crate::arithmetic::interval::Interval;

pub type Series = Vec<Interval>;

/// As a number of terms, this cuts nothing off.
pub const ALL: usize = usize::MAX;

/// Coefficient `k` of the product.
pub fn convolve(a: &[Interval], b: &[Interval], k: usize) -> Interval {
    let indices = (k + 1).saturating_sub(b.len())..a.len().min(k + 1);
    Interval::dot(a[0].precision(), indices.map(|i| (&a[i], &b[k - i])))
}

pub fn negate(a: &[Interval]) -> Series {
    a.iter().map(|a| -a.clone()).collect()
}

pub fn add(a: &[Interval], b: &[Interval]) -> Series {
    let (long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    let mut sum = long.to_vec();
    for (sum, term) in sum.iter_mut().zip(short) {
        *sum += term;
    }
    sum
}

pub fn scale(a: &[Interval], factor: &Interval) -> Series {
    a.iter().map(|a| a * factor).collect()
}

pub fn multiply(a: &[Interval], b: &[Interval], terms: usize) -> Series {
    (0..terms.min(a.len() + b.len() - 1)).map(|k| convolve(a, b, k)).collect()
}

/// Unlike repeated products, this knows that an even power is not negative.
pub fn power(a: &[Interval], n: u32, terms: usize) -> Series {
    let mut result = match n {
        0 => return vec![Interval::integer(a[0].precision(), 1)],
        1 => return a.to_vec(),
        _ if n.is_multiple_of(2) => {
            let root = power(a, n / 2, terms);
            multiply(&root, &root, terms)
        }
        _ => multiply(&power(a, n - 1, terms), a, terms),
    };
    result[0] = a[0].powi(n);
    result
}

pub fn divide(a: &[Interval], b: &[Interval], terms: usize) -> Series {
    if let [divisor] = b {
        return a.iter().map(|a| a / divisor).collect();
    }
    let mut quotient = vec![&a[0] / &b[0]];
    for k in 1..terms {
        let mut rest = -convolve(&quotient, b, k);
        if let Some(a) = a.get(k) {
            rest += a;
        }
        quotient.push(&rest / &b[0]);
    }
    quotient
}

/// The derivative of a series that is not constant.
pub fn derivative(a: &[Interval]) -> Series {
    (1..a.len()).map(|k| a[k].clone().times(k)).collect()
}

pub fn integral(start: Interval, slope: Series, terms: usize) -> Series {
    let rest = slope.into_iter().zip(1..terms).map(|(a, k)| a.over(k));
    std::iter::once(start).chain(rest).collect()
}

/// Solves y′ = `slope` · g with y(0) = `start`. Given the first coefficients of y, `next_of_g`
/// returns the coefficient of g that has the index of the last one.
pub fn solve(
    start: Interval,
    slope: &[Interval],
    terms: usize,
    mut next_of_g: impl FnMut(&[Interval]) -> Interval,
) -> Series {
    let (mut y, mut g) = (vec![start], Vec::new());
    for k in 1..terms {
        g.push(next_of_g(&y));
        y.push(convolve(&g, slope, k - 1).over(k));
    }
    y
}

/// Solves y′ = `rate` · y.
pub fn grow(start: Interval, rate: &[Interval], terms: usize) -> Series {
    solve(start, rate, terms, |y| y[y.len() - 1].clone())
}

/// F(u), a coefficient at a time, so that u may itself depend on the earlier ones.
pub struct Composition {
    /// The series of F about u(0).
    outer: Series,
    /// `powers[j]` is ((u − u(0))/t)^(j + 1), as far as it is known.
    powers: Vec<Series>,
}

impl Composition {
    pub fn new(outer: Series) -> Self {
        let powers = Vec::new();
        Self { outer, powers }
    }

    /// Coefficient `k` of F(u), for `k` = 0, 1, 2… in turn. It reads u up to index `k`.
    pub fn coefficient(&mut self, u: &[Interval], k: usize) -> Interval {
        let precision = u[0].precision();
        if k == 0 {
            return self.outer[0].clone();
        }
        self.powers.push(Vec::new());
        self.powers[0].extend(u.get(k).cloned());
        for j in 1..k {
            if k - 1 - j <= (j + 1) * (u.len() - 2) {
                let next = convolve(&self.powers[j - 1], &u[1..], k - 1 - j);
                self.powers[j].push(next);
            }
        }
        let pairs =
            (0..k).filter_map(|j| Some((&self.outer[j + 1], self.powers[j].get(k - 1 - j)?)));
        Interval::dot(precision, pairs)
    }
}

/// F(u) for a `u` that is not constant, from `terms` coefficients of F about u(0).
pub fn compose(outer: Series, u: &[Interval], terms: usize) -> Series {
    let mut composition = Composition::new(outer);
    (0..terms).map(|k| composition.coefficient(u, k)).collect()
}

/// The first `terms` coefficients of p(t + `offset`), for the polynomial p(t).
pub fn translated(mut polynomial: Series, offset: &Interval, terms: usize) -> Series {
    let mut product = offset.clone();
    for done in (1..polynomial.len()).take(if offset.is_zero() { 0 } else { terms }) {
        for k in (done..polynomial.len()).rev() {
            product.assign_product(&polynomial[k], offset);
            polynomial[k - 1] += &product;
        }
    }
    polynomial.truncate(terms);
    polynomial
}

/// Encloses some numbers, at this precision.
pub fn of_numbers(numbers: &[Float], precision: u32) -> Series {
    numbers.iter().map(|x| Interval::point(precision, x)).collect()
}

/// The polynomial in x − `from` as one in x − `to`.
pub fn recentred(coefficients: &[Float], from: f64, to: f64, precision: u32) -> Series {
    let offset = Interval::new(precision, to, to) - &Interval::new(precision, from, from);
    translated(of_numbers(coefficients, precision), &offset, ALL)
}

/// The same exactly. Sums and products of binary numbers are exact at some precision.
pub fn recentred_exactly(coefficients: &[Float], from: f64, to: f64) -> Vec<Float> {
    let mut precision = 255;
    loop {
        let moved = recentred(coefficients, from, to, precision);
        if moved.iter().all(Interval::is_point) {
            return moved.into_iter().map(|c| c.lo).collect();
        }
        precision *= 4;
    }
}

/// Replaces the polynomial p(t) by p(`factor` · t).
pub fn dilate(polynomial: &mut [Interval], factor: &Interval) {
    let (mut power, mut product) = (factor.clone(), factor.clone());
    for coefficient in &mut polynomial[1..] {
        product.assign_product(coefficient, &power);
        std::mem::swap(coefficient, &mut product);
        product.assign_product(&power, factor);
        std::mem::swap(&mut power, &mut product);
    }
}
