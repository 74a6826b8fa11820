//! `reproduce` where there is no data.

#[test]
fn without_data_it_says_how_to_get_them() {
    let folder = tempfile::tempdir().unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_xtask"))
        .args(["reproduce", "--only", "learn"])
        .current_dir(folder.path())
        .output()
        .unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stdout).contains("cargo xtask data")
    );
}
