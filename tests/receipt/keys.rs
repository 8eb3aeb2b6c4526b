//! Making, finding, unlocking and hiding the signing key.

use crate::project::*;
use ssh_key::{LineEnding, PrivateKey, PublicKey, getrandom::SysRng};
use std::{fs, os::unix::fs::PermissionsExt};

fn sign_with_variables(project: &Project, variables: &[(&str, &str)]) -> Finished {
    let script = format!("env; {RUN_TESTS}");
    let mut sign =
        project.receipt_command(&["sign", "--out", RECEIPT, "--junit", "report.xml", "--", "sh", "-ec", &script]);
    Finished::of(sign.envs(variables.iter().copied()))
}

#[test]
fn keygen_writes_a_private_pair_and_never_overwrites() {
    let project = Project::bare();
    let line =
        project.receipt(&["keygen", "--key", "../new.key", "--signer", "GPU runner"]).exits(0).omits("PRIVATE").stdout;
    let secret = project.read("../new.key");
    let public = PublicKey::from_openssh(&project.read("../new.key.pub")).unwrap();
    assert_eq!(PrivateKey::from_openssh(&secret).unwrap().public_key(), &public);
    assert_eq!(fs::metadata(project.path("../new.key")).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(format!("\"GPU runner\" {}", public.to_openssh().unwrap()), line.replace('\n', " glass-receipt"));

    project.receipt(&["keygen", "--key", "../new.key"]).exits(2).says("already exists");
    assert_eq!(project.read("../new.key"), secret);
    project.write("../other.pub", "mine");
    project.receipt(&["keygen", "--key", "../other"]).exits(2).says("other.pub");
    assert!(!project.path("../other").exists());
}

#[test]
fn the_key_comes_from_the_variable_and_then_the_config_folder() {
    let project = Project::new();
    sign_with_variables(&project, &[]).exits(2).says("glass receipt keygen");
    let line = project.receipt(&["keygen"]).exits(0).stdout;
    sign_with_variables(&project, &[("GLASS_SIGNING_KEY", "../key")]).exits(0);
    project.verify().exits(0);
    sign_with_variables(&project, &[]).exits(0);
    project.verify().exits(11);
    project.write(SIGNERS, line);
    project.verify().exits(0);
}

#[test]
fn a_locked_key_needs_its_passphrase() {
    let project = Project::new();
    let locked = key(MAINTAINER).encrypt(&mut SysRng, "open sesame").unwrap();
    project.write("../key", locked.to_openssh(LineEnding::LF).unwrap());
    let sign = |phrase| {
        sign_with_variables(&project, &[("GLASS_SIGNING_KEY", "../key"), ("GLASS_SIGNING_PASSPHRASE", phrase)])
    };
    sign("guess").exits(2).says("wrong passphrase");
    sign("open sesame").exits(0).omits("open sesame");
    project.verify().exits(0);
}

#[test]
fn the_key_reaches_no_command_receipt_or_log() {
    let project = Project::new();
    let secret = project.read("../key");
    let secret_line = secret.lines().nth(4).unwrap();
    let variables = [("GLASS_SIGNING_KEY", "../key"), ("CI_SECRET", secret.trim()), ("HARMLESS", "kept")];
    sign_with_variables(&project, &variables).exits(0).says("HARMLESS=kept").omits("../key").omits(secret_line);
    let stored = project.statement().to_string();
    assert!(!stored.contains(secret_line) && !stored.contains("../key"));

    sign_with_variables(&project, &[("GLASS_SIGNING_KEY", &secret)])
        .exits(2)
        .says("the path of a key")
        .omits(secret_line);
    project.receipt(&["init", "--key", &secret]).exits(2).omits(secret_line);
    Finished::of(project.receipt_command(&["sign", "--help"]).env("GLASS_SIGNING_KEY", &secret))
        .exits(0)
        .omits(secret_line);
}

#[test]
fn unsuitable_keys_are_refused() {
    let project = Project::new();
    project.shell("cp ../key src/key");
    sign_with_variables(&project, &[("GLASS_SIGNING_KEY", "src/key")]).exits(2).says("the signing key is in scope");
    project.write("../key", public_key(MAINTAINER));
    project.sign().exits(2).says("not an OpenSSH Ed25519 private key");
}
