//! The reference prior as users name it, and what they are told of it.

use synod_prior::Reference;

use crate::ReferenceName;

/// Up to so many variables, even the uniform reference gives a variable only a few neighbours.
const FEW_VARIABLES: usize = 6;

impl ReferenceName {
    pub(super) fn of(reference: Reference) -> Self {
        if reference == Reference::Sparse { Self::Sparse } else { Self::Uniform }
    }

    pub(super) fn reference(self) -> Reference {
        match self {
            Self::Sparse => Reference::Sparse,
            Self::Uniform => Reference::Uniform,
        }
    }

    /// What to tell a user who states beliefs about so many variables on this reference.
    pub(super) fn note(self, variables: usize) -> Option<String> {
        (self == Self::Uniform && variables > FEW_VARIABLES).then(|| {
            format!(
                "the prior rests on the uniform reference, so where it is silent it expects about half of the {} pairs of variables to be joined; to expect few edges, add --reference sparse, or put `reference = \"sparse\"` at the top of a belief file",
                variables * (variables - 1) / 2
            )
        })
    }

    /// Its name in a methods paragraph.
    pub(crate) fn in_words(self, variables: usize) -> String {
        match self {
            Self::Sparse => format!(
                "the sparse reference prior (a factor of {:.3} for each arc)",
                libm::exp(-self.reference().arc_charge(variables))
            ),
            Self::Uniform => "the uniform reference prior (all graphs equally likely)".to_owned(),
        }
    }
}
