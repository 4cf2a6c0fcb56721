//! `evoply play`.

use std::path::PathBuf;

use serde_json::json;

use super::output::{self, Output};
use crate::app::board::{Catalog, Server};
use crate::base::error::Result;

/// Tried first, so that the address and the settings that the browser keeps for it stay the same.
const USUAL_PORT: u16 = 7878;

/// Play against the engine on a board in the browser
#[derive(clap::Args)]
#[command(after_help = "Example:\n  evoply play --game xiangqi --weights runs/xiangqi")]
pub struct Args {
    /// The game to open with: xiangqi, dots or dots:RxC
    #[arg(long)]
    game: Option<String>,
    /// The port on 127.0.0.1; 0 takes any free one [default: 7878 if it is free]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Offer the weights of a run folder or a weight file; may be repeated
    #[arg(long, value_name = "DIR|FILE")]
    weights: Vec<PathBuf>,
}

pub fn run(args: Args, output: Output) -> Result<()> {
    let catalog = Catalog::new(args.game.as_deref(), &args.weights)?;
    let server = match args.port {
        Some(port) => Server::bind(port)?,
        None => Server::bind(USUAL_PORT).or_else(|_| Server::bind(0))?,
    };
    let url = format!("http://{}/", server.address);
    output.result(&json!({"url": url, "port": server.address.port()}), &url)?;
    output::note("Open this address in a browser. Ctrl-C stops the server.");
    server.run(catalog)
}
