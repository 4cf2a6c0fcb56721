//! The names of a run folder's files.

pub const CHECKPOINT: &str = "checkpoint.json";
pub const GENERATIONS: &str = "generations.csv";
pub const INDIVIDUALS: &str = "individuals.csv";
pub const TIMINGS: &str = "timings.csv";
pub const FAULTS: &str = "faults.jsonl";
pub const INSIGHTS: &str = "insights.csv";
pub const WEIGHTS: &str = "weights.json";
pub const VERDICT: &str = "verdict.json";
pub const EXPLANATION: &str = "explain.json";
