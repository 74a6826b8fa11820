//! A variable together with one of its states.

/// `name` and `state` with `link` between them, such as `"="`, `" = "` or `" is "`. A bin is a
/// [`comparison`] already, and takes no link.
pub fn name_with_state(name: &str, link: &str, state: &str) -> String {
    comparison(name, state).unwrap_or_else(|| format!("{name}{link}{state}"))
}

/// `BMI < 25`, `25 ≤ BMI < 30` or `BMI ≥ 30`, if `state` is a bin.
pub fn comparison(name: &str, state: &str) -> Option<String> {
    let is_number = |text: &&str| text.parse().is_ok_and(f64::is_finite);
    if let Some(high) = state.strip_prefix('<').filter(is_number) {
        return Some(format!("{name} < {high}"));
    }
    if let Some(low) = state.strip_prefix(">=").filter(is_number) {
        return Some(format!("{name} ≥ {low}"));
    }
    let (low, high) = state.split_once(" to <")?;
    (is_number(&low) && is_number(&high)).then(|| format!("{low} ≤ {name} < {high}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bin_reads_as_a_comparison() {
        assert_eq!(
            ["<25", "-1.5 to <30", ">=31.4"].map(|bin| name_with_state("BMI", "=", bin)),
            ["BMI < 25", "-1.5 ≤ BMI < 30", "BMI ≥ 31.4"]
        );
    }

    #[test]
    fn any_other_state_keeps_its_link() {
        for state in ["yes", "25", "<LOD", "<inf", "1 to <5 years", ""] {
            assert_eq!(name_with_state("dose", " = ", state), format!("dose = {state}"));
        }
    }
}
