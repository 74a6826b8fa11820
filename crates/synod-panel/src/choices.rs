//! The options of a panel that are one of a few names.

use synod_learn::choice;

choice! {
    /// How a panel is analysed.
    PanelMethod {
        #[default]
        Refined = "refined": "For any form, with gaps, a chosen number of schools and intervals",
        Published = "published": "As López-Cruz et al. (2014) published it",
    }
}

choice! {
    /// What the network of a school is learned from, in the published method.
    RepresentativeName {
        #[default]
        Proportional = "proportional": "Draws from each member, more from those near the centre",
        Centre = "centre": "Draws from the centre",
        Ratings = "ratings": "The members' own ratings",
    }
}
