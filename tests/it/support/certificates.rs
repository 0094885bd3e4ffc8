//! A throwaway certificate authority, and a certificate for 127.0.0.1 that it signed.

use std::{fs, os::unix::fs::PermissionsExt, path::Path};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};

/// Paths of PEM files. The one certificate serves both servers and clients.
pub struct Certificates {
    pub ca: String,
    pub cert: String,
    pub key: String,
}

impl Certificates {
    pub fn make(folder: &Path) -> Self {
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(DnType::CommonName, "test authority");
        let authority = CertifiedIssuer::self_signed(authority, KeyPair::generate().unwrap());
        let (authority, key) = (authority.unwrap(), KeyPair::generate().unwrap());
        let cert = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        let cert = cert.signed_by(&key, &authority).unwrap();

        fs::create_dir_all(folder).unwrap();
        let write = |name, pem: String, mode| {
            let file = folder.join(name);
            fs::write(&file, pem).unwrap();
            fs::set_permissions(&file, fs::Permissions::from_mode(mode)).unwrap();
            file.display().to_string()
        };
        Self {
            ca: write("ca.pem", authority.pem(), 0o644),
            cert: write("cert.pem", cert.pem(), 0o644),
            key: write("key.pem", key.serialize_pem(), 0o600),
        }
    }
}
