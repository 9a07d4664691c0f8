//! Work on many pieces at once.

use std::sync::atomic::{AtomicUsize, Ordering};

use indicatif::ProgressBar;
use rayon::prelude::*;

/// Reports the leftmost failure, whichever thread meets one first.
pub fn map<T: Sync, U: Send, E: Send>(
    items: &[T],
    progress: &ProgressBar,
    work: impl Fn(&T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    progress.inc_length(items.len() as u64);
    let first_failure = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item)| {
        (index < first_failure.load(Ordering::Relaxed)).then(|| {
            let outcome = work(item);
            if outcome.is_err() {
                first_failure.fetch_min(index, Ordering::Relaxed);
            }
            progress.inc(1);
            outcome
        })
    };
    let outcomes: Vec<_> =
        items.par_iter().enumerate().with_max_len(4).filter_map(attempt).collect();
    outcomes.into_iter().collect()
}
