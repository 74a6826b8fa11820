//! The traits can be implemented as before: with the required items alone, and with all of them.

use std::fmt::Debug;

use synod::{Choice, Error};
use synod_constraint::{Independence, Outcome};
use synod_graph::{Dag, SmallGraph};
use synod_score::{JointPrior, StructurePrior};

use crate::macros::any;

macro_rules! implementable {
    ($(
        $(#[$meta:meta])* $trait:ident {
            $(const $constant:ident: $constant_type:ty = $value:expr;)*
            $(fn $method:ident($($argument:tt)*) -> $output:ty;)*
        }
    )*) => {$(
        const _: () = {
            $(#[$meta])*
            struct Own;

            impl $trait for Own {
                $(const $constant: $constant_type = $value;)*
                $(fn $method($($argument)*) -> $output { any() })*
            }

            let _ = Own;
        };
    )*};
}

implementable! {
    #[derive(Clone, Copy)]
    Choice {
        const ALL: &'static [(Self, &'static str, &'static str)] = &[];
        fn name(self) -> &'static str;
    }
    #[derive(Clone, Copy)]
    Choice {
        const ALL: &'static [(Self, &'static str, &'static str)] = &[];
        fn name(self) -> &'static str;
        fn from_name(_: &str) -> Result<Self, Error>;
    }
    Independence {
        fn test(&mut self, _: usize, _: usize, _: &[usize]) -> Outcome;
    }
    #[derive(Debug)]
    StructurePrior {}
    #[derive(Debug)]
    StructurePrior {
        fn ln_arc(&self, _: usize, _: usize) -> f64;
        fn joint(&self) -> Option<Box<dyn JointPrior + '_>>;
    }
    JointPrior {
        fn ln_weight(&mut self, _: &SmallGraph) -> f64;
        fn start(&self) -> Dag;
        fn level_counts(&self) -> Vec<usize>;
        fn levels(&mut self, _: &SmallGraph) -> &[u8];
    }
}

// They keep their supertraits, and those that could be objects still can.
fn _choice(value: impl Choice) -> impl Copy + 'static {
    value
}

implements! {
    [Sized] Box<dyn Independence>;
    [Debug + Sync] Box<dyn StructurePrior>;
    [Send] Box<dyn JointPrior>;
}
