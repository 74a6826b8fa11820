//! Describing how far the experts agree with themselves.

use synod_experts::{Ratings, consistencies};

use crate::result::SelfAgreement;

/// An entry for each expert who answered some question twice. `ratings` has all the repeats.
pub(crate) fn self_agreement(ratings: &Ratings) -> Vec<SelfAgreement> {
    let mut entries = Vec::new();
    for (name, consistency) in ratings.experts().iter().zip(consistencies(ratings)) {
        if let Some(agreement) = consistency.with_self.agreement() {
            entries.push(SelfAgreement {
                name: name.clone(),
                items: consistency.items,
                pairs: consistency.with_self.compared,
                agreement,
                with_others: consistency.with_others.agreement(),
            });
        }
    }
    entries
}
