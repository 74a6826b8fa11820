//! The size of a class of DAGs.

/// How large a class is: the number of its DAGs under the uniform reference, and its probability under
/// the sparse one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Size {
    /// The logarithm of that.
    pub ln: f64,
    /// Its standard error; 0 where it was counted.
    pub error: f64,
    /// False if no DAG of the class was found, though it is not proven empty. `ln` is then an upper bound.
    pub found: bool,
}
