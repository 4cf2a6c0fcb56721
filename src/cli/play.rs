//! `evoply play`.

use super::output::Output;
use crate::error::Result;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_args: Args, _output: Output) -> Result<()> {
    todo!()
}
