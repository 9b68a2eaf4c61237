//! `Debug` for types that hold devices, closures or large tables.

/// Implements `Debug` by a struct's name alone. Any generic parameters follow `for`.
macro_rules! debug_by_name {
    ($name:ident $(<$($argument:tt),*>)? $(for $($generics:tt)*)?) => {
        impl $(<$($generics)*>)? std::fmt::Debug for $name $(<$($argument),*>)? {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}
