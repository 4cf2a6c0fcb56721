//! Reports and pictures in Chinese. They are composed in English, and then put through a table.

use std::path::Path;
use std::sync::LazyLock;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Language {
    #[default]
    #[value(alias = "english")]
    En,
    #[value(alias = "chinese", alias = "zh-cn", alias = "中文")]
    Zh,
}

/// Each English text and its Chinese. In the first, `{}` stands for a name and `{#}` for a
/// number, which stay as they are, and `{+}` for more of evoply's words. The second numbers them from `{1}`.
static CHINESE: LazyLock<Vec<(&str, &str)>> = LazyLock::new(|| {
    include_str!("zh.tsv").lines().filter_map(|line| line.split_once('\t')).collect()
});

impl Language {
    /// That of a report which is about to be drawn again, or English if there is none.
    pub fn of_report(path: &Path) -> Self {
        let html = std::fs::read_to_string(path).unwrap_or_default();
        if html.contains(&format!("<html lang=\"{}\">", Self::Zh.code())) {
            Self::Zh
        } else {
            Self::En
        }
    }

    pub fn code(self) -> &'static str {
        if self == Self::Zh { "zh" } else { "en" }
    }

    /// A text that is not in the table, such as a user's, stays as it is.
    pub fn say(self, text: &str) -> String {
        let entry =
            |(english, chinese): &(&str, &'static str)| Some((self.gaps(english, text)?, *chinese));
        let Some((gaps, chinese)) =
            (self == Self::Zh).then(|| CHINESE.iter().find_map(entry)).flatten()
        else {
            return text.into();
        };
        let mut pieces = chinese.split(['{', '}']);
        let mut said = String::from_iter(pieces.next());
        while let Some((number, rest)) = pieces.next().zip(pieces.next()) {
            said.extend(
                number
                    .parse()
                    .ok()
                    .and_then(|number: usize| gaps.get(number - 1))
                    .map(String::as_str),
            );
            said += rest;
        }
        said
    }

    /// What fills each gap, if the text has this form.
    fn gaps(self, form: &str, text: &str) -> Option<Vec<String>> {
        let mut pieces = form.split(['{', '}']).peekable();
        let (mut rest, mut gaps) = (text.strip_prefix(pieces.next()?)?, Vec::new());
        while let Some((kind, next)) = pieces.next().zip(pieces.next()) {
            let (gap, after) = if pieces.peek().is_some() {
                rest.split_once(next)?
            } else {
                (rest.strip_suffix(next)?, "")
            };
            let is_number = |gap: &str| !gap.contains(char::is_alphabetic);
            gaps.push(Some((kind, gap)).filter(|_| kind != "#" || is_number(gap))?);
            rest = after;
        }
        let said = |(kind, gap): (&str, &str)| if kind == "+" { self.say(gap) } else { gap.into() };
        rest.is_empty().then(|| gaps.into_iter().map(said).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_translated_and_names_are_not() {
        assert_eq!(
            Language::Zh.say(
                "One step deeper: gain, +5 Elo at depth 3 (95% interval +1 to +9, 2,000 games)."
            ),
            "再深一级：有提升，深度 3 下 +5 Elo（95% 区间 +1 至 +9，2,000 局）。"
        );
        for name in ["depth bonus", "back to back", "{1}"] {
            assert_eq!(Language::Zh.say(name), name);
        }
        for (english, chinese) in CHINESE.iter() {
            assert!(chinese.matches('{').count() <= english.matches('{').count(), "{english}");
        }
    }
}
