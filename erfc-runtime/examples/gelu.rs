//! The forward and backward passes of a GELU layer, timed beside the usual tanh approximation.
//!
//! Run it with `--release`.

use std::hint::black_box;
use std::time::Instant;

use erfc_runtime::slice;

const SCALE: f32 = 0.797_884_6;
const CUBIC: f32 = 0.044_715;

/// Turns the gradient by the outputs into that by the inputs.
fn backward(input: &[f32], upstream: &[f32], gradient: &mut [f32]) {
    slice::gelu_derivative(input, gradient);
    gradient.iter_mut().zip(upstream).for_each(|(slope, upstream)| *slope *= upstream);
}

fn tanh_forward(input: &[f32], output: &mut [f32]) {
    for (y, x) in output.iter_mut().zip(input) {
        *y = 0.5 * x * (1.0 + (SCALE * (x + CUBIC * x * x * x)).tanh());
    }
}

fn tanh_backward(input: &[f32], upstream: &[f32], gradient: &mut [f32]) {
    for ((slope, x), upstream) in gradient.iter_mut().zip(input).zip(upstream) {
        let tanh = (SCALE * (x + CUBIC * x * x * x)).tanh();
        let inner = SCALE * (1.0 + 3.0 * CUBIC * x * x);
        *slope = 0.5 * (1.0 + tanh + x * (1.0 - tanh * tanh) * inner) * upstream;
    }
}

/// The results of a pass, and its least time for an element in ns.
fn time(length: usize, pass: impl Fn(&mut [f32])) -> (Vec<f32>, f64) {
    let (mut output, mut least) = (vec![0.0; length], f64::INFINITY);
    for _ in 0..100 {
        let start = Instant::now();
        pass(black_box(&mut output));
        least = least.min(start.elapsed().as_secs_f64());
    }
    (output, least * 1e9 / length as f64)
}

fn main() {
    // Normal activations with a standard deviation of 2, in no order.
    let length = 16_384;
    let mut input =
        Vec::from_iter((1..=length).map(|n| (n as f64 * 0.618_033_988_75).fract() as f32));
    slice::normal_quantile_in_place(&mut input);
    input.iter_mut().for_each(|x| *x *= 2.0);
    let upstream = vec![1.0; length];

    let forward = [slice::gelu, tanh_forward].map(|pass| time(length, |y| pass(&input, y)));
    let backward =
        [backward, tanh_backward].map(|pass| time(length, |y| pass(&input, &upstream, y)));
    for (name, [(exact, exact_ns), (rough, rough_ns)]) in
        [("forward", forward), ("backward", backward)]
    {
        let off = exact.iter().zip(rough).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        println!(
            "{name:8}  exact {exact_ns:5.2} ns   tanh {rough_ns:5.2} ns, and off by up to {off:.1e}"
        );
    }
}
