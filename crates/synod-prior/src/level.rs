//! Levels of features, and their combinations.

use crate::feature::Feature;

/// A feature's place in the list of features, and one of its levels.
pub type Level = (usize, u8);

/// A class lists the level of each feature in order. This pairs each level with its feature.
pub(crate) fn as_levels(class: &[u8]) -> Vec<Level> {
    class.iter().copied().enumerate().collect()
}

/// The inverse of [`as_levels`].
pub(crate) fn as_class(levels: &[Level]) -> Vec<u8> {
    levels.iter().map(|&(_, level)| level).collect()
}

/// Whether each of `some` is among `levels`.
pub(crate) fn contains_all(levels: &[Level], some: &[Level]) -> bool {
    some.iter().all(|level| levels.contains(level))
}

/// Each combination of the levels of `features`, the last varying fastest.
pub(crate) fn combinations(features: &[usize], level_counts: &[usize]) -> Vec<Vec<Level>> {
    let mut all = vec![Vec::new()];
    for &feature in features {
        let mut longer = Vec::with_capacity(all.len() * level_counts[feature]);
        for prefix in &all {
            for level in 0..level_counts[feature] {
                longer.push([&prefix[..], &[(feature, level as u8)]].concat());
            }
        }
        all = longer;
    }
    all
}

/// The place among those combinations of the one that `class` has.
pub(crate) fn cell_of(class: &[u8], features: &[usize], level_counts: &[usize]) -> usize {
    features
        .iter()
        .fold(0, |cell, &feature| cell * level_counts[feature] + usize::from(class[feature]))
}

/// The number of those combinations, as a float because it can overflow any integer.
pub(crate) fn combination_count(features: &[usize], level_counts: &[usize]) -> f64 {
    features.iter().map(|&feature| level_counts[feature] as f64).product()
}

/// Each level as `name = level`.
pub(crate) fn describe_levels(levels: &[Level], features: &[(String, Feature)]) -> Vec<String> {
    let describe = |&(place, level): &Level| {
        let (name, feature) = &features[place];
        format!("{name} = {}", feature.levels()[usize::from(level)])
    };
    levels.iter().map(describe).collect()
}
