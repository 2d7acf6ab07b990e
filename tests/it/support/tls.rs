//! A test certificate authority, and HTTPS sites with certificates that it signs.

use std::sync::Arc;

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use rustls::crypto::aws_lc_rs::default_provider;
use rustls::server::WebPkiClientVerifier;
use rustls::server::danger::ClientCertVerifier;

use super::{Request, Response, Site};

pub struct CertificateAuthority(CertifiedIssuer<'static, KeyPair>);

impl CertificateAuthority {
    pub fn new(name: &str) -> Self {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, name);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    /// Starts a site whose certificate is for `name` and expires on 1 January of `expiry_year`.
    pub fn start_site(&self, name: &str, expiry_year: i32, handler: fn(&Request) -> Response) -> Site {
        let mut params = CertificateParams::new([name.to_owned()]).unwrap();
        params.not_after = rcgen::date_time_ymd(expiry_year, 1, 1);
        self.start_with_certificate(params, WebPkiClientVerifier::no_client_auth(), handler)
    }

    /// Starts a site whose leaf certificate has the CA flag, as `openssl req -x509` sets by default.
    pub fn start_site_with_ca_certificate(&self, handler: fn(&Request) -> Response) -> Site {
        let mut params = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        self.start_with_certificate(params, WebPkiClientVerifier::no_client_auth(), handler)
    }

    pub fn start_site_with_client_auth(&self, handler: fn(&Request) -> Response) -> Site {
        let mut roots = rustls::RootCertStore::empty();
        roots.add(self.0.der().clone()).unwrap();
        let client_verifier =
            WebPkiClientVerifier::builder_with_provider(roots.into(), default_provider().into()).build().unwrap();
        self.start_with_certificate(CertificateParams::new(["127.0.0.1".to_owned()]).unwrap(), client_verifier, handler)
    }

    fn start_with_certificate(
        &self,
        params: CertificateParams,
        client_verifier: Arc<dyn ClientCertVerifier>,
        handler: fn(&Request) -> Response,
    ) -> Site {
        let key = KeyPair::generate().unwrap();
        let chain = vec![params.signed_by(&key, &self.0).unwrap().der().clone()];
        let key = rustls::pki_types::PrivatePkcs8KeyDer::from(key.serialize_der());
        let config = rustls::ServerConfig::builder_with_provider(default_provider().into())
            .with_safe_default_protocol_versions()
            .unwrap()
            .with_client_cert_verifier(client_verifier)
            .with_single_cert(chain, key.into());
        let config = Arc::new(config.unwrap());
        let wrap_in_tls =
            move |socket| rustls::StreamOwned::new(rustls::ServerConnection::new(config.clone()).unwrap(), socket);
        Site::start_with_wrapper(move |socket| Box::new(wrap_in_tls(socket)), handler)
    }
}
