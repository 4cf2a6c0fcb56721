//! The language of evoply's own words, and how numbers are written among them.

use std::path::Path;

use crate::base::words::{count, counted, signed};
use crate::stats::{Estimate, open_ended};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[value(alias = "english")]
    En,
    #[value(alias = "chinese", alias = "zh-cn", alias = "中文")]
    Zh,
}

impl Language {
    /// The language of a report that is about to be drawn again, or English if there is none.
    pub fn of_report(path: &Path) -> Self {
        let html = std::fs::read_to_string(path).unwrap_or_default();
        if html.contains("<html lang=\"zh\">") { Self::Zh } else { Self::En }
    }

    pub fn pick<T>(self, [english, chinese]: [T; 2]) -> T {
        if self == Self::Zh { chinese } else { english }
    }

    pub fn code(self) -> &'static str {
        self.pick(["en", "zh"])
    }

    /// A number with its noun, which in English has a plural and in Chinese a measure word.
    pub fn counted(self, number: u64, [english, chinese]: [&str; 2]) -> String {
        self.pick([counted(number, english), format!("{} {chinese}", count(number))])
    }

    pub fn games(self, number: u64) -> String {
        self.counted(number, ["game", "局"])
    }

    pub fn list(self, items: &[String]) -> String {
        items.join(self.pick([", ", "、"]))
    }

    /// Logs store a search limit only in a notation of four terms, as in `depth 2 (400 nodes)`.
    pub fn limit(self, stored: &str) -> String {
        let terms =
            [["sparring at", "陪练"], ["depth", "深度"], ["nodes", "节点"], ["clock", "时限"]];
        terms.iter().fold(stored.into(), |text, &term| text.replace(term[0], self.pick(term)))
    }

    pub fn elo_range(self, (low, high): (f64, f64)) -> String {
        self.range(elo(open_ended(low)), elo(open_ended(high)))
    }

    pub fn interval(self, estimate: &Estimate) -> String {
        self.elo_range((estimate.elo_low, estimate.elo_high))
    }
}

/// Small differences keep a decimal, so that an interval which just clears zero is seen to.
pub fn elo(value: f64) -> String {
    signed(value, usize::from(value.abs() < 10.0)).replace("inf", "∞")
}

#[cfg(test)]
mod tests {
    use super::Language;

    #[test]
    fn an_open_interval_reads_as_infinite() {
        assert_eq!(Language::En.elo_range((-0.44, 1e6)), "−0.4 to +∞");
        assert_eq!(Language::Zh.elo_range((-1e6, 12.4)), "−∞ 至 +12");
    }
}
