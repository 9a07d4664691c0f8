//! The shape of a kernel. A function is a chain of them, each taking the arguments that it covers.

use crate::lanes::Lanes;

/// One formula, for one range of arguments.
///
/// It comes in two steps so that a slice can take the first for many vectors before the second.
/// That halves the chain of dependent instructions, and finds table rows well before they are read.
/// Both steps run on lanes that the kernel does not cover, too; those results are discarded.
pub(crate) trait Kernel {
    /// Takes the arguments that this kernel does not cover.
    type Rest: Kernel;
    /// What the first step hands to the second.
    type Stage<V: Lanes>;

    /// Which arguments are this kernel's, among those that earlier kernels left. Never NaN.
    fn covers<V: Lanes>(x: V) -> V::Mask;
    fn prepare<V: Lanes>(x: V) -> Self::Stage<V>;
    fn finish<V: Lanes>(x: V, stage: &Self::Stage<V>) -> V;
}

/// The end of every chain. One fixed NaN keeps results independent of how a processor picks payloads.
pub(crate) struct Undefined;

impl Kernel for Undefined {
    type Rest = Self;
    type Stage<V: Lanes> = ();

    #[inline(always)]
    fn covers<V: Lanes>(x: V) -> V::Mask {
        x.number(0.0).is_number()
    }

    #[inline(always)]
    fn prepare<V: Lanes>(_: V) {}

    #[inline(always)]
    fn finish<V: Lanes>(x: V, (): &()) -> V {
        x.number(f32::NAN)
    }
}
