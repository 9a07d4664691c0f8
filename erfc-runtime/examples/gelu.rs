//! The exact GELU activation, x · Φ(x), over a slice.

fn gelu(input: &[f32], output: &mut [f32]) {
    erfc_runtime::slice::normal_cdf(input, output);
    for (y, x) in output.iter_mut().zip(input) {
        *y *= x;
    }
}

fn main() {
    let input = [-10.0, -5.0, -2.0, -1.0, 0.0, 1.0, 2.0, 5.0];
    let mut output = [0.0; 8];
    gelu(&input, &mut output);
    for (x, y) in input.iter().zip(output) {
        println!("gelu({x:3}) = {y:e}");
    }
}
