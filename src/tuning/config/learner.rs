//! Settling whether a run has a learner, and what it reads.

use super::Config;
use crate::base::error::{Result, Warn};
use crate::games::protocol::Protocol;
use crate::optimise::{Method, Settings};
use crate::play::arena::{Setup, Telling};
use crate::play::player::Limit;
use crate::tuning::features::{FeatureSource, Features, examine};

/// UCI scores are centipawns, of which 400 customarily stand for odds of ten to one.
const CENTIPAWN_SCALE: f64 = 800.0 / std::f64::consts::LN_10;

impl Config {
    /// Whether the evaluation may show features; an engine has yet to be asked.
    pub(super) fn may_have_features(&self) -> bool {
        self.game != "surface" && self.referee.as_ref().is_none_or(|referee| referee.trace)
    }

    /// The run's features, and a sentence on them. Switches the learner off if there are none,
    /// unless it `is_required`.
    pub(super) fn find_features(
        &mut self,
        settings: &mut Settings,
        is_required: bool,
        (setup, limit): (&Setup, Limit),
        warn: Warn,
    ) -> Result<(Features, String)> {
        let is_wanted = settings.learns() || settings.wants_samples();
        if self.features.is_some() && !(is_wanted && self.engine.is_some()) {
            return self.source.refuse(
                "features",
                "no effect in `features`: it is for learning from an [engine]; remove that",
            );
        }
        let (features, text) = match setup.game_type() {
            _ if !is_wanted => (Features::Hidden, "off".into()),
            None => (Features::Traced, "on, from the referee's traces".into()),
            Some(game_type) if self.engine.is_some() => {
                examine(setup, &*game_type.start(), self.features, limit, warn)
                    .map_err(|error| self.source.place("engine", error))?
            }
            Some(_) => (Features::BuiltIn, "on".into()),
        };
        if settings.wants_samples() && !matches!(features, Features::BuiltIn | Features::Told(_)) {
            let why = "Texel tuning needs the features of any position, from a built-in game, the kit or an engine's `features` command; use `ga`";
            return self.source.refuse("optimiser", why);
        }
        match features {
            Features::Told(Telling::Kit) => self.features = Some(FeatureSource::Kit),
            Features::Told(Telling::Command) => self.features = Some(FeatureSource::Command),
            Features::Probed { .. } => {
                self.features = Some(FeatureSource::Probe);
                let is_uci = self.engine.as_ref().is_some_and(|it| it.protocol == Protocol::Uci);
                settings.usual_scale = is_uci.then_some(CENTIPAWN_SCALE);
            }
            Features::Hidden if is_wanted => {
                if is_required || self.optimiser == Method::Td {
                    return self.source.refuse(
                        "ga.learn",
                        format!("the learner is asked for, but would be {text}"),
                    );
                }
                warn(format!("the learner is {text}"));
                (settings.ga.learn, self.features) = (Some(false), None);
                self.ga = Some(settings.ga.clone());
            }
            _ => {}
        }
        Ok((features, text))
    }
}
