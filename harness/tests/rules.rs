//! The two operations that proofs take by a stated rule, each against that rule.

use std::cell::Cell;
use std::sync::Mutex;

use erfc_harness::float::{Real, same};
use erfc_harness::{hold_vector_width, vector_widths};
use erfc_runtime::engine::{self, Kernel, Lanes, Sum, Undefined, lowered};
use fastrand::Rng;
use rug::Float;

/// The vector width is the whole process's.
static WIDTH: Mutex<()> = Mutex::new(());

thread_local! {
    /// The second operand.
    static OPERAND: Cell<f64> = const { Cell::new(0.0) };
}

/// `lowered` by the operand, or the error of the product with it.
struct Rule<const LOWERS: bool>;

impl<T: engine::Real, const LOWERS: bool> Kernel<T> for Rule<LOWERS> {
    type Rest = Undefined;
    type Stage<V: Lanes<Real = T>> = ();

    #[inline(always)]
    fn covers<V: Lanes<Real = T>>(x: V) -> V::Mask {
        x.is_number()
    }

    #[inline(always)]
    fn prepare<V: Lanes<Real = T>>(_: V) {}

    #[inline(always)]
    fn finish<V: Lanes<Real = T>>(x: V, (): &()) -> V {
        if LOWERS {
            lowered(x, OPERAND.get() as i32)
        } else {
            Sum::product(x, x.nearest(OPERAND.get())).tail
        }
    }
}

/// The results of the slice form, which the scalar form must share.
fn run<T: Real + engine::Real, const LOWERS: bool>(arguments: &[T], operand: f64) -> Vec<T> {
    OPERAND.set(operand);
    let mut results = arguments.to_vec();
    engine::in_place::<Rule<LOWERS>, T>(&mut results);
    let scalars = Vec::from_iter(arguments.iter().map(|&x| engine::scalar::<Rule<LOWERS>, T>(x)));
    assert!(same(&results, &scalars));
    results
}

fn at_each_width(check: impl Fn(u32)) {
    let _held = WIDTH.lock();
    for width in vector_widths() {
        assert!(hold_vector_width(width));
        check(width);
    }
}

/// A number from +0 up to `end`, often subnormal, and often with long runs of like bits.
fn random<T: Real>(rng: &mut Rng, end: T) -> T {
    let rank = rng.i64(0..end.rank()) >> if rng.u8(..4) == 0 { rng.u32(..63) } else { 0 };
    let run = (1 << rng.u32(..T::DIGITS as u32)) - 1;
    T::from_rank([rank, rank | run, rank & !run][rng.usize(..3)].min(end.rank() - 1))
}

fn check_products<T: Real + engine::Real>(is_fused: bool) {
    let (mut rng, top) = (Rng::with_seed(0), 2_f64.powi(T::MAX_EXPONENT));
    let exact = |x: f64| Float::with_val(4400, x);
    let (least, normal) = (T::from_rank(1).wide(), 2.0 / top);
    for _ in 0..300 {
        let mut signed = || {
            let size = random(&mut rng, <T as Real>::nearest(top));
            if rng.bool() { -size } else { size }
        };
        let (b, factors) = (signed(), Vec::from_iter((0..300).map(|_| signed())));
        for (&a, found) in factors.iter().zip(run::<T, false>(&factors, b.wide())) {
            let product = (a * b).wide();
            if product.abs() < top {
                let off = (exact(a.wide()) * b.wide() - product - found.wide()).abs();
                let size = exact(a.wide().abs().max(normal)) * b.wide().abs().max(normal);
                let allowed = if is_fused {
                    exact(least) / 2
                } else {
                    (size >> (2 * T::DIGITS - 3)) + 2.0 * least
                };
                assert!(off <= allowed, "{a:?} times {b:?}");
            }
        }
    }
}

#[test]
fn the_error_of_a_product_is_recovered_as_closely_as_stated() {
    at_each_width(|width| {
        let is_fused = width > 128 || cfg!(target_arch = "aarch64");
        check_products::<f32>(is_fused);
        check_products::<f64>(is_fused);
    });
}

fn check_lifts<T: Real + engine::Real>() {
    let mut rng = Rng::with_seed(0);
    for lift in 1..T::MAX_EXPONENT {
        let ends = [T::MAX_EXPONENT, lift + 2 - T::MAX_EXPONENT].map(T::power_of_two);
        let arguments = Vec::from_iter((0..1000).map(|k| random(&mut rng, ends[k % 2])));
        let products = Vec::from_iter(arguments.iter().map(|&x| x * T::power_of_two(-lift)));
        assert!(same(&run::<T, true>(&arguments, lift.into()), &products), "lift {lift}");
    }
}

#[test]
fn lowering_is_a_multiplication_for_every_lift() {
    at_each_width(|_| {
        check_lifts::<f32>();
        check_lifts::<f64>();
    });
}

#[test]
fn lowering_is_a_multiplication_for_every_f32() {
    OPERAND.set(64.0);
    for block in 0..2_f32.powi(127).to_bits() >> 12 {
        let arguments: [f32; 1 << 12] =
            std::array::from_fn(|k| f32::from_bits(block << 12 | k as u32));
        let mut results = arguments;
        engine::in_place::<Rule<true>, f32>(&mut results);
        assert!(same(&results, &arguments.map(|x| (f64::from(x) * 2_f64.powi(-64)) as f32)));
    }
}
