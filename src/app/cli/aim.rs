//! The flags that say what a run aims for, and what it may spend.

use crate::base::error::Result;
use crate::tuning::config::Config;

#[derive(clap::Args)]
pub struct Aim {
    /// The budget for tuning; the learning curve and the verdict come on top
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..))]
    games: Option<u64>,
    /// The budget in wall time, for the whole run and its verdict
    #[arg(long, value_name = "H", conflicts_with = "games")]
    hours: Option<f64>,
    /// The speed to be strong at: a clock such as 10+0.1, or nodes=20000, ms=100 or depth=4
    #[arg(long, value_name = "LIMIT")]
    target: Option<String>,
}

impl Aim {
    pub fn apply_to(&self, config: &mut Config) -> Result<()> {
        config.set_budget(self.games, self.hours);
        self.target.iter().try_for_each(|target| config.set_target(target))
    }
}
