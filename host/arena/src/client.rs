//! An entrant's side of the API.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use axum::body::Body;
use flate2::Compression;
use flate2::write::GzEncoder;
use hyper::header::{AUTHORIZATION, HOST};
use hyper::{Method, Request, Response};
use hyper_util::rt::TokioIo;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::DeserializeOwned;
use showdown_core::error::UsageError;
use showdown_core::{limited, text};
use showdown_runner::sandbox::Size;
use showdown_runner::snapshot::{Exclusions, Snapshot, is_clutter_at};
use showdown_runner::spec::Origin;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::ClientConfig;

use crate::address::Address;
use crate::admission;
use crate::db::VersionId;
use crate::refusal::Refusal;
use crate::token::Token;
use crate::web::{EntrantJson, ErrorJson, UploadJson};

const QUESTION_TIME: Duration = Duration::from_secs(30);
const UPLOAD_TIME: Duration = Duration::from_secs(300);
const ANSWER_BYTES: usize = 4 << 20;
const SECRETS: [&str; 3] = [".env", ".env.local", ".envrc"];
/// A folder that holds one of these is a cache.
const CACHE_MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

pub struct Client {
    pub server: Address,
    pub token: Token,
    /// For a server that is reached by HTTPS.
    pub tls: Option<Arc<ClientConfig>>,
}

/// Every call gives a [`Refusal`] if the server has answered and said no.
impl Client {
    /// Sends a file as it is, or a folder as an archive.
    pub fn upload(&self, path: &Path) -> Result<UploadJson> {
        let unreadable = |why| {
            let cause = format!("cannot read {}: {why}", path.display());
            UsageError::new(cause, "name a bot's file, its folder or an archive")
        };
        let real = path.canonicalize().map_err(unreadable)?;
        let mut name = path
            .file_name()
            .or(real.file_name())
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let EntrantJson { upload_size, .. } = self.call(Method::GET, "/api/entrant", Vec::new())?;
        let content = if real.is_dir() {
            name += ".tar.gz";
            pack(&real)?
        } else {
            limited::head_of_file(path, upload_size.saturating_add(1)).map_err(unreadable)?
        };
        if content.len() as u64 > upload_size {
            bail!(admission::too_large(Size { bytes: upload_size }));
        }
        let route = format!("/api/uploads?name={}", utf8_percent_encode(&name, NON_ALPHANUMERIC));
        self.call(Method::POST, &route, content)
    }

    pub fn progress(&self, id: VersionId) -> Result<UploadJson> {
        self.call(Method::GET, &format!("/api/uploads/{id}"), Vec::new())
    }

    fn call<T: DeserializeOwned>(&self, method: Method, route: &str, body: Vec<u8>) -> Result<T> {
        let time = if body.is_empty() { QUESTION_TIME } else { UPLOAD_TIME };
        let request =
            Request::builder().method(method).uri(route).header(HOST, self.server.authority());
        let request = request
            .header(AUTHORIZATION, format!("Bearer {}", self.token.reveal()))
            .body(Body::from(body));
        let request = request.map_err(|_| {
            UsageError::new("the token has a character that no token has", "copy it again")
        })?;
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let answer =
            runtime.block_on(async { tokio::time::timeout(time, self.send(request)).await? });
        let (head, body) = answer.map(Response::into_parts).map_err(|error| {
            let why = text::printable(&format!("{error:#}"));
            anyhow!("{} does not answer: {why}\nhelp: check the address, and that the server is running", self.server)
        })?;
        if let Ok(ErrorJson { error, help }) = serde_json::from_slice(&body) {
            bail!(Refusal::new(text::printable(&error), text::printable(&help)));
        }
        serde_json::from_slice(&body).ok().filter(|_| head.status.is_success()).with_context(|| {
            let (server, status) = (&self.server, head.status);
            format!("{server} answered {status}, and not as an arena does\nhelp: check the address, and whether it begins with https")
        })
    }

    async fn send(&self, request: Request<Body>) -> Result<Response<Vec<u8>>> {
        let (host, port) = self.server.host_and_port();
        let stream = TcpStream::connect((host, port)).await?;
        match self.tls.clone().map(TlsConnector::from) {
            Some(tls) => {
                exchange(tls.connect(host.to_owned().try_into()?, stream).await?, request).await
            }
            None => exchange(stream, request).await,
        }
    }
}

async fn exchange(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    request: Request<Body>,
) -> Result<Response<Vec<u8>>> {
    let (mut sender, connection) =
        hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
    tokio::spawn(connection);
    let (head, body) = sender.send_request(request).await?.into_parts();
    Ok(Response::from_parts(
        head,
        axum::body::to_bytes(Body::new(body), ANSWER_BYTES).await?.into(),
    ))
}

/// Without what editors and version control leave, caches such as cargo's `target`, and the files
/// in which people keep secrets.
fn pack(folder: &Path) -> Result<Vec<u8>> {
    let skips = |path: &Path| {
        is_clutter_at(path)
            || SECRETS.iter().any(|name| path.ends_with(name))
            || CACHE_MARKERS.iter().any(|name| path.join(name).exists())
    };
    let origin = Origin::of_folder(&[".".into()], folder);
    let snapshot = Snapshot::take_except(&origin, &Exclusions::default(), skips)?;
    let mut archive = GzEncoder::new(Vec::new(), Compression::default());
    archive.write_all(&snapshot.archive)?;
    Ok(archive.finish()?)
}
