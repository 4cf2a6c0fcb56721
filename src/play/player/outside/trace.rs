//! The moves of a referee's games, for the learner.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::excerpt;
use crate::base::error::{Result, refuse, suggestion};
use crate::base::files::Names;
use crate::weights::Parameter;

/// A move's position in a referee's or an engine's game, from entrant `a`'s view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TracedMove {
    /// By the index of the weight.
    pub features: Vec<(usize, f64)>,
    /// The part of the score that the features leave unexplained.
    pub rest: f64,
}

/// Reads the `trace` of an answer. `weights` are those of `a` and `b`.
pub fn read(
    trace: &Value,
    parameters: &[Parameter],
    names: &Names,
    weights: [&[f64]; 2],
) -> Result<[Vec<TracedMove>; 2]> {
    let Some([Value::Array(first), Value::Array(second)]) = trace.as_array().map(Vec::as_slice)
    else {
        refuse!(
            "`trace` must hold two lists of moves, one for each game; send it, or remove `trace = true`"
        );
    };
    let game = |number: usize, moves: &[Value]| {
        let read = |(index, entry)| {
            read_move(entry, parameters, names, weights).map_err(|error| {
                error.at(format!("move {} of game {number} in its trace", index + 1))
            })
        };
        moves.iter().enumerate().map(read).collect::<Result<_>>()
    };
    Ok([game(1, first)?, game(2, second)?])
}

fn read_move(
    entry: &Value,
    parameters: &[Parameter],
    names: &Names,
    weights: [&[f64]; 2],
) -> Result<TracedMove> {
    let number = |what: &str, value: &Value| match value.as_f64() {
        Some(number) if number.abs() < 1e15 => Ok(number),
        _ => refuse!("`{}` is {}; give a number", excerpt(what), excerpt(&value.to_string())),
    };
    let (sign, weights) = match entry["mover"].as_str() {
        Some("a") => (1.0, weights[0]),
        Some("b") => (-1.0, weights[1]),
        _ => refuse!("`mover` must be \"a\" or \"b\""),
    };
    let Some(named) = entry["features"].as_object() else {
        refuse!("`features` must map names to numbers, as in {{\"x\": 3}}");
    };
    let mut features = Vec::new();
    for (name, value) in named {
        let Some(index) = names.find(name) else {
            let remedy = suggestion(name, parameters.iter().map(|p| p.name.as_str()));
            refuse!("there is no weight `{}`; {remedy}", excerpt(name));
        };
        let feature = (index, sign * number(name, value)?);
        features.extend((!parameters[index].is_choice()).then_some(feature));
    }
    let explained: f64 = features.iter().map(|&(index, value)| weights[index] * value).sum();
    let rest = match &entry["score"] {
        Value::Null => 0.0,
        score => sign * number("score", score)? - explained,
    };
    Ok(TracedMove { features, rest })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn traced(second_game: &str) -> Result<[Vec<TracedMove>; 2]> {
        let parameters = [Parameter::new("lead", 1.0, 0.0, 9.0)];
        let trace = serde_json::from_str(&format!("[[], {second_game}]")).unwrap();
        read(&trace, &parameters, &Names::new([&parameters[0].name]), [&[1.0], &[2.0]])
    }

    #[test]
    fn moves_are_turned_to_the_view_of_a() {
        let moves = r#"[{"mover": "b", "score": 7, "features": {"lead": 3}}, {"mover": "a", "features": {"lead": 3}}]"#;
        let expected = [(-3.0, -1.0), (3.0, 0.0)]
            .map(|(lead, rest)| TracedMove { features: vec![(0, lead)], rest });
        assert_eq!(traced(moves).unwrap()[1], expected);
    }

    #[test]
    fn a_bad_move_is_named() {
        for (moves, fragment) in [
            ("3", "two lists"),
            (r#"[{"mover": 0}]"#, "move 1 of game 2 in its trace: `mover`"),
            (r#"[{"mover": "a", "features": {"leed": 1}}]"#, "did you mean `lead`"),
            (r#"[{"mover": "a", "features": {"lead": "1"}}]"#, "give a number"),
            (r#"[{"mover": "a", "features": {}, "score": 1e300}]"#, "`score`"),
        ] {
            let error = traced(moves).unwrap_err().to_string();
            assert!(error.contains(fragment), "{error}");
        }
    }
}
