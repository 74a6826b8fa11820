//! Each macro turns declarations into code that uses them as a program might. None of it is run.

use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};

/// All the auto traits.
pub(crate) trait Auto: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe> Auto for T {}

pub(crate) fn any<T>() -> T {
    unreachable!("this is only compiled")
}

/// Lets a type be compared without any coercion.
pub(crate) fn type_of<T>(_: &T) -> PhantomData<T> {
    PhantomData
}

macro_rules! compiles {
    ($($code:tt)*) => {
        const _: fn() = || { $($code)* };
    };
}

/// Each expression has exactly this type.
macro_rules! typed {
    ($($value:expr => $type:ty;)*) => {
        compiles! { $(let _: std::marker::PhantomData<$type> = crate::macros::type_of(&$value);)* }
    };
}

macro_rules! constants {
    ($($name:path: $type:ty;)*) => {
        $(const _: $type = $name;)*
    };
}

/// The two paths name one type.
macro_rules! same {
    ($($one:ty = $other:ty;)*) => {
        typed! { $(crate::macros::any::<$one>() => $other;)* }
    };
}

/// Each function can be called from one with this signature. Brackets hold `const`, and after `fn`
/// the generic parameters.
macro_rules! functions {
    ($(
        $([$constness:tt])? fn $([$($generics:tt)*])? $($name:ident)::+ $(<$($explicit:ident),*>)?
        ($($argument:ident: $type:ty),* $(,)?) $(-> $output:ty)?;
    )*) => {$(
        const _: () = {
            #[allow(clippy::too_many_arguments, clippy::type_complexity)]
            $($constness)? fn _call<$($($generics)*)?>($($argument: $type),*) $(-> $output)? {
                $($name)::+ $(::<$($explicit),*>)? ($($argument),*)
            }
        };
    )*};
}

/// Each struct has these public fields. If it is `closed`, a literal can build it, so it may gain none.
macro_rules! fields {
    (@open $($rest:tt)*) => {};
    (@closed $name:ident $($field:tt)*) => {
        compiles! { let _ = $name { $($field: crate::macros::any()),* }; }
    };
    ($($kind:ident $name:ident { $($field:tt: $type:ty),* $(,)? })*) => {$(
        typed! { $(crate::macros::any::<$name>().$field => $type;)* }
        fields! { @$kind $name $($field)* }
    )*};
}

/// Each enum has these variants. If it is `closed`, a match needs no wildcard, so it may gain none.
macro_rules! variants {
    (@open $($rest:tt)*) => {};
    (@closed $name:ident $($variant:ident)*) => {
        compiles! { match crate::macros::any() { $($name::$variant { .. } => {})* } }
    };
    ($($kind:ident $name:ident {
        $($variant:ident $(($($item:ty),*))? $({ $($field:ident: $type:ty),* })?),* $(,)?
    })*) => {$(
        compiles! {$(
            let _: $name = $name::$variant
                $(($(crate::macros::any::<$item>()),*))?
                $({ $($field: crate::macros::any::<$type>()),* })?;
        )*}
        variants! { @$kind $name $($variant)* }
    )*};
}

/// Each type has the traits in the brackets before it.
macro_rules! implements {
    ($([$($bounds:tt)*] $($type:ty),+;)*) => {$(
        compiles! {
            fn has<T: $($bounds)*>() {}
            $(has::<$type>();)+
        }
    )*};
}
