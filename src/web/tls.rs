//! TLS settings of the HTTP client.

use std::path::Path;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ConfigBuilder, RootCertStore, WantsVerifier};
use rustls_platform_verifier::Verifier;

use super::error::{LocalError, Source};

fn create_builder() -> ConfigBuilder<ClientConfig, WantsVerifier> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .expect("the provider supports them")
}

/// Trusts no certificate, which saves plain http from loading the system's trust store.
pub fn build_empty_config() -> ClientConfig {
    create_builder().with_root_certificates(RootCertStore::empty()).with_no_client_auth()
}

/// Trusts the system's certificate authorities and those in `ca_file`.
pub fn build_config(ca_file: Option<&Path>) -> Result<ClientConfig, LocalError> {
    let extra_roots = ca_file.map(load_ca_certificates).transpose()?.unwrap_or_default();
    let builder = create_builder();
    let verifier = Verifier::new_with_extra_roots(extra_roots, builder.crypto_provider().clone())
        .map_err(LocalError::TrustStore)?;
    let mut config = builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier)).with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

pub fn load_ca_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, LocalError> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        result => {
            let source = result.err().map(|error| Arc::new(error) as Source);
            Err(LocalError::CaFile { path: path.into(), source })
        }
    }
}
