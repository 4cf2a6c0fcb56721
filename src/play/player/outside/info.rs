//! What an engine's `info` lines say about its search.

use crate::games::{MAX_EVALUATION, MAX_PLY, Score, WIN};

/// The last lines that gave a score and a node count, parsed only when asked.
#[derive(Default)]
pub struct Info {
    scored: String,
    /// The last score that was no mere bound.
    exact: String,
    counted: String,
}

impl Info {
    pub fn hear(&mut self, line: &str) {
        // Whatever follows `string` is free text.
        let mut words = line.split_ascii_whitespace().take_while(|&word| word != "string");
        if words.next() != Some("info") {
            return;
        }
        let has = |key| words.clone().any(|word| word == key);
        if has("score") && number(line, "multipv").is_none_or(|rank: u32| rank <= 1) {
            line.clone_into(&mut self.scored);
            if !line.contains("lowerbound") && !line.contains("upperbound") {
                line.clone_into(&mut self.exact);
            }
        }
        if has("nodes") {
            line.clone_into(&mut self.counted);
        }
    }

    pub fn depth(&self) -> u32 {
        number(&self.scored, "depth").or_else(|| number(&self.counted, "depth")).unwrap_or(0)
    }

    /// The moves of the line that the score is for.
    pub fn line(&self) -> impl Iterator<Item = &str> {
        self.exact.split_ascii_whitespace().skip_while(|word| *word != "pv").skip(1)
    }

    pub fn nodes(&self) -> u64 {
        number(&self.counted, "nodes").unwrap_or(0)
    }

    /// The last exact score. A bound that follows it comes from a search that was cut short.
    pub fn score(&self) -> Option<Score> {
        score(&self.exact)
    }
}

/// UCI writes `score cp 12` or `score mate 3`, and UCCI `score 12`.
fn score(line: &str) -> Option<Score> {
    if let Some(moves) = number::<Score>(line, "mate") {
        let moves = moves.clamp(-(MAX_PLY as Score) / 2, MAX_PLY as Score / 2);
        return Some(if moves > 0 { WIN - (2 * moves - 1) } else { -WIN - 2 * moves });
    }
    let score: Score = number(line, "cp").or_else(|| number(line, "score"))?;
    Some(score.clamp(-MAX_EVALUATION, MAX_EVALUATION))
}

fn number<T: std::str::FromStr>(line: &str, key: &str) -> Option<T> {
    line.split_ascii_whitespace().skip_while(|word| *word != key).nth(1)?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn heard(lines: &str) -> (Option<Score>, u32, u64) {
        let mut info = Info::default();
        lines.lines().for_each(|line| info.hear(line));
        (info.score(), info.depth(), info.nodes())
    }

    #[test]
    fn the_last_score_of_the_main_line_counts() {
        let lines = "info multipv 1 depth 2 seldepth 5 score cp 20 nodes 45 pv d2d4\n\
                     info multipv 2 depth 2 score cp -9 nodes 60 pv a2a3\n\
                     info time 2 nodes 119 nps 0\n\
                     info string score cp 7 nodes 1 ";
        assert_eq!(heard(lines), (Some(20), 2, 119));
        assert_eq!(heard("info depth 3 score -14 pv h2e2"), (Some(-14), 3, 0));
        assert_eq!(heard("info depth x score cp nodes "), (None, 0, 0));
    }

    #[test]
    fn a_bound_is_no_score() {
        assert_eq!(heard("info score cp 900 lowerbound").0, None);
        for bound in ["cp 900 upperbound", "cp 900 lowerbound", "upperbound mate -3"] {
            let lines = format!("info score cp 20\ninfo score {bound}");
            assert_eq!(heard(&lines).0, Some(20), "{bound}");
        }
    }

    #[test]
    fn mates_become_wins_in_plies() {
        assert_eq!(heard("info score mate 2").0, Some(WIN - 3));
        assert_eq!(heard("info score mate -1").0, Some(2 - WIN));
        assert!(heard("info score mate -2147483648").0 < Some(-MAX_EVALUATION));
    }

    #[test]
    fn mutated_lines_give_a_score_in_range() {
        let lines = "info multipv 1 depth 2 score cp -20 nodes 45 pv d2d4\ninfo score mate 2";
        for text in crate::base::files::fuzz::text_mutations(lines, 1000) {
            assert!(heard(&text).0.is_none_or(|score| score.abs() <= WIN), "{text}");
        }
    }
}
