//! The verdict: tuned against starting weights, on openings that tuning never saw.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Hearing;
use crate::base::words::counted;
use crate::play::arena::Tally;
use crate::stats::{Decision, Estimate};

/// What a match showed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Finding {
    /// The whole 95% interval is above zero, or an SPRT has shown a gain.
    #[serde(rename = "gain")]
    Gain,
    /// The interval includes zero.
    #[serde(rename = "no gain shown")]
    NoGainShown,
    /// The whole interval is below zero.
    #[serde(rename = "loss")]
    Loss,
}

/// One match of the tuned against the starting weights.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Judgement {
    /// What the interval says.
    pub verdict: Finding,
    /// The tuned weights' lead.
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The depth, on a ladder of depths.
    pub depth: Option<u32>,
    /// The limit in words, such as `depth 3` or `8000 nodes`.
    pub limit: String,
    /// The games that count as evidence: pairs with a game that had been played before are left out.
    pub games: u64,
    /// How many of those pairs gave the tuned weights 0 to 4 half points.
    pub pentanomial: [u64; 5],
    /// The log-likelihood ratio, if the match was an SPRT.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub llr: Option<f64>,
    /// `H0` or `H1`, if that test accepted one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sprt: Option<String>,
}

impl Judgement {
    pub(super) fn new(tally: &Tally, Hearing { rung, sprt, .. }: Hearing) -> Self {
        let estimate = tally.pairs.estimate();
        let decision = sprt.and_then(|sprt| sprt.decide(&tally.pairs));
        let verdict = match estimate {
            // An interval at the moment when a test stops is no sound evidence of a gain.
            _ if decision == Some(Decision::H1) && sprt.is_some_and(|it| it.proves_a_gain()) => {
                Finding::Gain
            }
            Estimate { elo_low, .. } if elo_low > 0.0 && decision != Some(Decision::H0) => {
                Finding::Gain
            }
            Estimate { elo_high, .. } if elo_high < 0.0 => Finding::Loss,
            _ => Finding::NoGainShown,
        };
        Self {
            verdict,
            estimate,
            depth: rung.depth,
            limit: rung.to_string(),
            games: 2 * tally.pairs.pairs(),
            pentanomial: tally.pairs.0,
            llr: sprt.map(|sprt| sprt.llr(&tally.pairs)),
            sprt: decision.map(|decision| format!("{decision:?}")),
        }
    }
}

/// The content of `verdict.json`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The version of the stored format.
    pub format: u32,
    /// At the ladder's top, or at the verdict's own limit.
    #[serde(flatten)]
    pub top: Judgement,
    /// One rung further.
    pub deeper: Judgement,
    /// The games that the budget paid for.
    pub tuning_games: u64,
    /// The games played for the learning curve.
    pub curve_games: u64,
    /// The games played for this verdict, at both limits.
    pub verdict_games: u64,
    /// Games lost by a crash, a stall, an illegal move or on time.
    pub faults: u64,
    /// False if a clock limited the players, so that the same seed gives other games.
    pub repeatable: bool,
    /// Whether tuning saw none of the verdict's openings, or a referee's seeds; unknown in old runs.
    pub unseen: Option<bool>,
    /// How many openings it had, unless they were generated.
    pub openings: Option<u64>,
    /// On a simulated surface, the true distance from the optimum.
    #[serde(skip_serializing_if = "Option::is_none", default)]
    pub elo_left: Option<f64>,
}

impl Verdict {
    /// What limits the reach of the finding.
    pub(crate) fn cautions(&self) -> impl Iterator<Item = String> {
        let counted_games = self.top.games + self.deeper.games;
        let few = self.openings.filter(|&openings| 4 * openings < self.verdict_games);
        [
            (counted_games * 100 < self.verdict_games * 98).then(|| {
                format!(
                    "Only {counted_games} of its {} games count; the others repeated a game or an opening.",
                    self.verdict_games
                )
            }),
            (self.unseen == Some(false)).then(|| {
                "The openings were those of tuning, which may flatter the tuned weights.".into()
            }),
            few.map(|openings| {
                format!(
                    "It rests on {}, and may not hold for others.",
                    counted(openings, "opening")
                )
            }),
        ]
        .into_iter()
        .flatten()
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gain => "gain",
            Self::NoGainShown => "no gain shown",
            Self::Loss => "loss",
        })
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}, {} at {} over {} games",
            self.verdict, self.estimate, self.limit, self.games
        )?;
        let Some(llr) = self.llr else { return Ok(()) };
        write!(
            f,
            "; LLR {llr:.2}, {}",
            self.sprt.as_ref().map_or("undecided".into(), |it| format!("{it} accepted"))
        )
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "Verdict: {}", self.top)?;
        writeln!(f, "Deeper:  {}", self.deeper)?;
        self.cautions().try_for_each(|caution| writeln!(f, "{caution}"))?;
        if let Some(left) = self.elo_left {
            writeln!(f, "The optimum is {left:.1} Elo further.")?;
        }
        if self.faults > 0 {
            writeln!(f, "{} games were lost by a fault; see faults.jsonl.", self.faults)?;
        }
        if !self.repeatable {
            writeln!(f, "This run used a clock and is not repeatable.")?;
        }
        write!(
            f,
            "Games:   {} for tuning, {} for the curve, {} for the verdict",
            self.tuning_games, self.curve_games, self.verdict_games
        )
    }
}
