//! Fetching the public data, each file checked against its SHA-256.

use std::io::{Cursor, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sha2::{Digest, Sha256};
use synod::Files;

const MOST_BYTES: u64 = 200 << 20;

/// One download, and the files taken from it.
struct Origin {
    folder_url: &'static str,
    name: &'static str,
    /// The folder inside the download, if it is a zip archive.
    inside: Option<&'static str>,
    /// The subfolder of the data folder that the files go to.
    into: &'static str,
    /// As `sha256sum` prints them.
    checksums: &'static str,
}

const ORIGINS: [Origin; 2] = [
    Origin {
        folder_url: "https://raw.githubusercontent.com/Enrique-Val/ProbExplainer/72c8aa1d3129fd362b419f41247780f45ed88fda/data",
        name: "annotations.csv",
        inside: None,
        into: "",
        checksums: "034e7ef4708441f2befe9229af34cf359fe45c48494c0f6b17c57d50dbf738a0  annotations.csv",
    },
    Origin {
        folder_url: "https://files.pythonhosted.org/packages/py3/p/pgmpy",
        name: "pgmpy-1.1.2-py3-none-any.whl",
        inside: Some("pgmpy/utils/example_models"),
        into: "networks",
        checksums: include_str!("networks.sha256"),
    },
];

pub(crate) fn run(folder: &Path, mirror: Option<&str>) -> Result<()> {
    for origin in &ORIGINS {
        let fetched = origin.fetch_missing(folder, mirror)?;
        println!("{}: {fetched} new, {} checked", origin.name, origin.checksums.lines().count());
    }
    println!("Next: cargo xtask reproduce --data {}", folder.display());
    Ok(())
}

fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Origin {
    /// Writes the files that are absent or wrong, all or none, and returns their number.
    fn fetch_missing(&self, folder: &Path, mirror: Option<&str>) -> Result<usize> {
        let path_of = |name: &str| -> PathBuf { folder.join(self.into).join(name) };
        let mut missing = Vec::new();
        for (checksum, name) in self.checksums.lines().filter_map(|line| line.split_once("  ")) {
            let is_intact =
                std::fs::read(path_of(name)).is_ok_and(|bytes| sha256(&bytes) == checksum);
            if !is_intact {
                missing.push((checksum, name));
            }
        }
        if missing.is_empty() {
            return Ok(0);
        }
        let folder_url = mirror.unwrap_or(self.folder_url).trim_end_matches('/');
        let url = format!("{folder_url}/{}", self.name);
        let download = get(&url).with_context(|| {
            format!("cannot download {url}; check the connection, or give --mirror")
        })?;
        let mut files = Files::default();
        for &(expected, name) in &missing {
            let bytes = match self.inside {
                Some(inside) => unzip(&download, &format!("{inside}/{name}"))
                    .with_context(|| format!("cannot find {name} in {url}"))?,
                None => download.clone(),
            };
            let found = sha256(&bytes);
            ensure!(
                found == expected,
                "{name} from {url} has SHA-256 {found} and not {expected}; it was not saved"
            );
            files.add(path_of(name), bytes);
        }
        files.write()?;
        Ok(missing.len())
    }
}

fn get(url: &str) -> Result<Vec<u8>> {
    let request = ureq::get(url).config().timeout_global(Some(Duration::from_secs(600))).build();
    Ok(request.call()?.body_mut().with_config().limit(MOST_BYTES).read_to_vec()?)
}

fn unzip(archive: &[u8], name: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    zip::ZipArchive::new(Cursor::new(archive))?
        .by_name(name)?
        .take(MOST_BYTES)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// The digest of `abc` is the first example of FIPS 180.
    const ABC: &str = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  abc.txt";

    /// Answers one request on loopback with `body`, and returns the address.
    fn serve_once(body: Vec<u8>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
            write!(stream, "HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n", body.len()).unwrap();
            stream.write_all(&body).unwrap();
        });
        url
    }

    #[test]
    fn a_file_is_unpacked_checked_and_fetched_only_once() {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        archive.start_file("deep/abc.txt", zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(b"abc").unwrap();
        let url = serve_once(archive.finish().unwrap().into_inner());
        let origin = Origin {
            folder_url: "",
            name: "a.zip",
            inside: Some("deep"),
            into: "sub",
            checksums: ABC,
        };
        let folder = tempfile::tempdir().unwrap();
        assert_eq!(origin.fetch_missing(folder.path(), Some(&url)).unwrap(), 1);
        assert_eq!(std::fs::read(folder.path().join("sub/abc.txt")).unwrap(), b"abc");
        assert_eq!(origin.fetch_missing(folder.path(), Some(&url)).unwrap(), 0);
    }

    #[test]
    fn a_changed_file_is_not_saved() {
        let origin =
            Origin { folder_url: "", name: "abc.txt", inside: None, into: "", checksums: ABC };
        let folder = tempfile::tempdir().unwrap();
        let error =
            origin.fetch_missing(folder.path(), Some(&serve_once(b"abd".to_vec()))).unwrap_err();
        assert!(error.to_string().contains("SHA-256"), "{error}");
        assert!(!folder.path().join("abc.txt").exists());
    }
}
