//! Secrets for tests, built at run time so that no key-like string is committed.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

pub struct SecretGenerator(fastrand::Rng);

impl SecretGenerator {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn generate_alphanumeric(&mut self, length: usize) -> String {
        (0..length).map(|_| self.0.alphanumeric()).collect()
    }

    /// `header` and `length` random bytes, in base64.
    pub fn generate_base64(&mut self, header: &[u8], length: usize) -> String {
        let random_bytes = (0..length).map(|_| self.0.u8(..));
        STANDARD.encode(header.iter().copied().chain(random_bytes).collect::<Vec<u8>>())
    }

    /// The lines of a PEM block that starts like a PKCS #1 key, with both delimiters.
    pub fn generate_key_lines(&mut self) -> Vec<String> {
        let body = self.generate_base64(&[0x30, 0x82, 4, 0xa4, 2, 1, 0, 2, 0x82, 1, 1, 0], 1180);
        let body_lines = body.as_bytes().chunks(64).map(|line| String::from_utf8_lossy(line).into_owned());
        [format_delimiter("BEGIN", "RSA")]
            .into_iter()
            .chain(body_lines)
            .chain([format_delimiter("END", "RSA")])
            .collect()
    }

    /// One token of each common vendor, with the kind that its marker names.
    pub fn generate_tokens(&mut self) -> Vec<(String, &'static str)> {
        let mut tokens = vec![(format!("AKIA{}", self.generate_alphanumeric(16).to_uppercase()), "AWS key")];
        let formats = [
            ("ghp_", 36, "GitHub token"),
            ("github_pat_11_", 79, "GitHub token"),
            ("glpat-", 20, "GitLab token"),
            ("xoxb-1234-5678-", 24, "Slack token"),
            ("sk_live_", 24, "Stripe key"),
            ("sk-", 48, "OpenAI key"),
            ("sk-proj-", 156, "OpenAI key"),
            ("sk-ant-api03-", 95, "Anthropic key"),
            ("AIza", 35, "Google credential"),
            ("npm_", 36, "npm token"),
            ("hf_", 34, "Hugging Face token"),
            ("pypi-AgE", 150, "PyPI token"),
            ("eyJhbGciOiJub25lIn0.eyJhIjoxfQ.", 43, "JSON web token"),
        ];
        for (prefix, length, kind) in formats {
            tokens.push((format!("{prefix}{}", self.generate_alphanumeric(length)), kind));
        }
        tokens
    }
}

/// `edge` is `BEGIN` or `END`.
pub fn format_delimiter(edge: &str, algorithm: &str) -> String {
    format!("-----{edge} {algorithm} PRIVATE KEY-----")
}
