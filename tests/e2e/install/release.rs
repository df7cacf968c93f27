//! The scripts that the release workflow runs.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::support::{Run, scratch_dir};

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs sha256sum")]
fn the_krew_manifest_names_each_archive_with_its_checksum_and_binary() {
    let scratch = scratch_dir();
    let run = |program: &str, args: &[&str]| Run::of(Command::new(program).current_dir(&scratch).args(args)).exits(0);
    let script = |name| format!("{}/packaging/{name}", env!("CARGO_MANIFEST_DIR"));
    for name in ["kubectl-jobdoctor", "kubectl_complete-jobdoctor"] {
        fs::write(scratch.path().join(name), "for unix").unwrap();
        fs::write(scratch.path().join(format!("{name}.exe")), "for windows").unwrap();
    }
    run(&script("archive"), &[".", "linux-arm64", "dist"]);
    run(&script("archive"), &[".", "windows-amd64", "dist"]);
    run(&script("manifest"), &["dist", "https://git.example/a/b", "v1.2.3"]);

    let manifest = fs::read_to_string(scratch.path().join("dist/jobdoctor.yaml")).unwrap();
    let spec = &serde_saphyr::from_str::<Value>(&manifest).unwrap()["spec"];
    assert_eq!([&spec["version"], &spec["homepage"]], ["v1.2.3", "https://git.example/a/b"]);
    assert_eq!(spec["platforms"].as_array().unwrap().len(), 2);
    for (index, os, arch, content) in [(0, "linux", "arm64", "for unix"), (1, "windows", "amd64", "for windows")] {
        let platform = &spec["platforms"][index];
        let text = |key: &str| platform[key].as_str().unwrap();
        assert_eq!(["os", "arch"].map(|key| &platform["selector"]["matchLabels"][key]), [os, arch]);
        let archive = text("uri").replace("https://git.example/a/b/releases/download/v1.2.3", "dist");
        assert_eq!(run("sha256sum", &[&archive]).stdout[..64], *text("sha256"));
        assert_eq!(run("tar", &["-xzOf", &archive, text("bin")]).stdout, content);
    }
}
