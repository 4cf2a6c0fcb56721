//! The board in a browser. The server keeps no games: each request carries its own.

mod assets;
mod catalog;
mod game;
mod origin;
mod think;
mod transfer;
mod view;

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router, middleware};
use serde_json::Value;
use tokio::sync::Semaphore;

pub use catalog::Catalog;

use crate::base::error::{Error, Result};

/// Room for a collection of some ten thousand games.
const MAX_REQUEST_BYTES: usize = 16 << 20;
/// Searches at one time; further ones wait their turn.
const MAX_SEARCHES: usize = 4;

/// A server that listens on the loopback address and has not started to answer.
pub struct Server {
    listener: TcpListener,
    pub address: SocketAddr,
}

struct Shared {
    catalog: Catalog,
    searches: Semaphore,
}

impl Server {
    /// Port 0 means any free one.
    pub fn bind(port: u16) -> Result<Self> {
        let failed = |cause| {
            Error::failed(format!(
                "cannot listen on port {port}: {cause}; choose another with --port"
            ))
        };
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
        Ok(Self { address: listener.local_addr().map_err(failed)?, listener })
    }

    /// Answers until the process ends.
    pub fn run(self, catalog: Catalog) -> Result<()> {
        let shared = Arc::new(Shared { catalog, searches: Semaphore::new(MAX_SEARCHES) });
        let setup = async |State(shared): State<Arc<Shared>>| Json(shared.catalog.setup());
        let router = Router::new()
            .route("/api/setup", get(setup))
            .route("/api/view", post(view::answer))
            .route("/api/think", post(think::answer))
            .route("/api/load/{game}", post(transfer::load))
            .route("/api/save", post(transfer::save))
            .route("/api/weights/{game}", post(transfer::weights))
            .fallback(get(assets::answer))
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
            .layer(middleware::from_fn(origin::admit))
            .with_state(shared);
        let serve =
            async { axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router).await };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        runtime.and_then(|runtime| runtime.block_on(serve)).map_err(Error::failed)
    }
}

/// The page receives an error as a status, and the message as plain text.
impl IntoResponse for Error {
    fn into_response(self) -> Response {
        let status = match self {
            Error::Input(_) => StatusCode::BAD_REQUEST,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        (status, self.to_string()).into_response()
    }
}

type Answer = Result<Json<Value>>;

/// Works on another thread, so that the server goes on answering.
async fn in_background(work: impl FnOnce() -> Result<Value> + Send + 'static) -> Answer {
    Ok(Json(tokio::task::spawn_blocking(work).await.map_err(Error::failed)??))
}
