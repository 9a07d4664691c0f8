//! A request is three bytes (the function's place in the list, the float's size, the [`Form`]) and
//! then the arguments. The answer is the nanoseconds taken, as an `f64`, and then the results.
//! Every target that we run is little-endian.

use bytemuck::{Pod, cast_slice, pod_read_unaligned};
use erfc_runtime::Float;

use crate::{Forms, functions};

#[derive(Clone, Copy, Debug)]
pub enum Form {
    Scalar,
    Slice,
    /// The scalar, slice and in-place forms, each on a third of the arguments. Starting an emulator
    /// or Node takes longer than any of them.
    Thirds,
    /// `normal_ln_interval`, whatever the function, from the first half of the arguments to the second.
    /// The scalar form gives the first half of the results, and the slice form the second.
    Interval,
    /// The `libm` crate's erfc, whatever the function. Needs the feature `peers`.
    Libm,
}

pub fn encode<T: Pod>(function: usize, form: Form, arguments: &[T]) -> Vec<u8> {
    let header = [function as u8, size_of::<T>() as u8, form as u8];
    [&header, cast_slice(arguments)].concat()
}

/// The nanoseconds and the results in an answer.
pub fn decode<T: Pod>(answer: &[u8]) -> (f64, Vec<T>) {
    (pod_read_unaligned(&answer[..8]), floats(&answer[8..]))
}

/// Carries a request out. `now` is a clock in nanoseconds.
pub fn answer(request: &[u8], now: impl Fn() -> f64) -> Vec<u8> {
    #[cfg(feature = "peers")]
    if request[2] == Form::Libm as u8 {
        return match request[1] {
            4 => timed(request, now, |x, y| crate::each(x, y, libm::erfcf)),
            _ => timed(request, now, |x, y| crate::each(x, y, libm::erfc)),
        };
    }
    match request[1] {
        4 => ours::<f32>(request, now),
        _ => ours::<f64>(request, now),
    }
}

fn ours<T: Float + Pod>(request: &[u8], now: impl Fn() -> f64) -> Vec<u8> {
    let forms = functions::<T>()[usize::from(request[0])];
    match [Form::Scalar, Form::Slice, Form::Thirds, Form::Interval][usize::from(request[2])] {
        Form::Scalar => timed(request, now, forms.scalar),
        Form::Slice => timed(request, now, forms.slice),
        Form::Interval => timed(request, now, intervals::<T>),
        _ => timed(request, now, |input, output| thirds(&forms, input, output)),
    }
}

/// `output` starts as a copy of `input`.
fn thirds<T>(forms: &Forms<T>, input: &[T], output: &mut [T]) {
    let (one, two) = (input.len() / 3, 2 * input.len() / 3);
    (forms.scalar)(&input[..one], &mut output[..one]);
    (forms.slice)(&input[one..two], &mut output[one..two]);
    (forms.in_place)(&mut output[two..]);
}

fn intervals<T: Float>(ends: &[T], output: &mut [T]) {
    let ((a, b), (scalars, slice)) =
        (ends.split_at(ends.len() / 2), output.split_at_mut(ends.len() / 2));
    for ((y, &a), &b) in scalars.iter_mut().zip(a).zip(b) {
        *y = erfc_runtime::normal_ln_interval(a, b);
    }
    erfc_runtime::slice::normal_ln_interval(a, b, slice);
}

fn timed<T: Pod>(request: &[u8], now: impl Fn() -> f64, run: impl Fn(&[T], &mut [T])) -> Vec<u8> {
    let input = floats(&request[3..]);
    let mut output = input.clone();
    let start = now();
    run(&input, &mut output);
    [&(now() - start).to_le_bytes(), cast_slice(&output)].concat()
}

fn floats<T: Pod>(bytes: &[u8]) -> Vec<T> {
    bytes.chunks_exact(size_of::<T>()).map(pod_read_unaligned).collect()
}
