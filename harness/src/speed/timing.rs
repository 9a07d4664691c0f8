//! Times contenders in turn, so that drift in the machine's speed falls on all of them alike.

use std::hint::black_box;
use std::time::Instant;

use crate::float::Real;

/// Reads arguments from the first slice and writes results to the second.
pub type Run<'a, T> = Box<dyn Fn(&[T], &mut [T]) + 'a>;

#[derive(Clone, Copy)]
pub struct Race {
    /// Elements in one timed run.
    pub length: usize,
    /// Elements between a cache line's start and the slices'.
    pub misalignment: usize,
    pub rounds: usize,
    /// Flush the caches before each run, instead of warming them.
    pub cold: bool,
}

impl Race {
    pub const ARRAY: Self = Self { length: 4096, misalignment: 0, rounds: 101, cold: false };

    /// The median nanoseconds per element of each contender. `fill` gives every round fresh
    /// arguments, and each contender sees them once, so no branch predictor can learn them. The
    /// output starts as a copy of the arguments, for contenders that work in place.
    pub fn time<T: Real>(self, contenders: &[Run<T>], mut fill: impl FnMut(&mut [T])) -> Vec<f64> {
        let mut buffers = [(); 3].map(|()| vec![T::zeroed(); self.length + 64]);
        let [practice, input, output] = buffers.each_mut().map(|buffer| {
            let start = buffer.as_ptr().align_offset(64) + self.misalignment;
            &mut buffer[start..start + self.length]
        });
        let practice = &mut practice[..self.length.min(4096)];
        let mut clutter = vec![0_u64; if self.cold { 16 << 20 } else { 0 }];
        let mut times = vec![Vec::new(); contenders.len()];
        for _ in 0..self.rounds {
            fill(practice);
            fill(input);
            for (run, times) in contenders.iter().zip(&mut times) {
                let warm = &mut output[..practice.len()];
                warm.copy_from_slice(practice);
                run(practice, warm);
                black_box(&mut clutter).iter_mut().for_each(|word| *word += 1);
                output.copy_from_slice(input);
                black_box(Instant::now());
                let start = Instant::now();
                run(black_box(input), black_box(output));
                times.push(start.elapsed().as_secs_f64() * 1e9 / self.length as f64);
            }
        }
        times.into_iter().map(median).collect()
    }
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
