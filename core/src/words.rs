//! Named access to flat words, which is how kernels get their data.

/// Declares a struct of words that is stored in order, and loaded by name in kernels too. Under
/// the `gpu` feature of the crate that uses it, `cubecl::prelude` must be in scope.
#[macro_export]
macro_rules! words {
    ($(#[$doc:meta])* $name:ident, $load:ident { $($(#[$note:meta])* $field:ident: $at:literal,)* }) => {
        $(#[$doc])*
        #[cfg_attr(feature = "gpu", derive(CubeType))]
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name {
            $($(#[$note])* pub $field: i32,)*
        }

        impl $name {
            pub const WORDS: usize = [$($at),*].len();

            pub fn words(&self) -> [i32; Self::WORDS] {
                let mut words = [0; Self::WORDS];
                $(words[$at] = self.$field;)*
                words
            }
        }

        #[cfg_attr(feature = "gpu", cube)]
        #[inline(always)]
        pub fn $load(words: &[i32], from: usize) -> $name {
            let own = &words[from..from + $name::WORDS];
            $name { $($field: own[$at],)* }
        }
    };
}
