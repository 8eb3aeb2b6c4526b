//! A scratch project, and the means to sign and forge its receipts.

use base64::prelude::{BASE64_STANDARD, Engine};
use ed25519_dalek::{Signer, SigningKey};
use serde_json::{Value, json};
use ssh_key::{HashAlg, LineEnding, PrivateKey, private::Ed25519Keypair};
use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};
use tempfile::TempDir;

pub const GLASS: &str = env!("CARGO_BIN_EXE_glass");
pub const POLICY: &str = "ci/receipt-policy.toml";
pub const SIGNERS: &str = "ci/allowed_signers";
pub const RECEIPT: &str = "ci/receipts/gpu.json";
pub const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";
pub const PASSING: &str = r#"<testsuite><testcase classname="kernels" name="adds"/></testsuite>"#;
/// Stands in for a test runner: it writes the report that the test has prepared.
pub const RUN_TESTS: &str = "cp ../prepared.xml report.xml";
pub const MAINTAINER: u8 = 1;
pub const STRANGER: u8 = 2;

pub fn key(seed: u8) -> PrivateKey {
    PrivateKey::new(Ed25519Keypair::from_seed(&[seed; 32]).into(), "").unwrap()
}

pub fn public_key(seed: u8) -> String {
    key(seed).public_key().to_openssh().unwrap()
}

pub fn record(statement: &mut Value) -> &mut Value {
    &mut statement["predicate"]["configuration"][0]["annotations"]["glassReceiptV1"]
}

pub fn adapter(name: &str, device_type: &str) -> Value {
    json!({ "name": name, "backend": "Vulkan", "deviceType": device_type, "driver": "", "driverInfo": "", "vendorId": 0 })
}

pub fn envelope(payload_type: &str, statement: &Value) -> String {
    let payload = statement.to_string();
    let message = format!("DSSEv1 {} {payload_type} {} {payload}", payload_type.len(), payload.len());
    let signature = SigningKey::from_bytes(&[MAINTAINER; 32]).sign(message.as_bytes());
    let keyid = key(MAINTAINER).fingerprint(HashAlg::Sha256).to_string();
    let signatures = json!([{ "keyid": keyid, "sig": BASE64_STANDARD.encode(signature.to_bytes()) }]);
    json!({ "payloadType": payload_type, "payload": BASE64_STANDARD.encode(payload), "signatures": signatures })
        .to_string()
}

pub struct Finished {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Finished {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self { code: output.status.code(), stdout, stderr }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.mentions(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.mentions(text), "{text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    fn mentions(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }
}

/// The project lies in a home folder of its own, which holds the key as `../key`.
pub struct Project {
    home: TempDir,
    pub root: PathBuf,
}

impl Project {
    pub fn bare() -> Self {
        let home = tempfile::tempdir().unwrap();
        let root = home.path().canonicalize().unwrap().join("project");
        fs::create_dir(&root).unwrap();
        let project = Self { home, root };
        project.use_key(MAINTAINER);
        project.write("../prepared.xml", PASSING);
        project
    }

    /// Ready to sign on any machine.
    pub fn new() -> Self {
        let project = Self::bare();
        project.write("src/add.cu", "a + b\nreturn\n");
        project.write("src/mul.cu", "a * b\n");
        project.write("docs/guide.md", "How to add.\n");
        project.write(SIGNERS, format!("maintainer {}\n", public_key(MAINTAINER)));
        project.set_policy("");
        project
    }

    pub fn signed() -> Self {
        let project = Self::new();
        project.sign().exits(0);
        project
    }

    pub fn set_policy(&self, rules: &str) {
        let hardware = if rules.contains("hardware") { "" } else { "hardware = false\n" };
        self.write(POLICY, format!("include = ['**']\nexclude = ['docs', '*.xml']\n{hardware}{rules}\n"));
    }

    pub fn use_key(&self, seed: u8) {
        self.write("../key", key(seed).to_openssh(LineEnding::LF).unwrap());
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.root.join(path)
    }

    pub fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    pub fn chmod(&self, path: &str, mode: u32) {
        fs::set_permissions(self.path(path), fs::Permissions::from_mode(mode)).unwrap();
    }

    /// Keeps the developer's own keys and git settings out of the test.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        let is_personal = |name: &str| ["GIT_", "GLASS_", "XDG_CONFIG"].iter().any(|prefix| name.starts_with(prefix));
        for (name, _) in std::env::vars_os().filter(|(name, _)| is_personal(&name.to_string_lossy())) {
            command.env_remove(name);
        }
        let home = self.home.path().canonicalize().unwrap();
        command.current_dir(&self.root).env("HOME", home).env("GIT_CONFIG_NOSYSTEM", "1").env("GLASS", GLASS);
        command
    }

    #[track_caller]
    pub fn shell(&self, script: &str) -> Finished {
        Finished::of(self.command("sh").args(["-ec", script])).exits(0)
    }

    pub fn commit_to_main(&self) {
        self.shell("git init -qb main; git config user.name test; git config user.email test@example.com");
        self.shell("echo /report.xml >> .git/info/exclude; git add -A; git commit -qm start");
    }

    pub fn receipt_command(&self, arguments: &[&str]) -> Command {
        let mut command = self.command(GLASS);
        command.arg("receipt").args(arguments);
        command
    }

    pub fn receipt(&self, arguments: &[&str]) -> Finished {
        Finished::of(&mut self.receipt_command(arguments))
    }

    pub fn sign_with(&self, options: &[&str], script: &str) -> Finished {
        self.receipt(
            &[&["sign", "--key", "../key", "--junit", "report.xml"], options, &["--", "sh", "-ec", script]].concat(),
        )
    }

    pub fn sign_script(&self, script: &str) -> Finished {
        self.sign_with(&["--out", RECEIPT], script)
    }

    pub fn sign(&self) -> Finished {
        self.sign_script(RUN_TESTS)
    }

    pub fn verify(&self) -> Finished {
        self.receipt(&["verify"])
    }

    pub fn statement(&self) -> Value {
        let envelope: Value = serde_json::from_str(&self.read(RECEIPT)).unwrap();
        serde_json::from_slice(&BASE64_STANDARD.decode(envelope["payload"].as_str().unwrap()).unwrap()).unwrap()
    }

    /// Has the maintainer's key sign a variation of the receipt: what another machine or another day would give.
    pub fn forge(&self, path: &str, fields: Value) {
        let mut statement = self.statement();
        record(&mut statement).as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        self.write(path, envelope(PAYLOAD_TYPE, &statement));
    }
}
