//! Signatures, signers and the trust ref.

use crate::project::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

#[test]
fn an_edited_envelope_is_untrusted() {
    let project = Project::signed();
    let original: Value = serde_json::from_str(&project.read(RECEIPT)).unwrap();
    let mut inflated = project.statement();
    record(&mut inflated)["counts"]["passed"] = json!(1000);
    for (field, value, reason) in [
        ("/payload", json!(BASE64_STANDARD.encode(inflated.to_string())), "edited after signing"),
        ("/payload", json!(BASE64_STANDARD.encode("not even JSON")), "edited after signing"),
        ("/payloadType", json!("application/json"), "edited after signing"),
        ("/signatures/0/sig", json!("AAAA"), "does not match"),
        ("/signatures", json!([]), "no signature"),
    ] {
        let mut edited = original.clone();
        *edited.pointer_mut(field).unwrap() = value;
        project.write(RECEIPT, edited.to_string());
        project.verify().exits(11).says(reason);
    }
}

#[test]
fn unknown_and_removed_signers_are_untrusted() {
    let project = Project::signed();
    let signers = project.read(SIGNERS);
    project.write(SIGNERS, format!("# {signers}"));
    project.verify().exits(11).says("not allowed to sign");
    project.shell("rm ci/allowed_signers");
    project.verify().exits(11);

    project.write(SIGNERS, signers);
    project.use_key(STRANGER);
    project.sign().exits(0).says("this key is not listed");
    project.verify().exits(11).says("not allowed to sign");
}

#[test]
fn signer_options_follow_openssh() {
    let project = Project::signed();
    project.forge(RECEIPT, json!({ "finished": "2024-06-15T12:00:00Z" }));
    for (start_of_line, code) in [
        (r#""Release Team",b@example.com"#, 0),
        (r#"m namespaces="git,glass-*""#, 0),
        (r#"m namespaces="git""#, 11),
        (r#"m NAMESPACES="*,!glass-receipt""#, 11),
        ("m cert-authority", 11),
        (r#"m valid-after="20240601",valid-before="202406151200Z""#, 0),
        (r#"m valid-before="20240615115959Z""#, 11),
        (r#"m valid-after="20240620Z""#, 11),
        (r#"m valid-after="June""#, 2),
        ("m no-such-option", 2),
        ("", 2),
    ] {
        project.write(SIGNERS, format!("\n{start_of_line} {} it's a comment\n", public_key(MAINTAINER)));
        project.verify().exits(code).says(if code == 2 { "ci/allowed_signers: line 2" } else { RECEIPT });
    }
}

#[test]
fn other_key_types_are_passed_over_but_damaged_keys_are_not() {
    let project = Project::signed();
    let signers = project.read(SIGNERS);
    project.write(SIGNERS, format!("a ecdsa-sha2-nistp256 AAAA\nb ssh-rsa AAAA\n{signers}"));
    project.verify().exits(0);
    project.write(SIGNERS, format!("{signers}a ssh-ed25519 AAAA"));
    project.verify().exits(2).says("line 2: not a valid Ed25519 public key");
}

#[test]
fn a_change_cannot_add_its_own_signer() {
    let project = Project::signed();
    project.commit_to_main();
    project.write(SIGNERS, format!("{}stranger {}\n", project.read(SIGNERS), public_key(STRANGER)));
    project.receipt(&["verify", "--trust-ref", "main"]).exits(0).says("ci/allowed_signers differs");
    project.use_key(STRANGER);
    project.sign().exits(0);
    project.verify().exits(0);
    project.receipt(&["verify", "--trust-ref", "main"]).exits(11).says("- stranger SHA256:").says(": added");
}

#[test]
fn a_change_cannot_loosen_the_policy() {
    let project = Project::signed();
    project.commit_to_main();
    project.write("src/add.cu", "untested");
    project.write(POLICY, project.read(POLICY).replace("'docs'", "'docs', 'src/add.cu'"));
    project.sign().exits(0);
    project.verify().exits(0);
    let checked = project.receipt(&["verify", "--trust-ref", "main"]).exits(13);
    checked.says("ci/receipt-policy.toml differs").says("src/add.cu: only in the receipt's `exclude`");
}

#[test]
fn an_absent_ref_or_policy_has_no_fallback() {
    let project = Project::signed();
    project.receipt(&["verify", "--trust-ref", "main"]).exits(13).says("fetch it first");
    project.commit_to_main();
    project.receipt(&["verify", "--trust-ref", "origin/main"]).exits(13).says("fetch it first");
    project.receipt(&["verify", "--trust-ref", ""]).exits(13);
    project.shell("git rm -q --cached ci/receipt-policy.toml; git commit -qm 'before adoption'");
    project.receipt(&["verify", "--trust-ref", "main"]).exits(13).says("merge the policy");
}

#[test]
fn a_project_may_lie_below_the_repository_root() {
    let project = Project::signed();
    project.shell("mkdir gpu; mv ci src gpu");
    project.commit_to_main();
    project.shell("cd gpu; \"$GLASS\" receipt verify --trust-ref main").says("verified");
}
