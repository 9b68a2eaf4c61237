//! `Debug` for types that hold closures, trait objects or large tables.

/// Implements `Debug` by some of a struct's fields. Any generic parameters follow `for`.
macro_rules! debug_fields {
    ($name:ident $(<$($argument:tt),*>)? { $($field:ident),* } $(for $($generics:tt)*)?) => {
        impl $(<$($generics)*>)? std::fmt::Debug for $name $(<$($argument),*>)? {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.debug_struct(stringify!($name))
                    $(.field(stringify!($field), &self.$field))*
                    .finish_non_exhaustive()
            }
        }
    };
}
